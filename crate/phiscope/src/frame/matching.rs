//! Pairs the items of one dump with those of the next.
//!
//! The surest pairs are made first, by the deep hash. They cut both texts into gaps, and a weaker
//! hash is trusted only within a gap. So of ten `fadd`s, the one that went is the one left over.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::outline::{Constant, Entry, Item, Outline};

/// For each item of the new dump that was there before, what it was.
pub(super) fn old_items(old: &Outline, new: &Outline) -> FxHashMap<Item, Item> {
    let mut matching = Matching {
        old,
        new,
        old_items: FxHashMap::default(),
        taken: FxHashSet::default(),
        anchors: vec![Pair { old: old.entries.len(), new: new.entries.len() }],
    };
    // The code for x, y and z looks alike nearby, and only its whole history tells which is which.
    let untouched = whole_hashes_in_both(old, new);
    matching.pair_within_gaps(|entry| {
        if untouched.contains(&entry.whole) { entry.whole } else { entry.deep }
    });
    matching.pair_within_gaps(|entry| entry.deep);
    matching.pair_moved_instructions();
    matching.pair_within_gaps(|entry| entry.shallow);
    matching.pair_within_gaps(|entry| entry.operation);
    matching.pair_within_gaps(|entry| entry.operands);
    matching.pair_constants();
    matching.old_items
}

struct Matching<'a> {
    old: &'a Outline,
    new: &'a Outline,
    old_items: FxHashMap<Item, Item>,
    /// The old items that have been paired.
    taken: FxHashSet<Item>,
    /// The indices of the pairs that are in the same order in both texts, and then of the ends.
    anchors: Vec<Pair>,
}

/// An index into the old list, and one into the new.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub old: usize,
    pub new: usize,
}

impl Matching<'_> {
    fn pair(&mut self, old: Item, new: Item) {
        self.old_items.insert(new, old);
        self.taken.insert(old);
    }

    fn pair_within_gaps(&mut self, hash: impl Fn(&Entry) -> u64) {
        let mut old_start = 0;
        let mut new_start = 0;
        for anchor in self.anchors.clone() {
            if old_start < anchor.old && new_start < anchor.new {
                self.pair_within(old_start..anchor.old, new_start..anchor.new, &hash);
            }
            old_start = anchor.old + 1;
            new_start = anchor.new + 1;
        }
        self.anchors.sort();
    }

    fn pair_within(
        &mut self,
        old_gap: Range<usize>,
        new_gap: Range<usize>,
        hash: impl Fn(&Entry) -> u64,
    ) {
        let old = &self.old.entries;
        let new = &self.new.entries;
        let old_free: Vec<_> = old_gap.filter(|&at| !self.taken.contains(&old[at].item)).collect();
        let new_free: Vec<_> =
            new_gap.filter(|&at| !self.old_items.contains_key(&new[at].item)).collect();
        let old_hashes: Vec<_> = old_free.iter().map(|&at| hash(&old[at])).collect();
        let new_hashes: Vec<_> = new_free.iter().map(|&at| hash(&new[at])).collect();
        for pair in common_subsequence(&old_hashes, &new_hashes) {
            let anchor = Pair { old: old_free[pair.old], new: new_free[pair.new] };
            self.pair(old[anchor.old].item, new[anchor.new].item);
            self.anchors.push(anchor);
        }
    }

    /// An instruction has moved if it is left over on both sides, and nothing else is like it.
    fn pair_moved_instructions(&mut self) {
        let old = unique_instructions(&self.old.entries);
        for (hash, new_item) in unique_instructions(&self.new.entries) {
            if let Some(&old_item) = old.get(&hash)
                && !self.taken.contains(&old_item)
                && !self.old_items.contains_key(&new_item)
            {
                self.pair(old_item, new_item);
            }
        }
    }

    /// Equal constants of one block are paired in order.
    fn pair_constants(&mut self) {
        let mut waiting: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        for &Constant { value, block, hash } in &self.old.constants {
            waiting.entry((Item::Block(block), hash)).or_default().push_back(value);
        }
        for &Constant { value, block, hash } in &self.new.constants {
            if let Some(&old_block) = self.old_items.get(&Item::Block(block))
                && let Some(equals) = waiting.get_mut(&(old_block, hash))
                && let Some(old_item) = equals.pop_front()
            {
                self.pair(Item::Value(old_item), Item::Value(value));
            }
        }
    }
}

fn whole_hashes_in_both(old: &Outline, new: &Outline) -> FxHashSet<u64> {
    let in_old: FxHashSet<_> = old.entries.iter().map(|entry| entry.whole).collect();
    new.entries.iter().map(|entry| entry.whole).filter(|hash| in_old.contains(hash)).collect()
}

/// By deep hash, the instructions that share it with no other.
fn unique_instructions(entries: &[Entry]) -> FxHashMap<u64, Item> {
    let mut unique = FxHashMap::default();
    let mut repeated = FxHashSet::default();
    for entry in entries {
        if matches!(entry.item, Item::Block(_)) {
            continue;
        }
        let earlier = unique.insert(entry.deep, entry.item);
        if earlier.is_some() {
            repeated.insert(entry.deep);
        }
    }
    unique.retain(|hash, _| !repeated.contains(hash));
    unique
}

/// The index pairs of a longest common subsequence.
pub fn common_subsequence(old: &[u64], new: &[u64]) -> Vec<Pair> {
    // The search costs the square of the differences, and most lines that differ are on one side only.
    let old_shared = indices_also_in(old, new);
    let new_shared = indices_also_in(new, old);
    let old: Vec<_> = old_shared.iter().map(|&at| old[at]).collect();
    let new: Vec<_> = new_shared.iter().map(|&at| new[at]).collect();
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for along in 0..len {
                let old = old_shared[old_index + along];
                let new = new_shared[new_index + along];
                pairs.push(Pair { old, new });
            }
        }
    }
    pairs
}

fn indices_also_in(side: &[u64], other: &[u64]) -> Vec<usize> {
    let other: FxHashSet<_> = other.iter().collect();
    (0..side.len()).filter(|&at| other.contains(&side[at])).collect()
}
