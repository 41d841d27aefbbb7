//! Where a piece of a program stands, and how an error says so.

use std::fmt::Display;

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;

#[derive(Clone, Copy)]
pub enum Position {
    Text(Span),
    /// JSON is mostly written by tools, often as one line, so its errors count functions and
    /// instructions, from 1. With no instruction, it is the function as a whole.
    Json {
        span: Span,
        function: usize,
        instruction: Option<usize>,
    },
}

impl Position {
    pub fn span(self) -> Span {
        match self {
            Self::Text(span) | Self::Json { span, .. } => span,
        }
    }

    pub fn error(self, message: impl Display) -> Diagnostic {
        match self {
            Self::Text(span) => Diagnostic::at(span, message.to_string()),
            Self::Json { function, instruction: None, .. } => {
                Diagnostic::whole(format!("function {function}: {message}"))
            }
            Self::Json { function, instruction: Some(number), .. } => {
                Diagnostic::whole(format!("function {function}, instruction {number}: {message}"))
            }
        }
    }
}
