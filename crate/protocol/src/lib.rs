//! What crosses between phiscope's engine and its page, and all else that the page needs.
//!
//! The page holds a [`State`] and sends it in a [`Request`]. It draws the [`Reply`]. It knows no
//! IR, and learns of passes, overlays and exercises from the [`Catalogue`].

mod bytes;
mod catalogue;
mod error;
mod exercise;
pub mod files;
mod language;
pub mod lesson;
pub mod limits;
pub mod link;
pub mod listing;
mod messages;
pub mod opening;
mod packed;
pub mod panel;
pub mod pipeline;
pub mod report;
pub mod scene;
mod state;
mod update;
mod verdict;
pub mod wording;

pub use catalogue::{
    Catalogue, ExerciseInfo, OptionInfo, OverlayInfo, PassInfo, Preset, SettingInfo, SettingKind,
};
pub use error::Error;
pub use exercise::{Choice, Exercise, Field, Form, Mark, Sheet};
pub use language::{Language, Stage, holds_nir, refuse_all_but_text};
pub use messages::{Fault, PrintedStep, Reply, Request, Showing, Target, Work};
pub use state::{
    LessonPlace, Machine, Overlay, Program, Running, State, Syntax, Tab, VerdictKey, View,
};
pub use update::{
    Buffer, Caption, Decision, DiffLine, EmbeddedSource, FunctionLines, Inspection, LineIndex,
    Output, Overview, RunView, Scenes, Sentence, StepOrigin, StepSummary, Update, Word,
};
pub use verdict::{Chain, ChainLink, Spot, Verdict, VerdictKind};
