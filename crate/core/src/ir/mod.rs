//! The intermediate representation: one form for structured and goto bodies alike.
//!
//! A [`Function`] is a flat list of blocks. In NIR's structured form exactly one piece of syntax
//! (`if c {`, `} else {`, `}`, `loop {`) stands between two blocks, so each block simply records
//! the [`Seam`] that follows it. A goto is another kind of seam. There is no tree, and so no
//! recursion: a loop is a range of the list, and every walk is a `for`.
//!
//! Nothing derived is stored. Edges, dominators and uses come from [`crate::analysis`] on request.

mod function;
mod ids;
mod inst;
mod intrinsic;
mod label;
mod mend;
mod module;
mod replace;
mod types;

pub use function::{BlockData, Function, Jump, Seam};
pub use ids::{Block, Id, Local, Loop, Table, User, Value};
pub use inst::{AluFlags, Deref, DerefStep, Inst, Op, Operand, Operands, Size, Swizzle, Tex};
pub use intrinsic::{Effect, Intrinsic, Uniformity};
pub use label::{BlockLabel, Label, Labels, Stem};
pub use module::{Declaration, Module, Var, Variable};
pub use replace::Replacements;
pub use types::{Scalar, Type};
