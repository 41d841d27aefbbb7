//! Expressions of any size, over every opcode.

use std::sync::LazyLock;

use phiscope_core::ir::{Inst, Intrinsic, Op, Operand, Scalar, Size, Value};
use phiscope_core::opcode::{Family, Opcode, Slot};
use phiscope_core::scalar::float_bits;

use super::Generator;

static OPCODES: LazyLock<Vec<Opcode>> = LazyLock::new(Opcode::all);

/// Drawn more often, since passes treat them specially.
const FAVOURITES: [&str; 16] = [
    "iadd", "iadd", "isub", "imul", "iand", "ior", "ixor", "inot", "bcsel", "mov", "vec2", "vec3",
    "ilt", "ieq", "uge", "flt",
];

impl Generator {
    pub(super) fn value(&mut self, size: Size) -> Value {
        self.nested_value(size, 2)
    }

    /// Mostly one that lanes disagree on.
    pub(super) fn condition(&mut self) -> Value {
        if self.one_in(3) {
            return self.value(Size::BOOL);
        }
        let first = if self.one_in(3) { self.code.lane() } else { self.input() };
        let sides = [first, self.nested_value(Size::WORD, 1)];
        let comparison = self.pick(&[Family::Ilt, Family::Ige, Family::Ult, Family::Ine]);
        let condition = self.code.alu(comparison, Size::BOOL, &sides);
        self.scope.push(condition);
        condition
    }

    /// A word of buffer 0: the lane's own, or one that all lanes read.
    pub(super) fn input(&mut self) -> Value {
        let mut offset = self.code.word(4 * self.rng.u64(..24));
        if !self.one_in(3) {
            let lane = self.code.lane();
            let own = self.code.with_word(Family::Ishl, Size::WORD, lane, 2);
            offset = self.code.alu(Family::Iadd, Size::WORD, &[offset, own]);
        }
        let buffer = self.code.word(0);
        self.code.intrinsic(Intrinsic::LoadSsbo, Size::WORD, &[buffer, offset])
    }

    fn nested_value(&mut self, size: Size, depth: u32) -> Value {
        let found = match self.rng.u8(..if depth == 0 { 6 } else { 12 }) {
            0 => None,
            1 | 2 => self.known_value(|known| known == size),
            3 | 4 => self.load_of(size),
            5 if self.one_in(100) => Some(self.code.emit(Inst::new(Op::Undef, size, []))),
            5 if size == Size::WORD => Some(self.input()),
            5 => self.one_in(2).then(|| self.code.intrinsic(Intrinsic::LoadInput, size, &[])),
            _ => (0..8).find_map(|_| self.operation(size, depth - 1)),
        };
        let value = found.unwrap_or_else(|| self.constant(size));
        // The short form folds literals, and so could not show that one is out of its scope.
        if !(self.forgets_scopes && self.code.func[value].is_literal()) {
            self.scope.push(value);
        }
        value
    }

    fn known_value(&mut self, fits: impl Fn(Size) -> bool) -> Option<Value> {
        self.in_scope(|inst| inst.as_deref().is_none() && fits(inst.size))
    }

    pub(super) fn in_scope(&mut self, fits: impl Fn(&Inst) -> bool) -> Option<Value> {
        let mut known = self.scope.clone();
        known.retain(|&value| fits(&self.code.func[value]));
        (!known.is_empty()).then(|| self.pick(&known))
    }

    pub(super) fn constant(&mut self, size: Size) -> Value {
        let component = |_| match self.rng.u8(..10) {
            0 => u64::MAX,
            1 => self.rng.u64(..),
            2 if size.bits >= 16 => float_bits(f64::from(self.rng.i8(-8..24)) / 4.0, size.bits),
            3..6 => self.rng.u64(..2),
            _ => self.rng.u64(..9),
        };
        let inst = Inst::constant(size, (0..size.width).map(component));
        self.code.emit(inst)
    }

    /// `None` if the opcode that was drawn cannot give this size.
    fn operation(&mut self, size: Size, depth: u32) -> Option<Value> {
        let opcode = match self.one_in(3) {
            true => self.pick(&OPCODES),
            false => Opcode::named(self.pick(&FAVOURITES))?,
        };
        let result = opcode.result();
        let free_bits = if result.bits == 0 { size.bits } else { self.pick(&[32, 32, 8, 16, 64]) };
        let size_of = |slot: Slot| Size {
            bits: match slot.bits {
                0 if slot.scalar == Scalar::Bool => 1,
                0 => free_bits,
                fixed => fixed,
            },
            width: if slot.width == 0 { size.width } else { slot.width },
        };
        let takes_booleans = opcode.only_moves_bits()
            || matches!(opcode.family(), Family::Iand | Family::Ior | Family::Ixor | Family::Inot);
        let exists = |slot: &Slot| match slot.scalar {
            Scalar::Float => size_of(*slot).bits >= 16,
            Scalar::Bool => size_of(*slot).bits == 1,
            _ => size_of(*slot).bits > 1 || takes_booleans,
        };
        if size_of(result) != size || !opcode.inputs().iter().chain([&result]).all(exists) {
            return None;
        }
        let operands: Vec<_> =
            opcode.inputs().iter().map(|&slot| self.operand(size_of(slot), depth)).collect();
        Some(self.code.emit(Inst::new(opcode.into(), size, operands)))
    }

    fn operand(&mut self, size: Size, depth: u32) -> Operand {
        let is_vector = |known: Size| known.bits == size.bits && known.width > 1;
        let Some(vector) = self.one_in(3).then(|| self.known_value(is_vector)).flatten() else {
            return self.nested_value(size, depth).into();
        };
        let width = self.code.func[vector].size.width;
        Operand::swizzled(vector, (0..size.width).map(|_| self.rng.u8(..width)).collect())
    }
}
