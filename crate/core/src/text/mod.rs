//! The IR as text: Mesa's syntax in every version, and the short form. They mix freely.
//!
//! The reader and the printers know nothing of each other. What they must agree on is in
//! [`infer`] and [`words`].

mod infer;
mod print;
mod read;
mod words;

pub use print::{Line, Mark, Role, ShortForm, Text, literal, print_mesa, print_short};
pub use read::{Document, Dump, Parsed, code_in, read};
