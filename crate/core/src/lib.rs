//! The compiler behind phiscope. It does no I/O, and knows nothing of the browser, of other
//! source languages, or of the words for its decisions.
//!
//! [`text`] or a [`front`] end gives an [`ir::Module`]; a [`driver::Driver`] takes it through a
//! [`pipeline::Pipeline`] of [`passes`]; [`verify`] and [`check`] judge each step.

pub mod analysis;
mod brackets;
pub mod check;
pub mod driver;
pub mod edit;
pub mod error;
pub mod front;
pub mod ir;
pub mod limits;
pub mod machine;
pub mod opcode;
pub mod pass;
pub mod passes;
pub mod pipeline;
pub mod presets;
pub mod recorder;
pub mod reduce;
pub mod scalar;
mod spelling;
pub mod text;
pub mod verify;
