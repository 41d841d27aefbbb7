//! The lines of one step's text, ready to be compared.

use std::hash::BuildHasher;

use phiscope_core::text::{Line, Role};
use phiscope_protocol::DiffLine;
use phiscope_protocol::scene::{Change, Code};
use rustc_hash::FxBuildHasher;

use crate::frame::{BlockLines, Frame, lines_of_row};
use crate::scene::code::{code_of, lines_of_last_row, shown_values};
use crate::scene::comparer::Comparer;

#[derive(Default)]
pub struct Listing {
    pub lines: Vec<DiffLine>,
    /// For each line, what must be equal for it to count as unchanged.
    pub fingerprints: Vec<u64>,
}

impl Listing {
    pub fn push(&mut self, depth: usize, code: Code, lines: Vec<u32>, fingerprint: u64) {
        self.lines.push(DiffLine { change: Change::Same, depth, code, lines });
        self.fingerprints.push(fingerprint);
    }
}

pub fn short_listing(frame: &Frame, comparer: &Comparer) -> Listing {
    let mut listing = Listing::default();
    let form = frame.short_form();
    let block_lines = BlockLines::new(frame.func());
    for line in form.lines(true) {
        let lines = match (line.value, line.block) {
            (Some(value), _) => lines_of_row(frame.func(), &shown_values(frame, &form, value)),
            (None, Some(block)) if is_label(&line) => Vec::from_iter(block_lines.of_label(block)),
            (None, Some(block)) => lines_of_last_row(frame, &form, block),
            (None, None) => Vec::new(),
        };
        let code = code_of(line.text, &frame.keys);
        // Two stores can read alike, and have no name to tell them apart.
        let identity = line.value.map(|value| comparer.identity(frame.keys.value(value)));
        let fingerprint = FxBuildHasher.hash_one((comparer.fingerprint(&code), identity));
        listing.push(line.depth, code, lines, fingerprint);
    }
    listing
}

fn is_label(line: &Line) -> bool {
    line.text.marks.first().is_some_and(|mark| matches!(mark.role, Role::Block(_)))
}
