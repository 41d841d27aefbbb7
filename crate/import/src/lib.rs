//! Other languages into the IR, as goto bodies. `docs/inputs.md` says what each construct becomes.

mod bril;
mod names;
mod spirv;

pub use bril::{bril_arguments, is_bril, is_bril_json, read_bril, read_bril_json};
pub use spirv::read_spirv;
