//! Writes the structured body from top to bottom, out of the function's own blocks and new ones.

use crate::ir::{Block, Function, Id, Inst, Jump, Local, Seam, Size, Value};
use crate::opcode::Family;

pub struct Body<'a> {
    func: &'a mut Function,
    /// Of the goto graph.
    pub entry: Block,
    first_new_block: Block,
}

impl<'a> Body<'a> {
    /// Empties the layout.
    pub fn new(func: &'a mut Function) -> Self {
        let entry = func.entry();
        let first_new_block = Block::new(func.blocks.len());
        func.layout.clear();
        Self { func, entry, first_new_block }
    }

    /// Puts a block of the goto graph next, and returns the goto or branch that it ended in.
    pub fn add_block(&mut self, block: Block) -> Seam {
        // It takes the place of a new block that is still empty, and so keeps its identity.
        if self.func.layout.last().is_some_and(|&last| self.is_new_and_empty(last)) {
            self.func.layout.pop();
        }
        self.func.layout.push(block);
        self.func[block].header_hint = None;
        std::mem::replace(&mut self.func[block].seam, Seam::Join)
    }

    /// Writes a piece of an `if` or a `loop`, and opens a new block after it.
    pub fn add_seam(&mut self, seam: Seam) {
        let closed = self.current();
        self.func[closed].seam = seam;
        let origin = self.func[closed].origin.unwrap_or(closed);
        let opened = self.func.make_block(Seam::Join, Some(origin));
        self.func.layout.push(opened);
    }

    /// Opens the loop that has this one header, which is to be added next.
    pub fn open_loop(&mut self, header: Block) {
        let preheader = self.current();
        self.func[preheader].hint = self.func[header].header_hint;
        self.func[preheader].seam_span = self.func[header].span;
        self.add_seam(Seam::Loop);
    }

    /// What is written next stands for a goto at the end of `from`.
    pub fn stand_for_goto(&mut self, from: Block) {
        let current = self.current();
        self.func[current].seam_span = self.func[from].seam_span;
    }

    /// Of two jumps in one block, only the first can run.
    pub fn add_jump(&mut self, jump: Jump) {
        let current = self.current();
        self.func[current].jump.get_or_insert(jump);
    }

    pub fn ends_in_jump(&self) -> bool {
        self.func[self.current()].jump.is_some()
    }

    pub fn finish(self) {
        let last = self.current();
        if self.func[last].jump == Some(Jump::Return) {
            self.func[last].jump = None;
        }
        self.func[last].seam = Seam::End;
    }

    pub fn declare_flag(&mut self, name: &str) -> Local {
        self.func.declare_temporary(name, Size::BOOL)
    }

    pub fn load_flag(&mut self, flag: Local) -> Value {
        self.func.append_load(self.current(), flag, Size::BOOL)
    }

    pub fn set_flag(&mut self, flag: Local, setting: bool) {
        self.func.append_flag(self.current(), flag, setting);
    }

    /// Sets the flag to `when_true` if the condition holds, and to the opposite if not.
    pub fn set_flag_by(&mut self, flag: Local, condition: Value, when_true: bool) {
        let block = self.current();
        let size = self.func[condition].size;
        let value = if size.bits != 1 {
            // Old dumps have conditions of more than one bit.
            let zero = self.func.append(block, Inst::constant(size, [0]));
            let compare = if when_true { Family::Ine } else { Family::Ieq };
            self.func.append(block, Inst::alu(compare, Size::BOOL, [condition.into(), zero.into()]))
        } else if when_true {
            condition
        } else {
            self.func.append(block, Inst::alu(Family::Inot, size, [condition.into()]))
        };
        self.func.append_store(block, flag, value);
    }

    fn current(&self) -> Block {
        *self.func.layout.last().expect("the entry is added first")
    }

    fn is_new_and_empty(&self, block: Block) -> bool {
        let data = &self.func[block];
        block >= self.first_new_block && data.insts.is_empty() && data.jump.is_none()
    }
}
