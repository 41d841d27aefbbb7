//! Loops for testing trip counts: one counter, updated and tested in every way that we count.

use fastrand::Rng;
use phiscope_core::ir::{Inst, Intrinsic, Module, Operand, Seam, Size, Value};
use phiscope_core::opcode::Family::{self, *};
use phiscope_core::scalar::float_bits;

use super::pick;
use crate::builder::Builder;

/// One loop, which adds to the lane's trace each time that all of its tests are passed.
pub fn counted_loop(seed: u64) -> Module {
    let mut rng = Rng::with_seed(seed);
    let numbers = if rng.u8(..4) == 0 { &FLOATS } else { &INTEGERS };
    let bits = pick(&mut rng, numbers.bit_sizes);
    let width = pick(&mut rng, &[1, 1, 1, 3]);
    let size = Size { bits, width };
    CountedLoop { code: Builder::new("main"), rng, numbers, size }.generate()
}

struct CountedLoop {
    code: Builder,
    rng: Rng,
    numbers: &'static Numbers,
    /// Of the counter.
    size: Size,
}

/// What to draw from, for one type of counter. What is listed twice is drawn twice as often.
struct Numbers {
    are_floats: bool,
    bit_sizes: &'static [u8],
    add: Family,
    updates: &'static [Family],
    comparisons: &'static [Family],
    clamps: &'static [Family],
}

const INTEGERS: Numbers = Numbers {
    are_floats: false,
    bit_sizes: &[8, 8, 16, 32, 32, 64],
    add: Iadd,
    updates: &[Iadd, Iadd, Iadd, Isub, Imul, Ishl, Ishr, Ushr],
    comparisons: &[Ilt, Ige, Ult, Uge, Ieq, Ine],
    clamps: &[Imin, Imax, Umin, Umax],
};

const FLOATS: Numbers = Numbers {
    are_floats: true,
    bit_sizes: &[16, 32, 64],
    add: Fadd,
    updates: &[Fadd, Fadd, Fsub, Fmul],
    comparisons: &[Flt, Fge, Feq, Fneu],
    clamps: &[Fmin, Fmax],
};

impl CountedLoop {
    fn generate(mut self) -> Module {
        let start = self.number(self.size);
        let counter = self.code.variable("i", start);
        self.code.seam(Seam::Loop);
        let old = self.code.load(counter);
        let new = self.updated(old);
        self.code.store(counter, new);
        for _ in 0..pick(&mut self.rng, &[1, 1, 1, 2]) {
            let tested = pick(&mut self.rng, &[old, new]);
            let condition = self.condition(tested);
            self.code.break_when(condition, self.rng.bool());
        }
        self.code.observe(old);
        self.code.seam(Seam::EndLoop);
        self.code.into_module()
    }

    fn updated(&mut self, old: Value) -> Value {
        let update = pick(&mut self.rng, self.numbers.updates);
        if matches!(update, Ishl | Ishr | Ushr) {
            let count = self.code.constant(Size { bits: 32, ..self.size }, self.rng.u64(..4));
            return self.code.alu(update, self.size, &[old, count]);
        }
        let step = self.number(self.size);
        let operands = pick(&mut self.rng, &[[old, step], [old, step], [old, step], [step, old]]);
        self.code.alu(update, self.size, &operands)
    }

    fn condition(&mut self, counter: Value) -> Value {
        let mut condition = self.comparison(counter);
        for _ in 0..2 {
            condition = match self.rng.u8(..8) {
                0 => self.code.alu(Inot, Size::BOOL, &[condition]),
                1 => self.joined_with_another(condition, counter),
                2 => self.compared_with_false(condition),
                _ => condition,
            };
        }
        condition
    }

    fn joined_with_another(&mut self, condition: Value, counter: Value) -> Value {
        let other = if self.rng.bool() { self.comparison(counter) } else { self.input(Size::BOOL) };
        let joint = pick(&mut self.rng, &[Iand, Ior]);
        self.code.alu(joint, Size::BOOL, &[condition, other])
    }

    fn compared_with_false(&mut self, condition: Value) -> Value {
        let never = self.code.constant(Size::BOOL, 0);
        let comparison = pick(&mut self.rng, &[Ieq, Ine]);
        self.code.alu(comparison, Size::BOOL, &[condition, never])
    }

    fn comparison(&mut self, counter: Value) -> Value {
        let scalar = self.size.scalar();
        let mut tested = Operand::component(counter, self.rng.u8(..self.size.width));
        if self.rng.u8(..8) == 0 {
            let offset = self.number(scalar).into();
            tested = self.code.emit(Inst::alu(self.numbers.add, scalar, [tested, offset])).into();
        }
        let limit = self.limit().into();
        let sides = if self.rng.u8(..2) == 0 { [tested, limit] } else { [limit, tested] };
        let comparison = pick(&mut self.rng, self.numbers.comparisons);
        self.code.emit(Inst::alu(comparison, Size::BOOL, sides))
    }

    /// A number, or now and then an input that is clamped to one.
    fn limit(&mut self) -> Value {
        let scalar = self.size.scalar();
        let number = self.number(scalar);
        if self.rng.u8(..4) != 0 {
            return number;
        }
        let unknown = self.input(scalar);
        let clamp = pick(&mut self.rng, self.numbers.clamps);
        self.code.alu(clamp, scalar, &[unknown, number])
    }

    fn input(&mut self, size: Size) -> Value {
        self.code.intrinsic(Intrinsic::LoadInput, size, &[])
    }

    fn number(&mut self, size: Size) -> Value {
        let mut components = Vec::new();
        for _ in 0..size.width {
            components.push(self.component(size.bits));
        }
        self.code.emit(Inst::constant(size, components))
    }

    /// Near zero, or near where signed numbers wrap.
    fn component(&mut self, bits: u8) -> u64 {
        let small = self.rng.i64(-12..30);
        if self.numbers.are_floats {
            return float_bits(small as f64 / 10.0, bits);
        }
        let centre = if self.rng.u8(..6) == 0 { 1 << (bits - 1) } else { 0 };
        (small as u64).wrapping_add(centre)
    }
}
