//! Gives each phi the source lines of the assignments that it merges. Those are gone after the pass,
//! and one such as `a = b` leaves nothing else behind.
//!
//! ```text
//! 1  s = 0
//! 2  while (c) {      the phi for s stands for lines 1, 3 and 4
//! 3      s = s + a
//! 4      s = s * b
//! 5  }
//! ```
//!
//! It listens to the renaming. Here a *definition* is a store or a phi, and not the value stored.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Place;
use crate::ir::{Function, Lines, Value};

/// The definitions that are looked at for one phi.
const MOST_DEFINITIONS: usize = 1024;

#[derive(Default)]
pub struct Assignments {
    /// The definition on top of each variable's stack.
    tops: FxHashMap<Place, Value>,
    /// The one that was on top when a definition was pushed.
    below: FxHashMap<Value, Value>,
    /// Of each phi.
    sources: FxHashMap<Value, Vec<Value>>,
}

impl Assignments {
    pub fn push(&mut self, place: Place, definition: Value) {
        if let Some(older) = self.tops.insert(place, definition) {
            self.below.insert(definition, older);
        }
    }

    pub fn pop(&mut self, place: Place) {
        if let Some(top) = self.tops.remove(&place)
            && let Some(&older) = self.below.get(&top)
        {
            self.tops.insert(place, older);
        }
    }

    pub fn fill(&mut self, place: Place, phi: Value) {
        self.sources.entry(phi).or_default().extend(self.tops.get(&place));
    }

    pub fn finish(self, func: &mut Function) {
        for &phi in self.sources.keys() {
            func.set_lines(phi, self.lines_of(func, phi));
        }
    }

    /// Searches back from the phi, as far as the definition from before its `if` or its loop. That
    /// one counts only if some path brings its value to the phi.
    fn lines_of(&self, func: &Function, phi: Value) -> Lines {
        let before = self.below.get(&phi).copied();
        let mut lines = Lines::default();
        let mut visited = FxHashSet::default();
        let mut worklist = vec![(phi, true)];
        while let Some((definition, reaches)) = worklist.pop() {
            if visited.len() == MOST_DEFINITIONS || !visited.insert((definition, reaches)) {
                continue;
            }
            let is_before = Some(definition) == before;
            match self.sources.get(&definition) {
                Some(_) if is_before => {}
                Some(sources) => worklist.extend(sources.iter().map(|&source| (source, reaches))),
                None if is_before && !reaches => {}
                None if is_before => lines.add(&func.lines(definition)),
                None => {
                    lines.add(&func.lines(definition));
                    worklist.extend(self.below.get(&definition).map(|&older| (older, false)));
                }
            }
        }
        lines
    }
}
