//! The source lines that an instruction stands for, where its own span does not tell them all.
//!
//! | instruction | its own lines | its calls |
//! |---|---|---|
//! | one from the source, changed or not | that of its span | |
//! | a variable's phi | the assignments that it merges | |
//! | one that replaces or serves another | that one's | |
//! | the copy in an inlined body | the original's | each call that was inlined on the way to it |
//!
//! No pass reads this, and it is kept only if someone asks, through [`crate::edit::trace_lines`].

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::block::Seam;
use super::function::Function;
use super::ids::{Block, Value};

/// Of each kind, for one instruction. Without a limit, a chain of phis could need their square.
const MOST_LINES: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Lineage {
    pub is_kept: bool,
    /// An entry overrules the instruction's span.
    entries: FxHashMap<Value, Arc<Lines>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    pub own: BTreeSet<u32>,
    pub calls: BTreeSet<u32>,
}

impl Lines {
    pub fn of(line: Option<u32>) -> Self {
        Self { own: line.into_iter().collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.calls.is_empty()
    }

    pub fn add(&mut self, more: &Self) {
        add_some(&mut self.own, &more.own);
        add_some(&mut self.calls, &more.calls);
    }

    /// Those of the copy that is made in place of a call.
    pub fn inlined_at(mut self, call: &Self) -> Self {
        add_some(&mut self.calls, &call.own);
        add_some(&mut self.calls, &call.calls);
        self
    }
}

fn add_some(lines: &mut BTreeSet<u32>, more: &BTreeSet<u32>) {
    for &line in more {
        if lines.len() == MOST_LINES {
            break;
        }
        lines.insert(line);
    }
}

impl Function {
    pub fn lines(&self, value: Value) -> Lines {
        match self.lineage.entries.get(&value) {
            Some(lines) => Lines::clone(lines),
            None => Lines::of(self[value].span.line()),
        }
    }

    /// The one line that words can name for an instruction, if there is such a one.
    pub fn line(&self, value: Value) -> Option<u32> {
        let own = self.lines(value).own;
        if own.len() == 1 { own.first().copied() } else { self[value].span.line() }
    }

    /// Those of the jump, the goto or the test that ends a block, or of the loop that it opens.
    pub fn lines_of_end(&self, block: Block) -> Lines {
        let data = &self[block];
        let mut lines = Lines::of(data.seam_span.line());
        match data.seam.condition() {
            _ if data.jump.is_some() => {}
            Some(condition) if lines.is_empty() => lines = self.lines(condition),
            Some(condition) => lines.calls = self.lines(condition).calls,
            None if matches!(data.seam, Seam::Goto(_) | Seam::Loop) => {}
            None => lines = Lines::default(),
        }
        lines
    }

    pub fn has_noted_lines(&self, value: Value) -> bool {
        self.lineage.entries.contains_key(&value)
    }

    pub fn set_lines(&mut self, value: Value, lines: Lines) {
        if self.lineage.is_kept {
            self.lineage.entries.insert(value, Arc::new(lines));
        }
    }

    /// From now on `heir` stands for the lines of `other` too.
    #[inline]
    pub fn inherit_lines(&mut self, heir: Value, other: Value) {
        if !self.lineage.is_kept {
            return;
        }
        let mut lines = self.lines(heir);
        lines.add(&self.lines(other));
        if !lines.is_empty() {
            self.set_lines(heir, lines);
        }
    }
}
