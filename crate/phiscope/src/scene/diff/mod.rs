//! The text of a step, against that of another.

mod listing;
mod mesa;
mod modules;

use phiscope_core::ir::Function;
use phiscope_protocol::scene::{Change, Code, Token};
use phiscope_protocol::{DiffLine, Syntax, View};

use super::comparer::{Comparer, Numbers, has_marks, is_analysed};
use crate::frame::{Frame, common_subsequence};
use crate::timeline::Steps;
use listing::{Listing, short_listing};
use mesa::mesa_listing;
pub use modules::{Section, diff_of_modules};

pub fn diff(steps: &Steps, step: usize, view: &View) -> Vec<DiffLine> {
    let base = view.compared.unwrap_or(step.saturating_sub(1));
    let new = steps.frame(step, view.function.as_deref());
    let old = steps.frame(steps.nearest(Some(base)), Some(&new.func().name));
    diff_of_frames(&old, &new, view.syntax.unwrap_or_default())
}

/// Any syntax but Mesa's stands for the frames' own notation.
fn diff_of_frames(old: &Frame, new: &Frame, syntax: Syntax) -> Vec<DiffLine> {
    let mut lines = Vec::from_iter(note_on_marks(old.func(), new.func()));
    if syntax == Syntax::Mesa {
        let comparer = Comparer::new(old, new, Numbers::InTextOrder);
        lines.extend(merged(mesa_listing(old, &comparer), mesa_listing(new, &comparer)));
    } else {
        let comparer = Comparer::new(old, new, Numbers::Lasting);
        lines.extend(merged(short_listing(old, &comparer), short_listing(new, &comparer)));
    }
    lines
}

/// The lines that both have, as the new text has them, and between those the lines of each alone.
fn merged(old: Listing, new: Listing) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    let mut old_next = 0;
    let mut new_next = 0;
    for pair in common_subsequence(&old.fingerprints, &new.fingerprints) {
        lines.extend(marked(&old.lines[old_next..pair.old], Change::Removed));
        lines.extend(marked(&new.lines[new_next..pair.new], Change::Added));
        lines.push(new.lines[pair.new].clone());
        old_next = pair.old + 1;
        new_next = pair.new + 1;
    }
    lines.extend(marked(&old.lines[old_next..], Change::Removed));
    lines.extend(marked(&new.lines[new_next..], Change::Added));
    lines
}

fn marked(lines: &[DiffLine], change: Change) -> impl Iterator<Item = DiffLine> {
    lines.iter().map(move |line| DiffLine { change, ..line.clone() })
}

/// One line in place of a change to every line.
fn note_on_marks(old: &Function, new: &Function) -> Option<DiffLine> {
    if has_marks(old) == has_marks(new) && is_analysed(old) == is_analysed(new) {
        return None;
    }
    if !has_marks(new) {
        return Some(note(Change::Removed, "// Divergence marks were dropped.".into()));
    }
    if is_analysed(old) {
        return Some(note(Change::Removed, "// Divergence marks are out of date.".into()));
    }
    let marks: Vec<_> =
        new.placed().filter_map(|(_, value)| new.facts.is_divergent(value)).collect();
    let divergent = marks.iter().filter(|&&is_divergent| is_divergent).count();
    let uniform = marks.len() - divergent;
    let verb = if has_marks(old) { "renewed" } else { "added" };
    let text = format!("// Divergence marks were {verb}: {divergent} div and {uniform} con.");
    Some(note(Change::Added, text))
}

fn note(change: Change, text: String) -> DiffLine {
    DiffLine { change, depth: 0, code: Code::all(text, Token::Detail), lines: Vec::new() }
}
