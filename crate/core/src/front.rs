//! What every front end gives: source in, module and notes out.
//!
//! A front end is a function from the user's bytes to a [`Translation`]. It builds through
//! [`crate::ir::Builder`], and gives each instruction the span that it came from. A translation is
//! plain data, so a front end can live in a wasm module of its own and be loaded on demand.

mod names;

use serde::{Deserialize, Serialize};

pub use names::Names;

use crate::error::Diagnostic;
use crate::ir::Module;
use crate::verify::verify_shape;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Translation {
    pub module: Module,
    /// One for each guess.
    pub notes: Vec<Diagnostic>,
    pub conventions: RunConventions,
}

/// How a program of the source language is run. The default is a shader's way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunConventions {
    /// What the source itself gives its entry function, as Bril's `# ARGS:` comment does.
    pub arguments: Vec<String>,
    /// The function that must be there to run, and be given an argument for each parameter.
    pub required_entry: Option<String>,
    pub has_one_lane: bool,
    /// It reads nothing but its arguments, so without any it has only one run.
    pub reads_only_arguments: bool,
    /// What it prints is all that it does, so it has no buffers to show.
    pub only_prints: bool,
    /// Using an undefined value is an error, and so is a leak.
    pub is_strict: bool,
    /// A pass may not round otherwise.
    pub floats_are_exact: bool,
}

impl Translation {
    /// Refuses a module that the rest of phiscope could not even print or draw, so that a front
    /// end's mistake is a message and never a panic.
    pub fn checked(self) -> Result<Self, Diagnostic> {
        if self.module.functions.is_empty() {
            return Err(Diagnostic::whole("this program has no function"));
        }
        match verify_shape(&self.module) {
            Ok(()) => Ok(self),
            Err(violation) => Err(Diagnostic::at(
                violation.span,
                format!("phiscope made a mistake in reading this: {}", violation.message),
            )),
        }
    }
}
