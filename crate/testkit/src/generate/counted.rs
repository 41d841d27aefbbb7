//! Loops for testing trip counts: one counter, updated and tested in every way that we count.

use fastrand::Rng;
use phiscope_core::ir::{Inst, Intrinsic, Module, Operand, Seam, Size, Value};
use phiscope_core::opcode::Family;
use phiscope_core::scalar::float_bits;

use super::pick;
use crate::builder::Builder;

/// One loop, which adds to the lane's trace each time that all of its tests are passed.
pub fn counted_loop(seed: u64) -> Module {
    let mut rng = Rng::with_seed(seed);
    let is_float = rng.u8(..4) == 0;
    let bits = pick(&mut rng, if is_float { &[16, 32, 64] } else { &[8, 8, 16, 32, 32, 64] });
    let size = Size { bits, width: pick(&mut rng, &[1, 1, 1, 3]) };
    let mut this = CountedLoop { code: Builder::new("main"), rng, is_float, size };
    let start = this.number(size);
    let counter = this.code.variable("i", start);
    this.code.seam(Seam::Loop);
    let old = this.code.load(counter);
    let new = this.updated(old);
    this.code.store(counter, new);
    for _ in 0..pick(&mut this.rng, &[1, 1, 1, 2]) {
        let tested = pick(&mut this.rng, &[old, new]);
        let condition = this.condition(tested);
        this.code.break_when(condition, this.rng.bool());
    }
    this.code.observe(old);
    this.code.seam(Seam::EndLoop);
    this.code.into_module()
}

struct CountedLoop {
    code: Builder,
    rng: Rng,
    is_float: bool,
    size: Size,
}

impl CountedLoop {
    /// Near zero, or near where signed numbers wrap.
    fn number(&mut self, size: Size) -> Value {
        let component = |_| match self.rng.i64(-12..30) {
            tenths if self.is_float => float_bits(tenths as f64 / 10.0, size.bits),
            small if self.rng.u8(..6) == 0 => (small as u64).wrapping_add(1 << (size.bits - 1)),
            small => small as u64,
        };
        let inst = Inst::constant(size, (0..size.width).map(component));
        self.code.emit(inst)
    }

    fn updated(&mut self, old: Value) -> Value {
        let updates: &[_] = match self.is_float {
            true => &[Family::Fadd, Family::Fadd, Family::Fsub, Family::Fmul],
            false => &[
                Family::Iadd,
                Family::Iadd,
                Family::Iadd,
                Family::Isub,
                Family::Imul,
                Family::Ishl,
                Family::Ishr,
                Family::Ushr,
            ],
        };
        let update = pick(&mut self.rng, updates);
        if matches!(update, Family::Ishl | Family::Ishr | Family::Ushr) {
            let count = self.code.constant(Size { bits: 32, ..self.size }, self.rng.u64(..4));
            return self.code.alu(update, self.size, &[old, count]);
        }
        let mut operands = [old, self.number(self.size)];
        operands.rotate_left(pick(&mut self.rng, &[0, 0, 0, 1]));
        self.code.alu(update, self.size, &operands)
    }

    fn condition(&mut self, counter: Value) -> Value {
        let mut condition = self.comparison(counter);
        for _ in 0..2 {
            condition = match self.rng.u8(..8) {
                0 => self.code.alu(Family::Inot, Size::BOOL, &[condition]),
                1 => {
                    let other = match self.rng.bool() {
                        true => self.comparison(counter),
                        false => self.code.intrinsic(Intrinsic::LoadInput, Size::BOOL, &[]),
                    };
                    let joint = pick(&mut self.rng, &[Family::Iand, Family::Ior]);
                    self.code.alu(joint, Size::BOOL, &[condition, other])
                }
                2 => {
                    let never = self.code.constant(Size::BOOL, 0);
                    self.code.alu(
                        pick(&mut self.rng, &[Family::Ieq, Family::Ine]),
                        Size::BOOL,
                        &[condition, never],
                    )
                }
                _ => condition,
            };
        }
        condition
    }

    fn comparison(&mut self, counter: Value) -> Value {
        let (comparisons, clamps, add): (&[_], &[_], _) = match self.is_float {
            true => (
                &[Family::Flt, Family::Fge, Family::Feq, Family::Fneu],
                &[Family::Fmin, Family::Fmax],
                Family::Fadd,
            ),
            false => (
                &[Family::Ilt, Family::Ige, Family::Ult, Family::Uge, Family::Ieq, Family::Ine],
                &[Family::Imin, Family::Imax, Family::Umin, Family::Umax],
                Family::Iadd,
            ),
        };
        let scalar = self.size.scalar();
        let mut tested = Operand::component(counter, self.rng.u8(..self.size.width));
        if self.rng.u8(..8) == 0 {
            let offset = self.number(scalar).into();
            tested = self.code.emit(Inst::alu(add, scalar, [tested, offset])).into();
        }
        let mut limit = self.number(scalar);
        if self.rng.u8(..4) == 0 {
            let unknown = self.code.intrinsic(Intrinsic::LoadInput, scalar, &[]);
            limit = self.code.alu(pick(&mut self.rng, clamps), scalar, &[unknown, limit]);
        }
        let mut sides = [tested, limit.into()];
        sides.rotate_left(self.rng.u8(..2).into());
        self.code.emit(Inst::alu(pick(&mut self.rng, comparisons), Size::BOOL, sides))
    }
}
