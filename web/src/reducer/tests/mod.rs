//! The reducer, with the test in the place of the browser and of the workers.

mod binaries;
mod comparing;
mod editing;
mod overtaking;
mod page;
mod pass_menu;
mod pointing;
mod reducing;
mod scheduling;
mod sharing;
mod stepping;
mod teaching;
