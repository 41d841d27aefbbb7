//! Turns the byte offsets in a line into spans, which count characters.

use std::ops::Range;

use super::cursor::Cursor;
use crate::ir::Span;

/// A whole program may stand on one line, so no span is counted off from the line's start.
pub struct Columns {
    line: u32,
    indent: u32,
    /// The offset of each byte that is not the first of its character.
    continuations: Vec<usize>,
}

impl Columns {
    pub fn of(line: Cursor) -> Self {
        let mut continuations = Vec::new();
        if !line.text.is_ascii() {
            let offsets = 0..line.text.len();
            continuations.extend(offsets.filter(|&offset| !line.text.is_char_boundary(offset)));
        }
        Self { line: line.line, indent: line.indent, continuations }
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.characters_before(bytes.start);
        let end = self.characters_before(bytes.end);
        Span::Text { line: self.line, column: self.indent + start + 1, length: end - start }
    }

    fn characters_before(&self, offset: usize) -> u32 {
        (offset - self.continuations.partition_point(|&other| other < offset)) as u32
    }
}
