//! Writes a function from top to bottom. Every front end builds through it.
//!
//! ```
//! use phiscope_core::ir::{Builder, Intrinsic, Size};
//! use phiscope_core::opcode::Family;
//!
//! let mut builder = Builder::new("main");
//! let one = builder.constant(Size::WORD, 1);
//! let two = builder.alu(Family::Iadd, Size::WORD, &[one, one]);
//! builder.intrinsic(Intrinsic::Use, Size::NONE, &[two]);
//! let func = builder.finish();
//! assert_eq!(func.instruction_count(), 3);
//! ```

use super::block::{BlockData, Jump, Seam};
use super::function::Function;
use super::ids::{Block, Local, Value};
use super::inst::{Inst, Op, Operand};
use super::intrinsic::Intrinsic;
use super::label::{BlockLabel, Stem};
use super::span::Span;
use crate::opcode::Family;
use crate::scalar::Size;

pub struct Builder {
    pub func: Function,
    /// `None` before the first block, and after one has ended.
    block: Option<Block>,
    /// Given to each block, instruction and seam as it is made.
    span: Span,
}

impl Builder {
    pub fn new(name: &str) -> Self {
        Self { func: Function::new(name), block: None, span: Span::None }
    }

    /// A block that is still open ends the function.
    pub fn finish(mut self) -> Function {
        if self.func.layout.is_empty() {
            self.current_block();
        }
        if let Some(last) = self.block
            && self.has_gotos()
        {
            self.func[last].seam = Seam::Goto(Function::END);
        }
        self.func
    }

    fn has_gotos(&self) -> bool {
        matches!(self.func[self.func.entry()].seam, Seam::Goto(_) | Seam::Branch { .. })
    }

    /// Says where in the source all that follows comes from.
    pub fn set_span(&mut self, span: Span) {
        self.span = span;
    }

    /// A block that gotos can name before it is started.
    pub fn declare_block(&mut self, label: BlockLabel) -> Block {
        let block = self.func.blocks.push(BlockData::new(label.clone()));
        self.func.label_block(block, label);
        block
    }

    /// Puts a declared block next in the text. An open block falls through to it.
    pub fn start_block(&mut self, block: Block) {
        if let Some(open) = self.block {
            self.func[open].seam = Seam::Goto(block);
        }
        self.func[block].span = self.span;
        self.func.layout.push(block);
        self.block = Some(block);
    }

    /// The block that is being filled. Where none is open, a new one starts.
    pub fn current_block(&mut self) -> Block {
        if let Some(block) = self.block {
            return block;
        }
        let block = self.func.make_block(Seam::End, None);
        self.start_block(block);
        block
    }

    /// Ends the current block with a goto, a branch, or a piece of an `if` or a `loop`.
    pub fn end_block(&mut self, seam: Seam) {
        let block = self.current_block();
        self.func[block].seam = seam;
        self.func[block].seam_span = self.span;
        self.block = None;
        // In a structured body a block follows each seam, even if nothing is put in it.
        if !matches!(seam, Seam::Goto(_) | Seam::Branch { .. } | Seam::End) {
            self.current_block();
        }
    }

    /// In a structured body. Of two jumps in one block, only the first can run.
    pub fn jump(&mut self, jump: Jump) {
        let block = self.current_block();
        self.func[block].jump.get_or_insert(jump);
    }

    /// Adds to the end of a block that has already ended, such as a phi's source.
    pub fn within<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let open = self.block.replace(block);
        let built = build(self);
        self.block = open;
        built
    }

    pub fn emit(&mut self, inst: Inst) -> Value {
        let block = self.current_block();
        self.func.append(block, Inst { span: self.span, ..inst })
    }

    /// The same bits in every component.
    pub fn constant(&mut self, size: Size, bits: u64) -> Value {
        self.emit(Inst::constant(size, (0..size.width).map(|_| bits)))
    }

    pub fn undef(&mut self, size: Size) -> Value {
        self.emit(Inst::new(Op::Undef, size, []))
    }

    pub fn alu(&mut self, family: Family, size: Size, operands: &[Value]) -> Value {
        self.emit(Inst::alu(family, size, Operand::whole(operands)))
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, size: Size, operands: &[Value]) -> Value {
        self.emit(Inst::intrinsic(intrinsic, size, operands))
    }

    /// `result` is [`Size::NONE`] for a callee that gives nothing back.
    pub fn call(&mut self, callee: &str, result: Size, arguments: &[Value]) -> Value {
        self.emit(Inst::new(Op::Call(callee.into()), result, Operand::whole(arguments)))
    }

    pub fn load(&mut self, local: Local, size: Size) -> Value {
        let address = self.emit(self.func.deref_of(local));
        self.emit(Inst::load(address, size))
    }

    pub fn store(&mut self, local: Local, value: Value) {
        let address = self.emit(self.func.deref_of(local));
        self.emit(Inst::store(address, value, self.func[value].size.full_mask()));
    }

    /// A phi with no sources yet, after the other phis of the current block.
    pub fn phi(&mut self, size: Size, stem: Stem) -> Value {
        let block = self.current_block();
        let phi = self.func.make_phi(size, stem, &[]);
        self.func[phi].span = self.span;
        let position = self.func.phis(block).len();
        self.func[block].insts.insert(position, phi);
        phi
    }

    pub fn add_phi_source(&mut self, phi: Value, pred: Block, value: Value) {
        self.func[phi].operands.push(Operand::phi_source(pred, value));
    }
}
