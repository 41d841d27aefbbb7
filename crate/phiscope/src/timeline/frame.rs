//! One function at one step, with the keys of its blocks and values.

use std::rc::Rc;

use phiscope_core::ir::{Block, Function, Module, Value};
use phiscope_core::text::ShortForm;

use super::identity::Keys;
use super::steps::{Steps, function_index};

pub struct Frame {
    pub module: Rc<Module>,
    pub index: usize,
    pub(crate) keys: Rc<Keys>,
}

impl Frame {
    pub fn new(steps: &Steps, step: usize, function: Option<&str>) -> Self {
        let module = steps.module(step);
        let index = function_index(&module, function);
        let keys = steps.keys(step, &module.functions[index].name);
        Self { module, index, keys }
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

    pub fn value_named(&self, name: &str) -> Option<Value> {
        let func = self.func();
        func.placed()
            .map(|(_, value)| value)
            .find(|&value| func[value].has_result() && func.value_name(value).to_string() == name)
    }
}
