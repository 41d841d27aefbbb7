//! Running a step: by itself, against the step before, and to make a failure smaller.

pub mod inputs;
pub mod reproducer;
pub mod run;
pub mod verdict;
