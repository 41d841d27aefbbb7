//! Running a step: by itself, against the step before, and to make a failure smaller.

mod chain;
pub mod comparison;
pub mod inputs;
pub mod pair_reducer;
pub mod reproducer;
pub mod run;
pub mod run_words;
mod spot;
pub mod verdict;
