//! What the page and the command share beyond the stable API. It may change in any release.

mod engine;
mod memo;
mod messages;
mod run_view;
mod summary;

pub use engine::Engine;
pub use memo::{of_steps, of_verdicts};
pub use messages::{
    Buffer, Caption, Overview, Reply, Request, RunView, Showing, StepSummary, Update, Work,
};
pub use phiscope_core as core;

pub use crate::diff::DiffLine;
pub use crate::exercise::{Mark, Offers, Sheet};
pub use crate::inspect::Inspection;
pub use crate::narrate::{Sentence, counted, story};
pub use crate::run::stream;
pub use crate::source::{Language, Source};
pub use crate::state::{Exercise, Overlay, RunOn, State, Tab};
pub use crate::stats::stats;
pub use crate::steps::{Steps, function_index, left_out};

pub mod inputs {
    pub use crate::inputs::*;
}

pub mod lesson {
    pub use crate::lesson::*;
}

pub mod link {
    pub use crate::link::*;
}

pub mod listing {
    pub use crate::listing::*;
}

pub mod opening {
    pub use crate::opening::*;
}

pub mod report {
    pub use crate::report::*;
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
