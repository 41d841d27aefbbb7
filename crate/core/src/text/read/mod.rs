//! Reading: from whatever was pasted to a module. The stages, in order:
//!
//! 1. [`find`] peels off what surrounds each line, finds the dumps and listings, and sorts them by
//!    shader. It runs once, on the whole text, and parses nothing.
//! 2. [`parse`] reads one dump when it is asked for, by recursive descent. There is no syntax
//!    tree: instructions and blocks are made as their text goes by.
//! 3. [`resolve`] runs at the end of each function, and settles the blocks and values that were
//!    named before their definition, or have none.
//!
//! [`document`] leads through them. Beneath them lie [`state`], which `parse` fills and `resolve`
//! empties, and [`lexical`], which looks at one line. Imports only follow the arrows:
//!
//! ```text
//! document ─┬─> find ──────────────────────┬─> lexical
//!           └─> parse ─> resolve ─> state ─┘
//! ```
//!
//! A *fragment* is code that is plainly cut out of something. It gets a guess and a note where a
//! whole function gets an error.

mod document;
mod find;
mod lexical;
mod parse;
mod resolve;
mod state;

pub use document::{Document, read};
pub use find::{Dump, code_in};
pub use state::Parsed;
