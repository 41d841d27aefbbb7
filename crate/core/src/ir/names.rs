//! Names that clash are told apart by a number, as Mesa does it: `x`, `x#1`, `x#2`.

use rustc_hash::FxHashMap;

/// The names of one scope, each with the last number that a clash with it has tried.
#[derive(Default)]
pub struct TakenNames(FxHashMap<String, u32>);

impl TakenNames {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// For a name that has to stay as it is.
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.into()).or_default();
    }

    /// Takes the first of `x`, `x#1`, `x#2` that is free.
    pub fn take(&mut self, wanted: &str) -> String {
        self.take_with_mark(wanted, '#')
    }

    /// The same, with another mark before the number.
    pub fn take_with_mark(&mut self, wanted: &str, mark: char) -> String {
        let mut name = wanted.to_owned();
        while self.contains(&name) {
            let number = self.0.entry(wanted.into()).or_default();
            *number += 1;
            name = format!("{wanted}{mark}{number}");
        }
        self.reserve(&name);
        name
    }
}

/// The `x` of `x#1`, or of older Mesa's `x@1`.
pub fn without_number(name: &str) -> &str {
    match name.rsplit_once(['#', '@']) {
        Some((stem, number)) if number.bytes().all(|byte| byte.is_ascii_digit()) => stem,
        _ => name,
    }
}
