//! Other languages allow any text as a name. The IR's names are unique, and must read back.

use crate::ir::{BlockLabel, TakenNames};

/// The names given out in one scope.
#[derive(Default)]
pub struct Names(TakenNames);

/// A generated name can be as long as its file, and is printed at every use.
const LONGEST: usize = 100;

impl Names {
    /// For a variable, a field, a type or a function. Clashes are numbered as Mesa does it.
    pub fn unique(&mut self, wanted: &str) -> String {
        self.0.take(&plain(wanted))
    }

    /// Also unlike the names of an outer scope.
    pub fn unique_beside(&mut self, wanted: &str, outer: &Self) -> String {
        loop {
            let name = self.unique(wanted);
            if !outer.0.contains(&name) {
                return name;
            }
        }
    }

    pub fn block_label(&mut self, wanted: &str) -> BlockLabel {
        // `block_1` and `b1` are one label.
        let wanted = BlockLabel::parse(&plain(wanted)).to_string();
        BlockLabel::parse(&self.0.take_with_mark(&wanted, '.'))
    }
}

fn plain(text: &str) -> String {
    let kept = |c: char| if c.is_alphanumeric() || c == '.' { c } else { '_' };
    let name: String = text.trim_start_matches('.').chars().take(LONGEST).map(kept).collect();
    if name.is_empty() { "_".into() } else { name }
}
