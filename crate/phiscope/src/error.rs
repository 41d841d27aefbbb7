//! The one kind of error.

use std::fmt;

use phiscope_core::error::Diagnostic;
use phiscope_core::pipeline::PipelineError;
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
    pub fn whole(message: impl Into<String>) -> Self {
        Diagnostic::whole(message).into()
    }
}

#[doc(hidden)]
impl From<Diagnostic> for Error {
    fn from(Diagnostic { line, column, message }: Diagnostic) -> Self {
        Self { line, column, message }
    }
}

#[doc(hidden)]
impl From<PipelineError> for Error {
    fn from(PipelineError { column, message }: PipelineError) -> Self {
        Self::whole(format!("in the pipeline, at column {column}: {message}"))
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
