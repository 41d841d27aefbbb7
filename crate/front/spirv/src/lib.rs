//! SPIR-V binaries, for shaders and for OpenCL kernels.
//!
//! `binary` splits the file into instructions, `annotations` gathers their names and decorations,
//! `survey` settles what depends on the whole module, and `translate` goes through them once.
//!
//! A struct, array or matrix value becomes a list of *leaves*: its scalars and vectors, in order.
//! Buffers are reached by byte offsets, all other variables by derefs. An instruction with no
//! translation and no `formula` becomes an opaque one.

mod annotations;
mod binary;
mod bindings;
mod bytes;
mod determinants;
mod formula;
mod image;
mod layout;
mod matrices;
mod meaning;
mod operation;
mod place;
mod slots;
mod space;
mod survey;
mod translate;
mod types;
mod vectors;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::ir::Value;
use smallvec::SmallVec;

/// The error is a cause. The loop over the instructions adds the place.
type Read<T = ()> = Result<T, String>;

/// What SPIR-V calls an `<id>`.
type Id = u32;

type Leaves = SmallVec<[Value; 1]>;

pub fn read(bytes: &[u8]) -> Result<Translation, Diagnostic> {
    read_module(bytes).map_err(Diagnostic::whole)?.checked()
}

fn read_module(bytes: &[u8]) -> Read<Translation> {
    let words = binary::words(bytes)?;
    let instructions = binary::instructions(&words)?;
    translate::module(&instructions, words.len())
}
