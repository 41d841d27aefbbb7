//! What the readers of GLSL and SPIR-V share, so that a shader means the same in both.
//!
//! A struct, array or matrix value becomes a list of *leaves*: its scalars and vectors, in order.
//! Buffers are reached by byte offsets, all other variables by derefs. Operations, stages and
//! built-in variables go by SPIR-V's names for them.

pub mod atomics;
pub mod barriers;
pub mod bindings;
pub mod bytes;
pub mod determinants;
pub mod formula;
pub mod fragments;
pub mod image;
pub mod initializer;
pub mod layout;
pub mod matrices;
pub mod operation;
pub mod place;
pub mod slots;
pub mod source;
pub mod space;
pub mod subgroups;
pub mod texels;
pub mod textures;
pub mod types;
pub mod vectors;

use phiscope_core::ir::Value;
use smallvec::SmallVec;

/// The error is a cause. The reader adds the place.
pub type Read<T = ()> = Result<T, String>;

pub type Leaves = SmallVec<[Value; 1]>;
