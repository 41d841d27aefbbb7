//! SPIR-V binaries, for shaders and for OpenCL kernels.
//!
//! `binary` splits the file into instructions, `debug` gives them their source lines, `annotations`
//! gathers their names and decorations, `survey` settles what depends on the whole module, and
//! `translate` goes through them once.
//!
//! Types, addresses and formulas are those of [`phiscope_front_shader`]. An instruction with no
//! translation and no formula becomes an opaque one.

mod annotations;
mod binary;
mod debug;
mod instruction_sets;
mod meaning;
mod survey;
mod translate;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_front_shader::{Leaves, Read};

/// What SPIR-V calls an `<id>`.
type Id = u32;

pub fn read(bytes: &[u8]) -> Result<Translation, Diagnostic> {
    read_module(bytes).map_err(Diagnostic::whole)?.checked()
}

fn read_module(bytes: &[u8]) -> Read<Translation> {
    let words = binary::words(bytes)?;
    let mut instructions = binary::instructions(&words)?;
    let embedded_source = debug::assign_lines(&mut instructions, binary::generator(&words));
    let translation = translate::module(&instructions, words.len())?;
    Ok(Translation { embedded_source, ..translation })
}
