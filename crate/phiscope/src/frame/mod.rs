//! One function at one step, with keys that name the same block or value in every step.
//!
//! Our passes never reuse an id, so ids would do. Mesa renumbers between the dumps of a log, so each
//! dump is lined up with the one before by its structure, and takes over the keys of what matches.

mod keys;
mod matching;
mod outline;

use std::rc::Rc;

use phiscope_core::ir::{Block, Function, Module, Value};
use phiscope_core::text::ShortForm;

pub(crate) use keys::Keys;
pub(crate) use matching::common_subsequence;
pub(crate) use outline::{Outline, constant_hashes};

pub struct Frame {
    pub module: Rc<Module>,
    /// Of the function, in the module.
    pub index: usize,
    pub(crate) keys: Rc<Keys>,
}

impl Frame {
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

    pub fn value_named(&self, name: &str) -> Option<Value> {
        let func = self.func();
        let mut values = func.placed().map(|(_, value)| value);
        values.find(|&value| func[value].has_result() && func.value_name(value).to_string() == name)
    }
}
