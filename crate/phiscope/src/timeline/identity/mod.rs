//! Keys that name the same block or value in every step.
//!
//! Our passes never reuse an id, so ids would do. Mesa renumbers between the dumps of a log, so each
//! dump is lined up with the one before by its structure, and takes over the keys of what matches.

mod keys;
mod matching;
mod outline;

pub use keys::Keys;
pub use matching::common_subsequence;
pub use outline::{Outline, constant_hashes};
