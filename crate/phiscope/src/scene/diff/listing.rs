//! The lines of one step's text, ready to be compared.

use std::hash::BuildHasher;

use phiscope_protocol::DiffLine;
use phiscope_protocol::scene::{Change, Code};
use rustc_hash::FxBuildHasher;

use crate::frame::Frame;
use crate::scene::code::code_of;
use crate::scene::comparer::Comparer;

#[derive(Default)]
pub struct Listing {
    pub lines: Vec<DiffLine>,
    /// For each line, what must be equal for it to count as unchanged.
    pub fingerprints: Vec<u64>,
}

impl Listing {
    pub fn push(&mut self, depth: usize, code: Code, fingerprint: u64) {
        self.lines.push(DiffLine { change: Change::Same, depth, code });
        self.fingerprints.push(fingerprint);
    }
}

pub fn short_listing(frame: &Frame, comparer: &Comparer) -> Listing {
    let mut listing = Listing::default();
    for line in frame.short_form().lines(true) {
        let code = code_of(line.text, &frame.keys);
        // Two stores can read alike, and have no name to tell them apart.
        let identity = line.value.map(|value| comparer.identity(frame.keys.value(value)));
        let fingerprint = FxBuildHasher.hash_one((comparer.fingerprint(&code), identity));
        listing.push(line.depth, code, fingerprint);
    }
    listing
}
