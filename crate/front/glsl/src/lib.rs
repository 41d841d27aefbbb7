//! GLSL: desktop, Vulkan's and ES, Shadertoy's `mainImage`, and bare functions.
//!
//! `preprocess` makes tokens of the text, `parse` has glsl-lang make a tree of them, and `lower`
//! checks the tree's types while it writes structured IR. As in Mesa, each variable of the source
//! stays a variable, so `const_prop` and `vars_to_ssa` have their work before them.

mod block_layout;
mod built_ins;
mod lower;
mod parse;
mod preprocess;
mod recognise;
mod stage;
mod types;
mod words;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::limits;
use phiscope_core::text::code_in;

pub use recognise::is_glsl;
pub use stage::Stage;

/// With no `stage`, the source tells which it is.
pub fn read(source: &[u8], stage: Option<Stage>) -> Result<Translation, Diagnostic> {
    if source.len() > limits::GLSL_BYTES {
        let megabytes = limits::GLSL_BYTES >> 20;
        return Err(Diagnostic::whole(format!("a GLSL shader may have at most {megabytes} MB")));
    }
    let text = code_in(&String::from_utf8_lossy(source));
    let preprocessed = preprocess::preprocess(&text)?;
    let stage = stage::stage_of(&preprocessed.tokens, stage)?;
    let syntax = parse::parse(preprocessed.tokens)?;
    let mut translation = lower::lower(&syntax, preprocessed.version, stage)?;
    translation.notes.extend(preprocessed.notes);
    translation.checked()
}
