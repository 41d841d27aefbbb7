//! What can be told from one line, with no knowledge of those around it.
//!
//! A [`Cursor`] takes a line token by token, and a [`Literal`] is the one token with parts.
//! [`shape`] and [`prose`] judge a line without parsing it.

mod columns;
mod cursor;
mod literal;
mod mistake;
pub mod prose;
pub mod shape;

pub use columns::Columns;
pub use cursor::{Cursor, ELLIPSES, is_word_char, length_of, starts_with_digit};
pub use literal::Literal;
pub use mistake::{Mistake, Read};
