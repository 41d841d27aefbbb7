//! The IR as text: Mesa's syntax in every version, and the short form. They mix freely.

mod infer;
mod print;
mod read;

pub use print::{Line, Mark, Role, ShortForm, Text, literal, print_mesa, print_short};
pub use read::{Document, Dump, Parsed, code_in, holds_nir, read};
