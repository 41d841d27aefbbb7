//! The compiler behind phiscope. It does no I/O and knows nothing of the browser.
//!
//! Text is read into a [`ir::Module`]; a [`driver::Driver`] takes it through a
//! [`pipeline::Pipeline`] of [`passes`]; [`verify`] and [`check`] judge each step.

pub mod analysis;
pub mod check;
pub mod driver;
pub mod error;
pub mod event;
pub mod ir;
pub mod limits;
pub mod machine;
pub mod opcode;
pub mod passes;
pub mod pipeline;
pub mod reduce;
pub mod text;
pub mod verify;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/adding-a-pass.md")]
struct AddingAPass;
