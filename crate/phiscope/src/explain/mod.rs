//! What there is to say about a pass: its sentences, its overlay and its exercise.

mod exercise;
mod narrate;
mod overlays;

pub(crate) use exercise::{exercises, offers, sheet};
pub(crate) use narrate::listed;
pub use narrate::{Ghost, Story, story};
pub(crate) use overlays::{DOMINATORS, Tags, overlay_of_pass, overlays, why_empty};
