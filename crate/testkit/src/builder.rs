//! Writes a function from top to bottom.

use phiscope_core::ir::{Block, Function, Inst, Jump, Local, Module, Seam, Size, Value};

pub(crate) struct Builder {
    pub func: Function,
}

impl Builder {
    pub fn new(name: &str) -> Self {
        let mut builder = Self { func: Function::new(name) };
        builder.open_block();
        builder
    }

    pub fn finish(mut self) -> Function {
        self.func.settle_names(Local::default(), &[]);
        self.func
    }

    pub fn into_module(self) -> Module {
        Module { functions: vec![self.finish()], ..Module::default() }
    }

    pub fn current(&self) -> Block {
        self.func.layout[self.func.layout.len() - 1]
    }

    pub fn open_block(&mut self) -> Block {
        let block = self.func.make_block(Seam::End, None);
        self.func.layout.push(block);
        block
    }

    /// Ends the current block and opens the next.
    pub fn seam(&mut self, seam: Seam) -> Block {
        let ended = self.current();
        self.func[ended].seam = seam;
        self.open_block()
    }

    pub fn jump(&mut self, jump: Jump) {
        let block = self.current();
        self.func[block].jump.get_or_insert(jump);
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

    pub fn emit(&mut self, inst: Inst) -> Value {
        self.func.append(self.current(), inst)
    }

    pub fn constant(&mut self, size: Size, bits: u64) -> Value {
        self.emit(Inst::constant(size, (0..size.width).map(|_| bits)))
    }

    pub fn word(&mut self, bits: u64) -> Value {
        self.constant(Size::WORD, bits)
    }

    pub fn alu(&mut self, name: &str, size: Size, operands: &[Value]) -> Value {
        self.emit(Inst::alu(name, size, operands.iter().map(|&value| value.into())))
    }

    /// An operation on a word and a constant.
    pub fn with_word(&mut self, name: &str, size: Size, value: Value, bits: u64) -> Value {
        let constant = self.word(bits);
        self.alu(name, size, &[value, constant])
    }

    pub fn intrinsic(&mut self, name: &str, size: Size, operands: &[Value]) -> Value {
        self.emit(Inst::intrinsic(name, "", size, operands))
    }

    pub fn lane(&mut self) -> Value {
        self.intrinsic("load_local_invocation_index", Size::WORD, &[])
    }

    /// Puts the value in the lane's trace.
    pub fn observe(&mut self, value: Value) {
        self.intrinsic("use", Size::NONE, &[value]);
    }

    /// A new local that holds `initial`.
    pub fn variable(&mut self, name: &str, initial: Value) -> Local {
        let local = self.func.declare_temporary(name, self.func[initial].size);
        self.store(local, initial);
        local
    }

    pub fn load(&mut self, local: Local) -> Value {
        let (_, size) = self.func.locals[local].ty.as_vector().expect("a scalar or a vector");
        self.func.append_load(self.current(), local, size)
    }

    pub fn store(&mut self, local: Local, value: Value) {
        self.func.append_store(self.current(), local, value);
    }

    /// Takes one from a counter, and tells whether it has run out.
    pub fn spend(&mut self, fuel: Local) -> Value {
        let had = self.load(fuel);
        let left = self.with_word("isub", Size::WORD, had, 1);
        self.store(fuel, left);
        self.with_word("ilt", Size::BOOL, left, 0)
    }
}
