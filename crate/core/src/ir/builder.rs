//! Writes a function from top to bottom. Every front end builds through it.
//!
//! Each instruction goes at the end of the *open* block, with the span that was set last. Ending
//! that block leaves none open, and code that follows all the same gets a block that nothing
//! reaches. The builder checks nothing: [`crate::front::Translation::checked`] does, afterwards.
//!
//! A structured body is written as it reads, with [`Builder::end_block`] for each piece of syntax:
//!
//! ```
//! use phiscope_core::ir::{Builder, Format, Intrinsic, Seam, Size};
//!
//! let mut builder = Builder::new("main");
//! let condition = builder.parameter(0, Size::BOOL, Format::Integer);
//! builder.end_block(Seam::If(condition));
//! builder.intrinsic(Intrinsic::Terminate, Size::NONE, &[]);
//! builder.end_block(Seam::Else);
//! builder.end_block(Seam::EndIf);
//! assert!(builder.finish().is_structured());
//! ```
//!
//! A goto body declares a block before anything leads to it, and starts it where it stands. Nothing
//! may lead to the first block. One function cannot mix the two forms.
//!
//! ```
//! use phiscope_core::ir::{BlockLabel, Builder, Function, Size, Span, Type};
//! use phiscope_core::opcode::Family;
//!
//! let mut builder = Builder::new("main");
//! let i = builder.declare_local("i", Type::INT);
//! let again = builder.declare_block(BlockLabel::parse("again"));
//! let one = builder.constant(Size::WORD, 1);
//! builder.store(i, one);
//!
//! builder.set_span(Span::Text { line: 2, column: 1, length: 6 });
//! builder.start_block(again);
//! let old = builder.load(i, Size::WORD);
//! let new = builder.alu(Family::Iadd, Size::WORD, &[old, one]);
//! builder.store(i, new);
//! let is_positive = builder.alu(Family::Ige, Size::BOOL, &[new, one]);
//! builder.branch(is_positive, again, Function::END);
//! assert_eq!(builder.finish()[new].span.line(), Some(2));
//! ```
//!
//! This file has the function and its blocks; `instructions.rs` and `vectors.rs` fill them.

mod instructions;
mod vectors;

use super::block::{BlockData, Jump, Seam};
use super::function::Function;
use super::ids::{Block, Local, Value};
use super::inst::Inst;
use super::intrinsic::Intrinsic;
use super::label::{BlockLabel, Stem};
use super::mode::Mode;
use super::signature::Signature;
use super::span::Span;
use super::switch::{Case, JumpTable};
use super::types::Type;
use super::variable::Variable;
use crate::scalar::Size;

pub struct Builder {
    /// What is built so far.
    pub func: Function,
    /// The open block. `None` before the first, and after one has ended.
    block: Option<Block>,
    /// Given to each block, instruction and seam as it is made.
    span: Span,
}

/// The function as a whole.
impl Builder {
    pub fn new(name: &str) -> Self {
        Self { func: Function::new(name), block: None, span: Span::None }
    }

    /// A block that is still open ends the function.
    pub fn finish(mut self) -> Function {
        if self.func.layout.is_empty() {
            self.current_block();
        }
        if self.block.is_some() && self.has_gotos() {
            self.goto(Function::END);
        }
        self.func
    }

    fn has_gotos(&self) -> bool {
        self.func[self.func.entry()].seam.is_goto()
    }

    /// Says where in the source all that follows comes from.
    pub fn set_span(&mut self, span: Span) {
        self.span = span;
    }

    /// Without this, the function has no parameters and is no entry point.
    pub fn set_signature(&mut self, signature: Signature) {
        self.func.signature = signature;
    }

    /// The name must be unique, and read back: [`crate::front::Names`] gives such names.
    pub fn declare_local(&mut self, name: &str, ty: Type) -> Local {
        self.func.declare(Variable::new(name, ty, Mode::FunctionTemp))
    }

