//! What the engine gives the page to show.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::exercise::{Form, Sheet};
use crate::language::Language;
use crate::panel::Panel;
use crate::scene::{Change, Code, Lights, Scene};
use crate::wording::lines_in_words;

/// `None` in the first five means that the last one sent still holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub overview: Option<Rc<Overview>>,
    #[serde(with = "crate::packed")]
    pub scenes: Option<Scenes>,
    #[serde(with = "crate::packed")]
    pub diff: Option<Rc<Vec<DiffLine>>>,
    pub run: Option<Rc<Result<RunView, Error>>>,
    #[serde(with = "crate::packed")]
    pub line_index: Option<Rc<LineIndex>>,
    pub step: usize,
    pub caption: Caption,
    #[serde(with = "crate::packed")]
    pub panel: Option<Rc<Panel>>,
    pub inspection: Option<Inspection>,
    /// What the user has to do before an overlay can show anything.
    pub hint: Option<String>,
    pub sheet: Option<Result<Sheet, Error>>,
    pub functions: Vec<String>,
    pub function: String,
    /// The exercises that can be set at this step.
    pub offers: Option<Vec<Form>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenes {
    pub main: Rc<Scene>,
    /// That of the step that it is compared with.
    pub compared: Option<Rc<Scene>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub language: Language,
    /// A figure has none, and nor has Bril or LLVM IR.
    pub has_lanes: bool,
    pub shaders: Vec<String>,
    /// The index of the one that the steps are of.
    pub shader: usize,
    pub steps: Vec<StepSummary>,
    pub notes: Vec<Error>,
    /// Mesa's and ours, in the source.
    pub errors: Vec<Error>,
    /// How many of each there are beyond those listed.
    pub more_notes: usize,
    pub more_errors: usize,
    pub embedded_source: Option<EmbeddedSource>,
}

/// The text that a binary was compiled from, and carries with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddedSource {
    pub file: String,
    #[serde(with = "crate::bytes")]
    pub text: Rc<[u8]>,
    /// If it is one that phiscope knows.
    pub language: Option<Language>,
}

/// Where the code of each source line is, at one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineIndex {
    pub functions: Vec<FunctionLines>,
    /// The lines that had code before the passes, in rising order.
    pub at_first: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionLines {
    pub name: String,
    /// In rising order.
    pub lines: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepSummary {
    pub title: String,
    pub origin: StepOrigin,
    pub phis: usize,
    /// A failure of this step could be made smaller.
    pub can_reduce: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepOrigin {
    /// The index of a log's dump. Any other input is dump 0.
    Dump(usize),
    /// The index of the pipeline's item, and the round of the `repeat` around it, counting from 1.
    Pass { item: usize, round: Option<usize> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// About the step as a whole, or about one of its decisions.
    pub sentence: Sentence,
    pub event: Option<usize>,
    /// `None` for a large step until someone steps into it.
    pub event_count: Option<usize>,
    pub dropped: usize,
    /// The passes that the step's pass needs before it, in order.
    pub prerequisites: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    pub lights: Lights,
    /// Of the source: those of the instruction, the phi or the loop that it is about.
    pub lines: Vec<u32>,
}

impl Sentence {
    /// `line 3` or `lines 3 and 7`, unless the text says so itself.
    pub fn place(&self) -> Option<String> {
        let words = lines_in_words(&self.lines)?;
        (!self.text.contains(&format!("({words})"))).then_some(words)
    }

    pub fn text_and_place(&self) -> String {
        match self.place() {
            Some(place) => format!("{} ({place})", self.text),
            None => self.text.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    pub depth: usize,
    pub code: Code,
    /// Of the source.
    pub lines: Vec<u32>,
}

/// What there is to say about a selected block, value or word.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub name: String,
    /// The step that this is about, if the selection is not in the one that was asked for.
    pub other_step: Option<usize>,
    /// The headers of the folded loops that hide it.
    pub hidden_by: Vec<String>,
    pub facts: Vec<String>,
    pub lights: Lights,
    /// The block to keep under the eye.
    pub block: Option<u32>,
    /// The definition's line first, then the uses'.
    pub source_lines: Vec<u32>,
    /// For a phi: what made it.
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub step: usize,
    /// `None` if the step has no sentence for it.
    pub event: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunView {
    /// The inputs as JSON, with what was seeded written out.
    pub inputs: String,
    pub buffers: Vec<Buffer>,
    pub outputs: Vec<Output>,
    pub printed: String,
    /// By a program that has no lanes.
    pub returned: String,
    pub effects: Vec<String>,
    /// Of what was made up, and has reached the results.
    pub notes: Vec<String>,
    pub stop: Option<String>,
    /// For each lane, the labels of the blocks that it went through.
    pub paths: Vec<String>,
    /// For the chosen lane.
    pub lights: Lights,
}

/// One of a shader's outputs, in the chosen lane; or a row of a figure's array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub components: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub index: u64,
    /// The first words.
    pub words: Vec<Word>,
    pub more_words: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub value: i32,
    pub is_written: bool,
}
