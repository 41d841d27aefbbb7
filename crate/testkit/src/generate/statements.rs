//! Straight-line code: assignments to variables and their parts, calls, and observable effects.

use phiscope_core::ir::{
    DerefStep, Index, Indices, Inst, Intrinsic, IntrinsicOp, Mode, Signature, Size, Type, Value,
    Var, Variable,
};
use phiscope_core::opcode::Family;

use super::Generator;

pub(super) const BYTES_PER_LANE: u64 = 32;
pub(super) const ARRAY_LENGTH: u64 = 4;

impl Generator {
    /// A few start undefined.
    pub(super) fn declare(&mut self, name: &str, ty: &str) {
        let ty = Type::parse(ty);
        let local = self.code.func.declare(Variable::new(name, ty.clone(), Mode::FunctionTemp));
        if !self.one_in(12) {
            let root = self.deref_variable(Var::Local(local), &ty);
            for address in self.leaves(root) {
                let size = self.pointee_size(address);
                let value = if self.one_in(2) { self.value(size) } else { self.constant(size) };
                self.code.emit(Inst::store(address, value, size.full_mask()));
            }
        }
        self.variables.push((Var::Local(local), ty));
    }

    /// Adds one to the caller's variable, through the pointer that it passed.
    pub(super) fn take_parameter(&mut self) {
        self.code.func.signature = Signature::new(1);
        let first = IntrinsicOp::new(Intrinsic::LoadParam, Indices::new(vec![Index::Parameter(0)]));
        let pointer = self.code.emit(Inst::new(first.into(), Size::WORD, []));
        let step = DerefStep::Cast("ptr_stride=0, align_mul=0, align_offset=0".into());
        let cast = self.code.emit(Inst::deref(step, Mode::FunctionTemp, Type::INT, &[pointer]));
        let old = self.code.emit(Inst::load(cast, Size::WORD));
        let new = self.code.with_word(Family::Iadd, Size::WORD, old, 1);
        self.code.emit(Inst::store(cast, new, 1));
    }

    pub(super) fn statement(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        match self.rng.u8(..12) {
            0 if self.may_call => self.call(),
            1 | 2 => {
                let size = self.pick(&[Size::WORD, Size::BOOL]);
                let value = self.value(size);
                self.code.observe(value);
            }
            3 => self.store_result(),
            4 => self.copy(),
            5 => self.swap(),
            _ => self.assign(),
        }
    }

    pub(super) fn observe_variables(&mut self) {
        for (var, ty) in self.variables.clone() {
            let root = self.deref_variable(var, &ty);
            for address in self.leaves(root) {
                let size = self.pointee_size(address);
                let value = self.code.emit(Inst::load(address, size));
                self.code.observe(value);
            }
        }
    }

    pub(super) fn load_of(&mut self, size: Size) -> Option<Value> {
        let mut fitting = self.variables.clone();
        fitting.retain(|(_, ty)| {
            let mut parts = std::iter::successors(Some(ty.clone()), Type::element);
            parts.any(|part| part.as_vector().is_some_and(|(_, held)| held == size))
        });
        let (var, ty) = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        let mut address = self.deref_variable(var, &ty);
        while self.pointee(address).as_vector().is_none_or(|(_, held)| held != size) {
            address = self.any_element(address);
        }
        Some(self.code.emit(Inst::load(address, size)))
    }

    /// Of a scalar or a vector. It may have been worked out in another block.
    fn any_address(&mut self) -> Value {
        let known = self.one_in(4).then(|| self.in_scope(|inst| inst.as_deref().is_some()));
        if let Some(address) = known.flatten() {
            return address;
        }
        let (var, ty) = self.pick(&self.variables.clone());
        let mut address = self.deref_variable(var, &ty);
        while self.pointee(address).as_vector().is_none_or(|(_, s)| s.width > 1 && self.one_in(5)) {
            address = self.any_element(address);
        }
        self.scope.push(address);
        address
    }

    fn copy(&mut self) {
        let [to, from] = [self.any_address(), self.any_address()];
        if self.pointee(to) == self.pointee(from) {
            self.code.intrinsic(Intrinsic::CopyDeref, Size::NONE, &[to, from]);
        }
    }

    fn swap(&mut self) {
        let addresses = [self.any_address(), self.any_address()];
        let [size, other] = addresses.map(|address| self.pointee_size(address));
        if size == other {
            let [first, second] =
                addresses.map(|address| self.code.emit(Inst::load(address, size)));
            self.code.emit(Inst::store(addresses[0], second, size.full_mask()));
            self.code.emit(Inst::store(addresses[1], first, size.full_mask()));
        }
    }

    fn assign(&mut self) {
        let address = self.any_address();
        let size = self.pointee_size(address);
        let value = self.value(size);
        let mask =
            if self.one_in(2) { self.rng.u16(1..=size.full_mask()) } else { size.full_mask() };
        self.code.emit(Inst::store(address, value, mask));
    }

    fn store_result(&mut self) {
        let size = Size { bits: self.pick(&[32, 32, 8, 16, 64]), width: self.rng.u8(1..=2) };
        let (value, lane) = (self.value(size), self.code.lane());
        let row = self.code.with_word(Family::Imul, Size::WORD, lane, BYTES_PER_LANE);
        let offset = self.code.with_word(Family::Iadd, Size::WORD, row, 8 * self.rng.u64(..3));
        let buffer = self.code.word(1);
        self.code.intrinsic(Intrinsic::StoreSsbo, Size::NONE, &[value, buffer, offset]);
    }

    fn call(&mut self) {
        let mut integers = self.variables.clone();
        integers.retain(|(var, ty)| matches!(var, Var::Local(_)) && *ty == Type::INT);
        let (var, ty) = self.pick(&integers);
        let pointer = self.deref_variable(var, &ty);
        self.code.call("helper", Size::NONE, &[pointer]);
    }

    fn deref_variable(&mut self, var: Var, ty: &Type) -> Value {
        let mode = if matches!(var, Var::Local(_)) { Mode::FunctionTemp } else { Mode::ShaderTemp };
        self.code.emit(Inst::deref(DerefStep::Var(var), mode, ty.clone(), &[]))
    }

    /// The scalars or vectors that a variable is made of.
    fn leaves(&mut self, root: Value) -> Vec<Value> {
        if self.pointee(root).as_vector().is_some() {
            return vec![root];
        }
        let element = |index| {
            let index = self.code.word(index);
            self.element(root, index)
        };
        (0..ARRAY_LENGTH).map(element).collect()
    }

    fn any_element(&mut self, parent: Value) -> Value {
        let length = self.pointee(parent).as_vector().map_or(ARRAY_LENGTH, |(_, s)| s.width.into());
        let index = match self.rng.u8(..12) {
            0 => {
                let word = self.value(Size::WORD);
                self.code.with_word(Family::Umod, Size::WORD, word, length)
            }
            1 if length == ARRAY_LENGTH && !self.indices.is_empty() => {
                self.pick(&self.indices.clone())
            }
            _ => self.code.word(self.rng.u64(..length)),
        };
        self.element(parent, index)
    }

    fn element(&mut self, parent: Value, index: Value) -> Value {
        let ty = self.pointee(parent).element().expect("an array or a vector");
        self.code.emit(Inst::deref(DerefStep::Array, Mode::FunctionTemp, ty, &[parent, index]))
    }

    fn pointee(&self, address: Value) -> Type {
        self.code.func[address].as_deref().expect("a deref").ty.clone()
    }

    fn pointee_size(&self, address: Value) -> Size {
        self.pointee(address).as_vector().expect("a scalar or a vector").1
    }
}
