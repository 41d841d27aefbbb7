//! Where in the user's source an instruction or a block came from.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Span {
    /// A pass made it.
    #[default]
    None,
    /// A run of characters on one line. Lines and columns count from 1.
    Text { line: u32, column: u32, length: u32 },
    /// A run of bytes in a binary, counting from 0. Debug information may say which line of a
    /// source they were compiled from.
    Bytes { offset: u32, length: u32, line: Option<u32> },
}

impl Span {
    pub fn line(self) -> Option<u32> {
        match self {
            Self::Text { line, .. } => Some(line),
            Self::Bytes { line, .. } => line,
            Self::None => None,
        }
    }
}
