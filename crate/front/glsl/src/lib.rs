//! GLSL.

pub mod built_ins;
mod recognise;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;

pub use recognise::is_glsl;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// With no `stage`, the source tells which it is.
pub fn read(_source: &[u8], _stage: Option<Stage>) -> Result<Translation, Diagnostic> {
    Err(Diagnostic::whole("GLSL is not read yet"))
}
