//! What readers say about their input.

use serde::{Deserialize, Serialize};

use crate::ir::Span;

/// An error or a note, and where it belongs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Both count from 1, the column in characters. Line 0 stands for the input as a whole.
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Diagnostic {
    pub fn new(line: u32, column: u32, message: impl Into<String>) -> Self {
        Self { line, column, message: message.into() }
    }

    pub fn at(span: Span, message: impl Into<String>) -> Self {
        match span {
            Span::None => Self::whole(message),
            Span::Text { line, column, .. } => Self::new(line, column, message),
            Span::Bytes { offset, .. } => {
                Self::whole(format!("at byte {offset:#x}: {}", message.into()))
            }
        }
    }

    pub fn whole(message: impl Into<String>) -> Self {
        Self::new(0, 0, message)
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored =
        candidates.map(|candidate| (strsim::damerau_levenshtein(word, candidate), candidate));
    scored
        .min()
        .filter(|&(distance, _)| distance <= 2 && 2 * distance < word.len())
        .map(|(_, candidate)| candidate)
}
