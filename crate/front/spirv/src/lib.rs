//! SPIR-V binaries, for shaders and for OpenCL kernels.
//!
//! A struct, array or matrix value becomes a list of *leaves*: its scalars and vectors, in order.
//! Buffers are reached by byte offsets, all other variables by derefs. An instruction with no
//! translation here and no line in `formulas.txt` becomes an opaque one.

mod annotations;
mod binary;
mod composite;
mod control;
mod formula;
mod memory;
mod opaque;
mod pointer;
mod translator;
mod types;
mod variable;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;

/// The error is a cause. The loop over the instructions adds the place.
type Read<T = ()> = Result<T, String>;

/// What SPIR-V calls an `<id>`.
type Id = u32;

pub fn read(bytes: &[u8]) -> Result<Translation, Diagnostic> {
    let words = binary::words(bytes).map_err(Diagnostic::whole)?;
    let instructions = binary::instructions(&words).map_err(Diagnostic::whole)?;
    let annotations = annotations::Annotations::new(&instructions);
    let mut translator = translator::Translator::new(&annotations, words.len());
    for instruction in &instructions {
        translator.translate(instruction).map_err(|cause| {
            let (name, byte) = (instruction.grammar.opname, instruction.byte);
            Diagnostic::whole(format!("Op{name} at byte {byte:#x}: {cause}"))
        })?;
    }
    let module = translator.finish().map_err(Diagnostic::whole)?;
    Translation { module, ..Translation::default() }.checked()
}
