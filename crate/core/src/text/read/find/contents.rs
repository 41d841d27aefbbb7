//! What a dump holds, in a form that shows how much two dumps have in common.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Parts of the names of operations that passes add and remove at will.
pub const CHURNED: [&str; 6] = ["mov", "vec", "phi", "deref", "undefined", "_reg"];

#[derive(Default)]
pub struct Contents {
    /// The operations, constants, variables and loops, apart from what passes churn.
    pub operations: Bag,
    /// Instructions without the numbers of their values, which Mesa 25.2 changes on each print.
    pub shapes: Bag,
    pub lines: Bag,
}

impl Contents {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut contents = Self::default();
        for text in lines.filter_map(compared_part) {
            if let Some(truth) = truth_value(text) {
                contents.operations.insert(Feature::TruthValue(truth));
                contents.shapes.insert(Feature::TruthValue(truth));
            } else {
                contents.add_operation(text);
                contents.shapes.add(shape_of(text));
            }
            contents.lines.add(text);
        }
        contents
    }

    fn add_operation(&mut self, text: &str) {
        let mut words = text.trim_start_matches("intrinsic ").split([' ', ')']);
        match words.next().unwrap_or_default() {
            "decl_var" => self.operations.add(text),
            "load_const" => self.operations.add(words.next()),
            word if CHURNED.iter().any(|churned| word.contains(churned)) => {}
            word => self.operations.add(word),
        }
    }
}

/// An instruction without the name that it defines, a variable, or the start of a loop.
pub fn compared_part(line: &str) -> Option<&str> {
    if ["@", "intrinsic ", "decl_var ", "loop {"].iter().any(|start| line.starts_with(start)) {
        return Some(line);
    }
    line.split_once(" = ").map(|(_, right_side)| right_side)
}

fn truth_value(text: &str) -> Option<bool> {
    text.strip_prefix("load_const (")?.strip_suffix(')')?.parse().ok()
}

/// A hash that leaves out the numbers in `%7` and `ssa_7`.
fn shape_of(text: &str) -> u64 {
    let mut hash = 0;
    for piece in text.split(['%', '_']) {
        let unnumbered = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        hash = FxBuildHasher.hash_one((hash, unnumbered));
    }
    hash
}

/// A multiset: how often each feature occurs.
#[derive(Default)]
pub struct Bag(FxHashMap<Feature, u32>);

#[derive(PartialEq, Eq, Hash)]
enum Feature {
    /// Folding turns any comparison into one, so it is no sign of where a dump comes from.
    TruthValue(bool),
    Hashed(u64),
}

impl Bag {
    pub fn add(&mut self, feature: impl Hash) {
        self.insert(Feature::Hashed(FxBuildHasher.hash_one(feature)));
    }

    fn insert(&mut self, feature: Feature) {
        *self.0.entry(feature).or_default() += 1;
    }

    /// Dice's coefficient, in percent.
    pub fn likeness(&self, other: &Self) -> u32 {
        percent(2 * self.shared_with(other), self.total() + other.total())
    }

    /// The same, with each feature counted once.
    pub fn likeness_of_kinds(&self, other: &Self) -> u32 {
        let shared = self.0.keys().filter(|feature| other.0.contains_key(feature)).count();
        percent(2 * shared as u64, (self.0.len() + other.0.len()) as u64)
    }

    /// The percentage of its distinct features that the other has too, truth values aside.
    pub fn known_to(&self, other: &Self) -> u32 {
        let features = self.0.keys().filter(|feature| matches!(feature, Feature::Hashed(_)));
        let known = features.clone().filter(|feature| other.0.contains_key(feature));
        percent(known.count() as u64, features.count() as u64)
    }

    pub fn is_part_of(&self, other: &Self) -> bool {
        self.shared_with(other) == self.total()
    }

    fn total(&self) -> u64 {
        self.0.values().map(|&count| u64::from(count)).sum()
    }

    fn shared_with(&self, other: &Self) -> u64 {
        let mut shared = 0;
        for (feature, &count) in &self.0 {
            let other_count = other.0.get(feature).copied().unwrap_or(0);
            shared += u64::from(count.min(other_count));
        }
        shared
    }
}

fn percent(part: u64, whole: u64) -> u32 {
    (100 * part).checked_div(whole).unwrap_or(100) as u32
}
