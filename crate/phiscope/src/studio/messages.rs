//! What crosses between the page and its worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{DiffLine, Inspection, Language, Sentence, Sheet, State};
use crate::scene::{Lights, Scene};
use crate::{Error, Verdict};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The source is sent only when it has changed. `answer` is to the exercise.
    Show {
        state: Box<State>,
        source: Option<Vec<u8>>,
        answer: Option<Vec<String>>,
    },
    /// One past the last step stands for the comparison of the two machines.
    Check(usize),
    Reduce,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// More is to come.
    Progress(String),
    /// More is to come. The source, and the pipeline.
    Smaller(String, String),
    Shown(Box<Update>),
    /// The revision of the overview that it belongs to, and the step.
    Checked(u32, usize, Verdict),
    Reduced {
        source: Vec<u8>,
        state: Box<State>,
    },
    Failed(Error),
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
    pub variables: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// It changes whenever the verdicts may.
    pub revision: u32,
    pub language: Language,
    pub shaders: Vec<String>,
    pub steps: Vec<StepSummary>,
    pub notes: Vec<Error>,
    /// Mesa's and ours, in the source.
    pub errors: Vec<Error>,
    /// A SPIR-V module as text, for the editor.
    pub listing: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StepSummary {
    pub title: String,
    /// The index of a log's dump, or else of the pipeline's item.
    pub dump: Option<usize>,
    pub item: Option<usize>,
    pub round: Option<usize>,
    pub changed: bool,
    pub remark: Option<String>,
    pub phis: usize,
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
    pub buffers: Vec<(u64, Vec<(i32, bool)>)>,
    pub printed: String,
    pub effects: Vec<String>,
    pub stop: Option<String>,
    /// For each lane, the labels of the blocks that it went through.
    pub paths: Vec<String>,
    /// For the chosen lane.
    pub lights: Lights,
}
