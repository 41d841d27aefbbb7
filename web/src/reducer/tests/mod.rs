//! The reducer, with the test in the place of the browser and of the workers.

mod binaries;
mod editing;
mod page;
mod reducing;
mod scheduling;
mod stepping;
mod teaching;
