//! The worker's whole job: it owns the modules, and answers each request of the page.

mod answer;
mod catalogue;
mod find;
mod inspect;
mod lesson;
mod memo;
mod run_view;
mod screen;
mod selection;
mod summary;

pub use answer::Engine;
pub use catalogue::catalogue;

pub use crate::timeline::{FrontEnds, Linked};
pub use phiscope_core::front::Translation;
