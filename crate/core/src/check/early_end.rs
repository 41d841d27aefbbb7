//! The words for a run that does not finish.

use std::fmt;

use crate::ir::Module;
use crate::machine::{Site, Stop};
use crate::text::ShortForm;

/// A run's [`Stop`], apart from its module. Its text completes "the program ...".
#[derive(Clone, Debug, PartialEq)]
pub struct EarlyEnd {
    pub stop: Stop,
    words: String,
}

impl EarlyEnd {
    pub(super) fn new(module: &Module, stop: &Stop) -> Self {
        Self { stop: stop.clone(), words: describe_stop(module, stop) }
    }
}

impl fmt::Display for EarlyEnd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words)
    }
}

/// Completes "the program ...".
pub fn describe_stop(module: &Module, stop: &Stop) -> String {
    match stop {
        Stop::OutOfFuel => "runs out of fuel".into(),
        Stop::OutOfMemory => "runs out of memory".into(),
        Stop::OutOfStack => "runs out of stack".into(),
        Stop::Undefined(site) => {
            let instruction = instruction_at(module, *site);
            format!("branches on, or stores through, an undefined value at `{instruction}`")
        }
        Stop::Error(site, message) => {
            format!("fails at `{}`: {message}", instruction_at(module, *site))
        }
    }
}

fn instruction_at(module: &Module, site: Site) -> String {
    ShortForm::new(module, &module.functions[site.function]).instruction(site.value).string
}