    pub fn size_of(&self, value: Value) -> Size {
        self.func[value].size
    }

    /// The stem for values that are named after `name`, which may be any text.
    pub fn stem_for(&mut self, name: &str) -> Stem {
        self.func.labels.stem_for(name)
    }

    /// Makes `%7` into `%x`, or into `%x.1` if that is taken.
    pub fn name_value(&mut self, value: Value, stem: Stem) {
        self.func[value].label = self.func.labels.fresh(stem);
    }
}

/// Blocks.
impl Builder {
    /// A block that gotos can name before it is started.
    pub fn declare_block(&mut self, label: BlockLabel) -> Block {
        let block = self.declare_unlabelled_block();
        self.label_block(block, label);
        block
    }

    /// The same, for a block that gets its label from [`Self::start_numbered_block`].
    pub fn declare_unlabelled_block(&mut self) -> Block {
        self.func.blocks.push(BlockData::new(BlockLabel::Number(0)))
    }

    pub fn label_block(&mut self, block: Block, label: BlockLabel) {
        self.func.label_block(block, label);
    }

    /// Puts a declared block next in the text, and opens it. An open block falls through to it.
    pub fn start_block(&mut self, block: Block) {
        if self.block.is_some() {
            self.goto(block);
        }
        self.func[block].span = self.span;
        self.func.layout.push(block);
        self.block = Some(block);
    }

    /// Also labels the block by its position, so that the numbers run in text order.
    pub fn start_numbered_block(&mut self, block: Block) {
        self.label_block(block, BlockLabel::Number(self.func.layout.len() as u32));
        self.start_block(block);
    }

    pub fn open_block(&self) -> Option<Block> {
        self.block
    }

    /// The open block. Where there is none, a new one starts.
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
        if self.func[block].jump.is_none() {
            self.func[block].seam_span = self.span;
        }
        self.block = None;
        // In a structured body a block follows each seam, even if nothing is put in it.
        if !seam.is_goto() && seam != Seam::End {
            self.current_block();
        }
    }

    /// A goto to [`Function::END`] returns.
    pub fn goto(&mut self, target: Block) {
        self.end_block(Seam::Goto(target));
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.end_block(Seam::Branch { condition, then, otherwise });
    }

    /// Each value is cut to the selector's bits, and no two may then be the same.
    pub fn switch(&mut self, selector: Value, cases: &[(u64, Block)], default: Block) {
        let mask = self.size_of(selector).mask();
        let cases = cases.iter().map(|&(value, target)| Case { value: value & mask, target });
        let seam = self.func.make_switch(selector, JumpTable { cases: cases.collect(), default });
        self.end_block(seam);
    }

    /// `goto A or B or C`, where `?` chooses. With no target at all, it returns.
    pub fn free_choice(&mut self, targets: &[Block]) {
        match *targets {
            [] => self.goto(Function::END),
            [only] => self.goto(only),
            [first, second] => {
                let condition = self.intrinsic(Intrinsic::Any, Size::BOOL, &[]);
                self.branch(condition, first, second);
            }
            [ref others @ .., last] => {
                let selector = self.emit(Inst::choice(targets.len()));
                let cases: Vec<_> = (0..).zip(others.iter().copied()).collect();
                self.switch(selector, &cases, last);
            }
        }
    }

    /// In a structured body. Of two jumps in one block, only the first can run.
    pub fn jump(&mut self, jump: Jump) {
        let block = self.current_block();
        if self.func[block].jump.is_none() {
            self.func[block].jump = Some(jump);
            self.func[block].seam_span = self.span;
        }
    }

    /// Adds instructions to the end of a block that has already ended, such as a phi's source.
    pub fn within<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let open = self.reopen(Some(block));
        let built = build(self);
        self.reopen(open);
        built
    }

    /// Makes a block the open one again, and returns the one that was open.
    pub fn reopen(&mut self, block: Option<Block>) -> Option<Block> {
        std::mem::replace(&mut self.block, block)
    }
}
