//! Printing. Both syntaxes read back.

mod folding;
mod listing;
mod mesa;
mod short;

pub use listing::{Line, print_short};
pub use mesa::print_mesa;
pub use short::ShortForm;

use std::fmt::{Display, Write};
use std::ops::Range;

use crate::ir::{AluFlags, Block, Value};
use crate::opcode::Opcode;
use crate::scalar::{float_bits, float_value, signed_value};

/// A line of the short form, and what its parts are.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub string: String,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Definition(Value),
    Use(Value),
    Block(Block),
    Variable,
    Literal,
    Operation,
    Keyword,
    Detail,
}

impl Text {
    pub fn plain(&mut self, text: impl Display) -> &mut Self {
        _ = write!(self.string, "{text}");
        self
    }

    pub fn marked(&mut self, role: Role, text: impl Display) -> &mut Self {
        let start = self.string.len();
        self.plain(text);
        self.marks.push(Mark { range: start..self.string.len(), role });
        self
    }
}

/// One component of a constant, in the shortest form that reads back to the same bits.
pub fn literal(bits: u64, size: u8, is_float: bool) -> String {
    let float = || {
        let value = float_value(bits, size);
        let text = if size == 64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
        text.parse()
            .is_ok_and(|read: f64| !read.is_nan() && float_bits(read, size) == bits)
            .then_some(text)
    };
    match signed_value(bits, size) {
        _ if size == 1 => (bits != 0).to_string(),
        _ if is_float && size >= 16 => float().unwrap_or_else(|| format!("{bits:#x}")),
        number if number.unsigned_abs() <= 10_000_000 => number.to_string(),
        _ => format!("{bits:#x}"),
    }
}

fn opcode_with_flags(opcode: Opcode, flags: AluFlags) -> String {
    let suffixes =
        [(flags.exact, "!"), (flags.no_signed_wrap, ".nsw"), (flags.no_unsigned_wrap, ".nuw")];
    [opcode.name()]
        .into_iter()
        .chain(suffixes.iter().filter(|(is_set, _)| *is_set).map(|(_, suffix)| *suffix))
        .collect()
}
