//! One function at one step, with keys that name the same block or value in every step.
//!
//! Our passes never reuse an id, so ids would do. Mesa renumbers between the dumps of a log, so each
//! dump is lined up with the one before by its structure, and takes over the keys of what matches.

mod keys;
mod lines;
mod matching;
mod outline;

use std::rc::Rc;

use phiscope_core::ir::{Block, Function, Module, Value};
use phiscope_core::text::ShortForm;

pub(crate) use keys::Keys;
pub(crate) use lines::{BlockLines, lines_by_function, lines_of_end, lines_of_row};
pub(crate) use matching::common_subsequence;
pub(crate) use outline::{Outline, constant_hashes};

/// The indices of a function in two modules, of which one may lack it.
#[derive(Clone, Copy)]
pub struct Counterparts {
    pub before: Option<usize>,
    pub after: Option<usize>,
}

/// Every function of either module. They go by their names, but an entry goes with the entry.
/// In C any function may stand in as the entry, so there a namesake comes first.
pub fn counterparts(before: &Module, after: &Module) -> Vec<Counterparts> {
    let mut all = Vec::new();
    let mut is_taken = vec![false; before.functions.len()];
    let has_namesake = |module: &Module, other: &Module| {
        other.function_named(&module.functions[module.entry()].name).is_some()
    };
    let goes_by_names =
        after.is_c() && (has_namesake(before, after) || has_namesake(after, before));
    for (index, func) in after.functions.iter().enumerate() {
        let namesake = before.function_named(&func.name);
        let old = if goes_by_names {
            namesake
        } else if index == after.entry() {
            Some(before.entry())
        } else {
            namesake.filter(|&old| old != before.entry())
        };
        if let Some(old) = old {
            is_taken[old] = true;
        }
        all.push(Counterparts { before: old, after: Some(index) });
    }
    for old in (0..is_taken.len()).filter(|&old| !is_taken[old]) {
        all.push(Counterparts { before: Some(old), after: None });
    }
    all
}

#[derive(Clone)]
pub struct Frame {
    pub module: Rc<Module>,
    /// Of the function, in the module.
    pub index: usize,
    pub(crate) keys: Rc<Keys>,
}

impl Frame {
    /// A function of a module that no other came before.
    pub fn first(module: Rc<Module>, index: usize) -> Self {
        Self { module, index, keys: Rc::default() }
    }

    /// A function of another module, with this one's keys for what the two share.
    pub fn followed_by(&self, module: Rc<Module>, index: usize) -> Self {
        let old = Outline::new(&self.module, self.func());
        let new = Outline::new(&module, &module.functions[index]);
        Self { keys: Rc::new(self.keys.inherit(&old, &new)), module, index }
    }

    pub fn func(&self) -> &Function {
        &self.module.functions[self.index]
    }

    pub fn short_form(&self) -> ShortForm<'_> {
        ShortForm::new(&self.module, self.func())
    }

    pub fn block_named(&self, label: &str) -> Option<Block> {
        let func = self.func();
        func.layout.iter().copied().find(|&block| func[block].label.to_string() == label)
    }

    /// `%i.2` names a value in any notation, and `i₂` where it is shown so.
    pub fn value_named(&self, name: &str) -> Option<Value> {
        let func = self.func();
        let mut values =
            func.placed().map(|(_, value)| value).filter(|&value| func[value].has_result());
        if name.starts_with('%') {
            return values.find(|&value| func.value_name(value).to_string() == name);
        }
        let form = self.short_form();
        values.find(|&value| !form.is_hidden(value) && form.name(value) == name)
    }
}
