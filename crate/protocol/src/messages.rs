//! What the page asks of the engine, and what it gets back.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::language::Language;
use crate::lesson::Blocks;
use crate::state::{Program, Running, State, View};
use crate::update::Update;
use crate::verdict::Verdict;

/// Some work, and the state to do it in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub work: Work,
    source: SentSource,
    language: Option<Language>,
    pipeline: String,
    shader: usize,
    dump: Option<usize>,
    running: Running,
    view: View,
}

/// A source may have many megabytes, so it is sent only when it has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum SentSource {
    Unchanged,
    New(#[serde(with = "crate::bytes")] Rc<[u8]>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Show(Showing),
    Check(Target),
    /// Makes the target's failure smaller.
    Reduce(Target),
    /// The whole module at the view's step, in the view's syntax.
    Print,
    /// The same as GLSL.
    PrintGlsl,
    /// The input in the short form, under a comment for each of the reader's notes.
    PrintInput,
    /// Needs no state.
    CheckLesson(Rc<Vec<Blocks>>),
    /// Needs no state.
    Catalogue,
}

/// What a verdict is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    /// A step, against the one before.
    Step(usize),
    /// The last step on the wave machine, against the same on the lane machine.
    Machines,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// More is to come.
    Progress(String),
    /// More is to come.
    Smaller(Box<State>),
    Shown(Box<Update>),
    Checked(Target, Verdict),
    Reduced(Box<State>),
    Printed(PrintedStep),
    PrintedInput(String),
    LessonChecked(Vec<Error>),
    Catalogue(Rc<Catalogue>),
    Failed(Fault, Error),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintedStep {
    pub step: usize,
    pub title: String,
    /// The one that the view shows. The text has them all.
    pub function: String,
    pub text: String,
    /// Of a file that holds the text.
    pub extension: String,
}

/// Where a failure lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// With its language if that is GLSL or WGSL, which even a broken text shows beyond doubt.
    Source(Option<Language>),
    Pipeline,
    /// The program is sound, but the work cannot be done on it.
    Work,
}

impl Request {
    /// `last_source` is that of the last request to the same engine, if there was one.
    pub fn new(state: &State, work: Work, last_source: Option<&Rc<[u8]>>) -> Self {
        let State { program, running, view } = state.clone();
        let Program { source, language, pipeline, shader, dump } = program;
        let source = match last_source {
            Some(last) if *last == source => SentSource::Unchanged,
            _ => SentSource::New(source),
        };
        Self { work, source, language, pipeline, shader, dump, running, view }
    }

    pub fn state(&self, last_source: &Rc<[u8]>) -> State {
        let source = match &self.source {
            SentSource::Unchanged => last_source,
            SentSource::New(source) => source,
        };
        let program = Program {
            source: source.clone(),
            language: self.language,
            pipeline: self.pipeline.clone(),
            shader: self.shader,
            dump: self.dump,
        };
        State { program, running: self.running.clone(), view: self.view.clone() }
    }
}

impl Reply {
    /// Whether the request has no reply after this one.
    pub fn is_last(&self) -> bool {
        !matches!(self, Self::Progress(_) | Self::Smaller(_))
    }
}
