//! What all functions of a dump share.

use rustc_hash::FxHashMap;

use crate::error::Diagnostic;
use crate::ir::{Module, Type, Var, Variable};
use crate::text::read::lexical::Cursor;

/// Far more than anyone reads, but a list that is cut short can then say how much it leaves out.
const NOTES: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// One for each guess.
    pub notes: Vec<Diagnostic>,
    /// What Mesa's validator said, on the lines that it said it of.
    pub mesa_errors: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Scope {
    pub parsed: Parsed,
    pub globals: FxHashMap<String, Var>,
    /// The type of each field, by its struct and its name.
    pub fields: FxHashMap<(Type, String), Type>,
    pub has_header: bool,
}

impl Scope {
    pub fn declare_global(&mut self, variable: Variable) -> Var {
        let var = Var::Global(self.parsed.module.globals.len() as u32);
        self.globals.insert(variable.name.clone(), var);
        self.parsed.module.globals.push(variable);
        var
    }

    pub fn guess(&mut self, at: Cursor, message: impl Into<String>) {
        match self.parsed.notes.len() {
            ..NOTES => self.parsed.notes.push(at.note(message)),
            NOTES => self.parsed.notes.push(at.note("further guesses are not listed")),
            _ => {}
        }
    }
}
