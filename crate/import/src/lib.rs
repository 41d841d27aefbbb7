//! Other languages into the IR, as goto bodies.

use phiscope_core::error::Diagnostic;
use phiscope_core::text::Parsed;

pub fn read_bril(_text: &str) -> Result<Parsed, Diagnostic> {
    Err(Diagnostic::whole("Bril cannot be read"))
}

pub fn read_bril_json(_text: &str) -> Result<Parsed, Diagnostic> {
    Err(Diagnostic::whole("Bril cannot be read"))
}

pub fn read_spirv(_bytes: &[u8]) -> Result<Parsed, Diagnostic> {
    Err(Diagnostic::whole("SPIR-V cannot be read"))
}

/// What the `# ARGS:` comment of a Bril program gives its `main`.
pub fn bril_arguments(_text: &str) -> Vec<String> {
    Vec::new()
}
