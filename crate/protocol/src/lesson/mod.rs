//! The pages of a lesson, and the mistakes in them. `docs/teaching.md` describes the format.

mod fences;
mod names;
mod pages;
mod settings;

pub use fences::{OtherBlock, misspelt_fence};
pub use names::SettingName;
pub use pages::{Blocks, Fenced, Page, read};
