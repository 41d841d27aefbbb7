//! What crosses between the page and its worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{DiffLine, Inspection, Language, Offers, Sentence, Sheet, State};
use crate::lesson::Blocks;
use crate::scene::{Lights, Scene};
use crate::{Error, Verdict};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub state: State,
    /// Sent only when it has changed.
    pub source: Option<Vec<u8>>,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Show(Showing),
    /// One past the last step stands for the comparison of the two machines.
    Check(usize),
    /// The failure of this step, numbered as for `Check`.
    Reduce(usize),
    Print,
    /// Needs no state.
    CheckLesson(Rc<Vec<Blocks>>),
}

/// What the page wants shown besides the state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Showing {
    /// To the exercise.
    pub answer: Option<Vec<String>>,
    /// Words of the decision to show, for a lesson that does not know its number.
    pub sought: Option<String>,
    pub wants_offers: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// More is to come.
    Progress(String),
    /// More is to come.
    Smaller(Parcel),
    Shown(Box<Update>),
    Checked(usize, Verdict),
    Reduced(Parcel),
    Printed(String),
    LessonChecked(Vec<Error>),
    Failed(Error),
}

/// A state with its source, which a state alone is serialized without.
#[derive(Serialize, Deserialize)]
pub struct Parcel {
    state: Box<State>,
    source: Vec<u8>,
}

impl From<State> for Parcel {
    fn from(state: State) -> Self {
        Self { source: state.source.to_vec(), state: Box::new(state) }
    }
}

impl From<Parcel> for State {
    fn from(parcel: Parcel) -> Self {
        Self { source: parcel.source.into(), ..*parcel.state }
    }
}

/// `None` in the first four means that the last one sent still holds.
#[derive(Default, Serialize, Deserialize)]
pub struct Update {
    pub overview: Option<Rc<Overview>>,
    /// The step's, and that of the step that it is compared with.
    pub scenes: Option<(Rc<Scene>, Option<Rc<Scene>>)>,
    pub diff: Option<Rc<Vec<DiffLine>>>,
    pub run: Option<Rc<Result<RunView, Error>>>,
    pub step: usize,
    pub caption: Caption,
    pub inspection: Option<Inspection>,
    pub sheet: Option<Result<Sheet, Error>>,
    pub functions: Vec<String>,
    pub function: String,
    pub offers: Option<Offers>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub language: Language,
    pub shaders: Vec<String>,
    pub steps: Vec<StepSummary>,
    pub notes: Vec<Error>,
    /// Mesa's and ours, in the source.
    pub errors: Vec<Error>,
    /// How many of each there are beyond those listed.
    pub more_notes: usize,
    pub more_errors: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StepSummary {
    pub title: String,
    /// The index of a log's dump, or else of the pipeline's item.
    pub dump: Option<usize>,
    pub item: Option<usize>,
    pub round: Option<usize>,
    pub phis: usize,
    /// A failure of this step could be made smaller.
    pub can_reduce: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// About the step as a whole, or about one of its decisions.
    pub sentence: Sentence,
    pub event: Option<usize>,
    /// `None` for a large step until someone steps into it.
    pub event_count: Option<usize>,
    pub dropped: usize,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct RunView {
    /// The inputs as JSON, with what was seeded written out.
    pub inputs: String,
    pub buffers: Vec<Buffer>,
    pub printed: String,
    pub effects: Vec<String>,
    pub stop: Option<String>,
    /// For each lane, the labels of the blocks that it went through.
    pub paths: Vec<String>,
    /// For the chosen lane.
    pub lights: Lights,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub index: u64,
    /// The first words, each with whether the run wrote it.
    pub words: Vec<(i32, bool)>,
    pub more_words: usize,
}
