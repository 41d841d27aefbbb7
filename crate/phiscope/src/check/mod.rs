//! Running a step: by itself, against the step before, and to make a failure smaller.

pub mod comparison;
pub mod inputs;
pub mod reproducer;
pub mod run;
pub mod run_words;
pub mod verdict;
