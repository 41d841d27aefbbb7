//! The one kind of error.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What is wrong with an input, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The line of the source, counting from 1. It is 0 when the fault lies on no line.
    pub line: u32,
    /// In characters, counting from 1.
    pub column: u32,
    pub message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn at(line: u32, column: u32, message: impl Into<String>) -> Self {
        Self { line, column, message: message.into() }
    }

    #[doc(hidden)]
    pub fn on_line(line: u32, message: impl Into<String>) -> Self {
        Self::at(line, 1, message)
    }

    #[doc(hidden)]
    pub fn whole(message: impl Into<String>) -> Self {
        Self::at(0, 0, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.message),
            line => write!(f, "{line}:{}: {}", self.column, self.message),
        }
    }
}

impl std::error::Error for Error {}
