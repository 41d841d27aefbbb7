//! The IR's builder, with the idioms that generated programs are made of.

use std::ops::{Deref, DerefMut};

use phiscope_core::ir::{self, Block, Function, Intrinsic, Jump, Local, Module, Seam, Size, Value};
use phiscope_core::opcode::Family;

pub(crate) struct Builder(ir::Builder);

impl Builder {
    pub fn new(name: &str) -> Self {
        let mut builder = ir::Builder::new(name);
        builder.current_block();
        Self(builder)
    }

    pub fn finish(self) -> Function {
        let mut func = self.0.finish();
        func.settle_names(Local::default(), &[]);
        func
    }

    pub fn into_module(self) -> Module {
        Module { functions: vec![self.finish()], ..Module::default() }
    }

    /// Ends the current block and opens the next.
    pub fn seam(&mut self, seam: Seam) -> Block {
        self.end_block(seam);
        self.current_block()
    }

    /// `if condition { break }`, with the `break` in either arm.
    pub fn break_when(&mut self, condition: Value, holds: bool) {
        self.seam(Seam::If(condition));
        for (arm, seam) in [(true, Seam::Else), (false, Seam::EndIf)] {
            if arm == holds {
                self.jump(Jump::Break);
            }
            self.seam(seam);
        }
    }

    pub fn word(&mut self, bits: u64) -> Value {
        self.constant(Size::WORD, bits)
    }

    /// An operation on a word and a constant.
    pub fn with_word(&mut self, family: Family, size: Size, value: Value, bits: u64) -> Value {
        let constant = self.word(bits);
        self.alu(family, size, &[value, constant])
    }

    pub fn lane(&mut self) -> Value {
        self.intrinsic(Intrinsic::LoadLocalInvocationIndex, Size::WORD, &[])
    }

    /// Puts the value in the lane's trace.
    pub fn observe(&mut self, value: Value) {
        self.intrinsic(Intrinsic::Use, Size::NONE, &[value]);
    }

    /// A new local that holds `initial`.
    pub fn variable(&mut self, name: &str, initial: Value) -> Local {
        let size = self.func[initial].size;
        let local = self.func.declare_temporary(name, size);
        self.store(local, initial);
        local
    }

    pub fn load(&mut self, local: Local) -> Value {
        let (_, size) = self.func.locals[local].ty.as_vector().expect("a scalar or a vector");
        self.0.load(local, size)
    }

    /// Takes one from a counter, and tells whether it has run out.
    pub fn spend(&mut self, fuel: Local) -> Value {
        let had = self.load(fuel);
        let left = self.with_word(Family::Isub, Size::WORD, had, 1);
        self.store(fuel, left);
        self.with_word(Family::Ilt, Size::BOOL, left, 0)
    }
}

impl Deref for Builder {
    type Target = ir::Builder;

    fn deref(&self) -> &ir::Builder {
        &self.0
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut ir::Builder {
        &mut self.0
    }
}
