//! The text of a step, against that of another.

mod mesa;

use std::hash::BuildHasher;

use phiscope_core::ir::Function;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::identity::{Comparer, Numbers, common_subsequence};
use crate::scene::{Change, Code, Token};
use crate::state::State;
use crate::steps::Steps;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    pub depth: usize,
    pub code: Code,
}

pub fn diff(steps: &Steps, step: usize, state: &State) -> Vec<DiffLine> {
    let base = steps.nearest(state.compared.or(Some(step.saturating_sub(1))));
    let old = Frame::new(steps, base, state.function.as_deref());
    let new = Frame::new(steps, step, state.function.as_deref());
    let numbers = if state.mesa_syntax { Numbers::InTextOrder } else { Numbers::Lasting };
    let comparer = Comparer::new(&old, &new, numbers);
    let listing = if state.mesa_syntax { mesa::listing } else { short_listing };

    let mut lines = Vec::from_iter(note_on_marks(&comparer, new.func()));
    lines.extend(merged(listing(&old, &comparer), listing(&new, &comparer)));
    lines
}

#[derive(Default)]
struct Listing {
    lines: Vec<DiffLine>,
    /// For each line, what must be equal for it to count as unchanged.
    fingerprints: Vec<u64>,
}

impl Listing {
    fn push(&mut self, depth: usize, code: Code, fingerprint: u64) {
        self.lines.push(DiffLine { change: Change::Same, depth, code });
        self.fingerprints.push(fingerprint);
    }
}

fn short_listing(frame: &Frame, comparer: &Comparer) -> Listing {
    let mut listing = Listing::default();
    for line in frame.short_form().lines(true) {
        let code = Code::new(line.text, &frame.keys);
        // Two stores can read alike, and have no name to tell them apart.
        let identity = line.value.map(|value| comparer.identity(frame.keys.value(value)));
        let fingerprint = FxBuildHasher.hash_one((comparer.fingerprint(&code), identity));
        listing.push(line.depth, code, fingerprint);
    }
    listing
}

/// The lines that both have, as the new text has them, and between those the lines of each alone.
fn merged(old: Listing, new: Listing) -> Vec<DiffLine> {
    let mut common = common_subsequence(&old.fingerprints, &new.fingerprints);
    common.push((old.lines.len(), new.lines.len()));
    let mut old_lines = old.lines.into_iter().enumerate();
    let mut new_lines = new.lines.into_iter().enumerate();
    let mut lines = Vec::new();
    for (old_at, new_at) in common {
        for (at, line) in old_lines.by_ref() {
            if at == old_at {
                break;
            }
            lines.push(DiffLine { change: Change::Removed, ..line });
        }
        for (at, line) in new_lines.by_ref() {
            if at == new_at {
                lines.push(line);
                break;
            }
            lines.push(DiffLine { change: Change::Added, ..line });
        }
    }
    lines
}

/// One line in place of a change to every line.
fn note_on_marks(comparer: &Comparer, new: &Function) -> Option<DiffLine> {
    let note = |change, text| DiffLine { change, depth: 0, code: Code::all(text, Token::Detail) };
    let count =
        |mark| new.placed().filter(|&(_, value)| new[value].divergent == Some(mark)).count();
    match comparer.has_marks {
        [false, true] => Some(note(
            Change::Added,
            format!(
                "// Divergence marks were added: {} div and {} con.",
                count(true),
                count(false)
            ),
        )),
        [true, false] => Some(note(Change::Removed, "// Divergence marks were dropped.".into())),
        _ => None,
    }
}
