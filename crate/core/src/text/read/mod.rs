//! Reading. [`lines`] peels off what surrounds each line, [`dumps`] finds the dumps and
//! [`listings`] the code among prose, [`shaders`] sorts them, and [`module`] parses one when it is
//! asked for.

mod assignment;
mod blocks;
mod body;
mod cursor;
mod declarations;
mod deref;
mod dumps;
mod elision;
mod expression;
mod fragment;
mod infix;
mod intrinsic;
mod lines;
mod listings;
mod literal;
mod module;
mod names;
mod operand;
mod prose;
mod resolve;
mod scalars;
mod shaders;
mod shape;

pub use dumps::{Document, Dump};
pub(super) use intrinsic::is_tex;
pub use lines::code_in;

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

/// Whether the text has something that only NIR has. Text without may still be the short form.
pub fn holds_nir(text: &str) -> bool {
    let is_ours = |line: &str| {
        let opens_function = line.contains("impl ") && line.trim_end().ends_with('{');
        opens_function
            || (line.contains("block b") && line.contains(':'))
            || line.contains("32 ssa_")
    };
    text.contains(shape::SHADER) || text.lines().any(|line| is_ours(line) && !line.contains('#'))
}

/// The words that a variable's name must be quoted to be told from.
pub(super) const KEYWORDS: [&str; 31] = [
    "abort",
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
    "print",
    "return",
    "struct",
    "then",
    "true",
    "undefined",
    "use",
    "var",
];
