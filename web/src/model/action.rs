//! Every way in which the model changes.

use std::rc::Rc;

use phiscope::studio::{Exercise, Reply, RunOn, State, Work};

use super::{Draft, Lesson, Screen, Visit};

pub enum Action {
    /// Replaces the program, in an entry of the history of its own.
    Open(State),
    /// What the address bar, the history or a draft held.
    Restore {
        state: State,
        visit: Visit,
    },
    /// A file, or a paste outside the editor.
    Bring {
        source: Rc<[u8]>,
        file: Option<String>,
    },
    /// Goes back to the program that a file or a paste replaced.
    UndoBring,
    /// SPIR-V as text, or why it cannot be read.
    Converted {
        binary: Rc<[u8]>,
        text: Result<String, String>,
    },
    Type(Typed),
    TypeInputs(String),
    SeedInputs,
    /// Shows the input of a verdict on the Run tab.
    RunInput {
        inputs: String,
        lane: usize,
        run_on: RunOn,
    },
    Change(Box<dyn FnOnce(&mut State)>),
    /// Back undoes it.
    EditPipeline {
        pipeline: String,
        step: Option<usize>,
    },
    /// The number of an option. Back undoes a run of these at once.
    EditNumber {
        pipeline: String,
    },
    Arrange(Box<dyn FnOnce(&mut Screen)>),
    GoTo {
        step: usize,
        event: Option<usize>,
    },
    StepBy(isize),
    DecisionBy(isize),
    /// A clicker has only two keys. They turn a lesson's pages, and in a presentation they go
    /// through steps and decisions alike.
    Advance(isize),
    Play,
    /// The beat of playing.
    Tick,
    Pick(Pick),
    Find(String),
    ClearSelection,
    SetExercise(Exercise),
    LeaveExercise,
    ResumeExercise,
    Submit(bool),
    /// `starts` is false when a link has already brought the page's state.
    LessonLoaded {
        lesson: Lesson,
        starts: bool,
    },
    LessonPage(usize),
    Drafts(Vec<Draft>),
    /// The failure of this step. One past the last stands for that of the wave machine.
    Reduce(usize),
    StopReducing,
    OpenReduced(Box<State>),
    StopChecking,
    CheckAgain,
    Notice(String),
    Progress(String),
    Replied {
        asked: Box<State>,
        work: Work,
        reply: Reply,
    },
    /// A worker crashed or was stopped.
    Lost {
        work: Work,
        reason: String,
    },
}

/// The editor's text after an edit.
pub struct Typed {
    pub text: String,
    /// A paste replaced all of it.
    pub is_whole: bool,
    /// `Document::loaded` of the text that was edited.
    pub loaded: u32,
}

/// A click on a block or a value.
pub struct Pick {
    /// What is under the pointer, the innermost first: a value, its row's value, its block.
    pub names: Vec<String>,
    /// The step in which they have those names. `None` is the current one.
    pub step: Option<usize>,
}
