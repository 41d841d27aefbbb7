//! Other languages allow any text as a name. The IR's names are unique, and must read back.

use crate::ir::BlockLabel;
use rustc_hash::FxHashMap;

/// The names given out in one scope, each with how often it was asked for.
#[derive(Default)]
pub struct Names(FxHashMap<String, u32>);

/// A generated name can be as long as its file, and is printed at every use.
const LONGEST: usize = 100;

impl Names {
    /// For a variable, a field, a type or a function. Clashes are numbered as Mesa does it.
    pub fn unique(&mut self, wanted: &str) -> String {
        self.numbered(plain(wanted), '#')
    }

    /// Also unlike the names of an outer scope.
    pub fn unique_beside(&mut self, wanted: &str, outer: &Self) -> String {
        loop {
            let name = self.unique(wanted);
            if !outer.contains(&name) {
                return name;
            }
        }
    }

    pub fn block_label(&mut self, wanted: &str) -> BlockLabel {
        // `block_1` and `b1` are one label.
        let wanted = BlockLabel::parse(&plain(wanted)).to_string();
        BlockLabel::parse(&self.numbered(wanted, '.'))
    }

    fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn numbered(&mut self, wanted: String, mark: char) -> String {
        let mut name = wanted.clone();
        while self.contains(&name) {
            let clashes = self.0.entry(wanted.clone()).or_default();
            *clashes += 1;
            name = format!("{wanted}{mark}{clashes}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

fn plain(text: &str) -> String {
    let kept = |c: char| if c.is_alphanumeric() || c == '.' { c } else { '_' };
    let name: String = text.trim_start_matches('.').chars().take(LONGEST).map(kept).collect();
    if name.is_empty() { "_".into() } else { name }
}
