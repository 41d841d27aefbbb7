//! Reading. [`lines`] peels off what surrounds each line, [`dumps`] finds the dumps and sorts them
//! by shader, and the rest parses one dump when it is asked for.

mod blocks;
mod body;
mod cursor;
mod declarations;
mod deref;
mod dumps;
mod expression;
mod intrinsic;
mod lines;
mod literal;
mod names;
mod operand;
mod resolve;

pub use dumps::{Document, Dump};
pub(super) use intrinsic::is_tex;

use crate::error::Diagnostic;
use crate::ir::Module;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// One for each guess.
    pub notes: Vec<Diagnostic>,
    /// What Mesa's validator said, on the lines that it said it of.
    pub mesa_errors: Vec<Diagnostic>,
}

type Read<T = ()> = Result<T, Diagnostic>;

/// Reads the first dump in the text.
pub fn read(text: &str) -> Read<Parsed> {
    let document = Document::scan(text)?;
    document.parse(&document.shaders[0][0])
}

/// The words that a variable's name must be quoted to be told from.
pub(super) const KEYWORDS: [&str; 28] = [
    "abs",
    "block",
    "break",
    "call",
    "con",
    "continue",
    "div",
    "else",
    "error",
    "false",
    "goto",
    "halt",
    "if",
    "impl",
    "inf",
    "intrinsic",
    "load_const",
    "loop",
    "nan",
    "or",
    "phi",
    "preamble",
    "return",
    "struct",
    "true",
    "undefined",
    "use",
    "var",
];
