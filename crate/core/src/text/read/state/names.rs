//! The values that the text has named so far, and the constants that are in scope.

use rustc_hash::FxHashMap;

use crate::ir::{Label, Value};
use crate::text::read::lexical::Cursor;

#[derive(Default)]
pub struct Names<'a> {
    pub values: FxHashMap<Label, Value>,
    /// Values that were used before any definition.
    pub awaited: FxHashMap<Value, Awaited<'a>>,
    pub debug_names: FxHashMap<Value, &'a str>,
    /// The instructions that the text does not name.
    pub unlabelled: Vec<Value>,
}

/// What stands left of `=`: `%7`, or `%7.debug_name`.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub label: Label,
    pub debug_name: Option<&'a str>,
}

pub struct Awaited<'a> {
    pub first_use: Cursor<'a>,
    /// The `(0x1)` of a use such as `%2 (0x1)`.
    pub shown_constant: Option<Cursor<'a>>,
}

/// Mesa prints a constant index as a bare number. This finds the constant that it stands for.
#[derive(Default)]
pub struct Constants {
    by_number: FxHashMap<i64, Vec<Constant>>,
    /// The serial numbers of the scopes that are open, the innermost last.
    scopes: Vec<u32>,
    scopes_opened: u32,
}

struct Constant {
    value: Value,
    /// Of the scope that it is defined in.
    depth: usize,
    scope: Option<u32>,
}

impl Constants {
    pub fn open_scope(&mut self) {
        self.scopes_opened += 1;
        self.scopes.push(self.scopes_opened);
    }

    pub fn close_scope(&mut self) {
        self.scopes.pop();
    }

    pub fn forget_all(&mut self) {
        self.by_number.clear();
    }

    pub fn add(&mut self, number: i64, value: Value) {
        let constant =
            Constant { value, depth: self.scopes.len(), scope: self.scopes.last().copied() };
        self.by_number.entry(number).or_default().push(constant);
    }

    /// The latest one whose scope is still open.
    pub fn find(&mut self, number: i64) -> Option<Value> {
        let candidates = self.by_number.get_mut(&number)?;
        while let Some(&Constant { value, depth, scope }) = candidates.last() {
            if depth == 0 || self.scopes.get(depth - 1).copied() == scope {
                return Some(value);
            }
            candidates.pop();
        }
        None
    }
}
