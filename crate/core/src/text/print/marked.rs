//! Text that knows what its parts are, so that a view can colour and link them.

use std::fmt::{Display, Write};
use std::ops::Range;

use crate::ir::{Block, Value};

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
