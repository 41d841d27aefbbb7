//! What every front end gives: source in, module and notes out.
//!
//! A front end is a function from the user's bytes to a [`Translation`]. It builds through
//! [`crate::ir::Builder`], and gives each instruction the span that it came from. A translation is
//! plain data, so a front end can live in a wasm module of its own and be loaded on demand.

mod names;

use serde::{Deserialize, Serialize};

pub use names::Names;

use crate::error::Diagnostic;
use crate::ir::{Block, Module, Span};
use crate::machine::figure_inputs;
use crate::opcode::Opcode;
use crate::verify::verify_shape;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Translation {
    pub module: Module,
    /// One for each guess.
    pub notes: Vec<Diagnostic>,
    pub conventions: RunConventions,
    /// In text order. Only a language that marks no blocks of its own has any.
    pub leaders: Vec<Leader>,
    pub embedded_source: Option<EmbeddedSource>,
    /// Those after this one, where each entry point of a source is a shader of its own.
    pub other_shaders: Vec<Translation>,
}

/// The text that a binary was compiled from, and carries with it. Its spans count these lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddedSource {
    /// As the compiler was told it. It may be empty.
    pub file: String,
    pub text: String,
}

/// The first statement of a block, in three-address code.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Leader {
    pub function: usize,
    pub block: Block,
    pub reason: LeaderReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LeaderReason {
    First,
    /// The first statement is jumped to, so an empty block is put before it.
    AddedEntry,
    /// With where the jump is.
    Target(Span),
    AfterJump(Span),
    /// Only its label says so.
    Named,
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
    /// Its inputs go by name, and a listing of it can say so: see [`Module::RUNS_AS_FIGURE`].
    pub is_figure: bool,
}

impl RunConventions {
    /// Of a module that [`Module::is_c`].
    pub fn c(module: &Module) -> Self {
        let entry = &module.functions[module.entry()].name;
        Self {
            // The arguments of `main` are its command line, which may have any length.
            required_entry: (entry != "main").then(|| entry.clone()),
            has_one_lane: true,
            reads_only_arguments: true,
            only_prints: entry == "main",
            floats_are_exact: true,
            ..Self::default()
        }
    }

    pub fn figure() -> Self {
        Self { has_one_lane: true, floats_are_exact: true, is_figure: true, ..Self::default() }
    }
}

impl Translation {
    /// Refuses a module that the rest of phiscope could not even print or draw, so that a front
    /// end's mistake is a message and never a panic.
    pub fn checked(mut self) -> Result<Self, Diagnostic> {
        if self.module.functions.is_empty() {
            return Err(Diagnostic::whole("this program has no function"));
        }
        if let Err(violation) = verify_shape(&self.module) {
            let message = format!("phiscope made a mistake in reading this: {}", violation.message);
            return Err(Diagnostic::at(violation.span, message));
        }
        self.module.has_types_of_figure = self.conventions.is_figure;
        if self.conventions.is_figure && differs_from_shader(&self.module) {
            self.module.mark_as_figure();
        }
        Ok(self)
    }
}

/// With no named input and no float, a figure gives the same numbers when it is run as a shader.
fn differs_from_shader(module: &Module) -> bool {
    let mut insts = module.functions.iter().flat_map(|func| func.insts.values());
    let has_floats = insts.any(|inst| inst.opcode().is_some_and(Opcode::involves_floats));
    has_floats || !figure_inputs(module).is_empty()
}
