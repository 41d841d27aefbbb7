//! What the page and the command share beyond the stable API. It may change in any release.

mod engine;
mod messages;
mod summary;

pub use engine::{Engine, of_steps, of_verdicts};
pub use messages::{Caption, Overview, Reply, Request, RunView, StepSummary, Update, Work};
pub use phiscope_core as core;

pub use crate::diff::DiffLine;
pub use crate::exercise::{Mark, Sheet};
pub use crate::inspect::Inspection;
pub use crate::narrate::{Sentence, counted, story};
pub use crate::run::run;
pub use crate::source::{Language, Source};
pub use crate::state::{Exercise, Overlay, State, Tab};
pub use crate::stats::stats;
pub use crate::steps::{Steps, function_index};

pub mod inputs {
    pub use crate::inputs::*;
}

pub mod link {
    pub use crate::link::*;
}

pub mod reproducer {
    pub use crate::reproducer::*;
}

pub mod scene {
    pub use crate::scene::*;
}

pub mod verdict {
    pub use crate::verdict::*;
}
