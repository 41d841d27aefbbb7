//! The intermediate representation: one form for structured and goto bodies alike.
//!
//! A [`Function`] is a flat list of blocks. In NIR's structured form exactly one piece of syntax
//! (`if c {`, `} else {`, `}`, `loop {`) stands between two blocks, so each block simply records
//! the [`Seam`] that follows it. A goto is another kind of seam. There is no tree, and so no
//! recursion: a loop is a range of the list, and every walk is a `for`.
//!
//! Edges, dominators and uses are not stored: `analysis` computes them on request. What an
//! analysis pass wants to keep goes into the function's [`Facts`].

mod alu_flags;
mod bare_graph;
mod block;
mod builder;
mod data;
mod evaluate;
mod facts;
mod float_controls;
mod function;
mod ids;
mod initializer;
mod inst;
mod integer_op;
mod intrinsic;
mod label;
mod layout;
mod library;
mod lineage;
mod location;
mod mode;
mod module;
mod names;
mod promise;
mod replace;
mod signature;
mod slot;
mod span;
mod statements;
mod switch;
mod swizzle;
mod tex;
mod types;
mod variable;

pub use alu_flags::{AluFlags, Restriction, SpecialValue};
pub use block::{BlockData, Hint, Jump, Seam};
pub use builder::Builder;
pub use data::{Datum, escaped, unescaped};
pub use facts::Facts;
pub use function::Function;
pub use ids::{Block, Component, Id, InstId, Local, Loop, Table, User, Value};
pub use initializer::{Constant, Initializer};
pub use inst::{Deref, DerefStep, Inst, Op, Operand, Operands, is_old_derivative};
pub use integer_op::IntegerOp;
pub use intrinsic::{
    Access, Atomic, Effect, Format, Index, Indices, Intrinsic, IntrinsicOp, Side, Uniformity, Verb,
};
pub use label::{BlockLabel, Label, Labels, Stem, as_identifier};
pub use layout::{Layout, LayoutMember};
pub use library::{
    LibraryFunction, MathFunction, MemoryFunction, RandomFunction, StreamFunction, StringFunction,
};
pub use lineage::{Lineage, Lines};
pub use location::{SystemValue, VariableLocation};
pub use mode::Mode;
pub use module::{Declaration, Module, Notation};
pub use names::{TakenNames, without_number};
pub use promise::Promise;
pub use replace::Replacements;
pub use signature::Signature;
pub use slot::Slot;
pub use span::Span;
pub use statements::StatementNotes;
pub use switch::{Case, JumpTable, JumpTableId};
pub use swizzle::Swizzle;
pub use tex::{Tex, TexOp, TexRole};
pub use types::{Length, Type};
pub use variable::{Var, Variable};

pub use crate::scalar::{Scalar, Size};
