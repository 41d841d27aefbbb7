//! The pipeline language: `lower_goto_ifs, repeat(copy_prop, dce), lcssa(skip_invariants)`.

mod items;
mod parser;

pub use items::{GivenOption, Invocation, Item, Pipeline};
pub use parser::PipelineError;
