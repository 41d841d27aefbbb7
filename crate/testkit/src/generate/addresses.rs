//! Derefs of variables, and of their elements and components.

use phiscope_core::ir::{DerefStep, Inst, Mode, Size, Type, Value, Var};
use phiscope_core::opcode::Family;

use super::{Declared, Generator};

pub(super) const ARRAY_LENGTH: u64 = 4;

impl Generator {
    /// Of a scalar or a vector. It may have been worked out in another block.
    pub(super) fn any_address(&mut self) -> Value {
        if self.one_in(4)
            && let Some(known) = self.in_scope(|inst| inst.as_deref().is_some())
        {
            return known;
        }
        let variable = self.pick(&self.variables.clone());
        let mut address = self.deref_variable(&variable);
        while self.pointee(address).as_vector().is_none() {
            address = self.any_element(address);
        }
        if self.pointee_size(address).width > 1 && self.one_in(5) {
            address = self.any_element(address);
        }
        self.scope.push(address);
        address
    }

    /// `None` if no variable has a part of this size.
    pub(super) fn load_of(&mut self, size: Size) -> Option<Value> {
        let mut fitting = self.variables.clone();
        fitting.retain(|variable| has_part_of_size(&variable.ty, size));
        let variable = self.pick_if_any(&fitting)?;
        let mut address = self.deref_variable(&variable);
        while !has_size(&self.pointee(address), size) {
            address = self.any_element(address);
        }
        Some(self.code.emit(Inst::load(address, size)))
    }

    /// The scalars or vectors that a variable is made of.
    pub(super) fn leaves(&mut self, variable: &Declared) -> Vec<Value> {
        let root = self.deref_variable(variable);
        if variable.ty.as_vector().is_some() {
            return vec![root];
        }
        let mut elements = Vec::new();
        for index in 0..ARRAY_LENGTH {
            let index = self.code.word(index);
            elements.push(self.element(root, index));
        }
        elements
    }

    pub(super) fn deref_variable(&mut self, variable: &Declared) -> Value {
        let mode = match variable.var {
            Var::Local(_) => Mode::FunctionTemp,
            Var::Global(_) => Mode::ShaderTemp,
        };
        self.code.emit(Inst::deref(DerefStep::Var(variable.var), mode, variable.ty.clone(), &[]))
    }

    pub(super) fn pointee(&self, address: Value) -> Type {
        self.code.func[address].as_deref().expect("a deref").ty.clone()
    }

    pub(super) fn pointee_size(&self, address: Value) -> Size {
        let (_, size) = self.pointee(address).as_vector().expect("a scalar or a vector");
        size
    }

    fn any_element(&mut self, parent: Value) -> Value {
        let length = match self.pointee(parent).as_vector() {
            Some((_, size)) => size.width.into(),
            None => ARRAY_LENGTH,
        };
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
}

fn has_size(ty: &Type, wanted: Size) -> bool {
    ty.as_vector().is_some_and(|(_, size)| size == wanted)
}

fn has_part_of_size(ty: &Type, size: Size) -> bool {
    has_size(ty, size) || ty.element().is_some_and(|element| has_part_of_size(&element, size))
}
