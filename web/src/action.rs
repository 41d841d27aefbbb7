//! All that can happen to the model: what the user does, and what the browser and the workers say.

use std::rc::Rc;

use phiscope_protocol::{Exercise, Language, Machine, Overlay, Reply, State, Syntax, Tab, Target};
use serde::Deserialize;

use crate::effect::Timer;
use crate::model::{Dialog, DraftRow, Origin, Pane, ParsedLesson, Pointed, Progress, WorkerId};

#[derive(Clone)]
pub enum Action {
    // Opening a program.
    Host(HostEvent),
    OpenExample(usize),
    ExampleFetched {
        index: usize,
        text: Result<String, String>,
    },
    OpenDraft(String),
    RemoveDraft(String),
    UndeleteDraft(String),
    /// Goes back to the program that a file or a paste replaced.
    UndoReplace,
    /// Opens a binary source as NIR text.
    OpenAsText,
    OpenReduced(Box<State>),
    /// Of two files, makes the second the first.
    SwapFiles,

    // Editing it.
    TypeSource(Edit),
    SetLanguage(Option<Language>),
    SetShader(usize),
    SetDump(Option<usize>),
    TypePipeline(String),
    /// Opens the menu of passes, at those that have these words.
    SearchPasses(String),
    /// Appends the one that the search most likely means.
    AddBestPass,
    /// Appends a pass or a preset. Back undoes this and the next four.
    AddPass(String),
    /// Puts passes next to that of the step on the screen.
    InsertPasses {
        beside: Beside,
        passes: Vec<String>,
    },
    /// Removes the pipeline's item with this index, which may be a `repeat`.
    RemovePass(usize),
    MovePass {
        at: usize,
        direction: Direction,
    },
    SetOption {
        at: usize,
        name: String,
        value: OptionValue,
    },

    // Running it.
    TypeInputs(String),
    SeedInputs,
    /// Shows the input of a verdict on the Run tab.
    RunInput {
        inputs: String,
        lane: usize,
        machine: Machine,
    },
    RunOn(Machine),
    SetLane(usize),
    ToggleWaveCheck,

    // Stepping.
    GoTo {
        step: usize,
        event: Option<usize>,
    },
    FirstStep,
    LastStep,
    Step(Direction),
    StepDecision(Direction),
    /// A clicker has only two keys. They turn a lesson's pages, and in a presentation they go
    /// through steps and decisions alike.
    Advance(Direction),
    TogglePlaying,

    // The view.
    Pick(Pick),
    /// Selects an instruction of a difference's chain.
    ShowInGraph {
        step: usize,
        function: String,
        selection: String,
    },
    Find(String),
    ClearSelection,
    SetFunction(String),
    SetTab(Tab),
    ToggleOverlay(Overlay),
    /// `None` lets the source's language decide.
    SetSyntax(Option<Syntax>),
    Compare(Option<usize>),
    /// Of the loop with this header.
    ToggleFold(String),
    ToggleAllFolds,

    // The screen.
    SetPane(Pane),
    ToggleSource,
    ShowInSource {
        line: u32,
        column: u32,
    },
    Point(Option<Pointed>),
    /// The user has put the caret in this line of the source.
    FollowLine(Option<u32>),
    OpenDialog(Dialog),
    CloseDialog,
    Notify(String),
    DismissNotice,
    Fit,
    Present,
    StopPresenting,
    TogglePresenting,
    /// Clears the selection and the notice, and stops presenting.
    Escape,
    ToggleTheme,

    // Lessons and exercises.
    OpenLesson(String),
    LessonFetched {
        name: String,
        lesson: Result<Rc<ParsedLesson>, String>,
    },
    TurnToPage(usize),
    LeaveLesson,
    /// Leaves the last lesson, for the contents.
    FinishCourse,
    ForgetCourse,
    SetExercise(Exercise),
    SubmitAnswer,
    ReviseAnswer,
    LeaveExercise,
    ResumeExercise,

    // Exporting.
    SaveLink,
    SaveSource,
    SaveStep,
    SaveGlsl,
    SaveSvg,
    SavePng,
    Copy(Rc<str>),
    CopyBugReport,
    Copied {
        confirmation: &'static str,
    },
    CopyRefused(Rc<str>),

    // The workers, and time.
    StopDrawing,
    DrawAgain,
    StopChecking,
    CheckAgain,
    Reduce(Target),
    StopReducing,
    Replied {
        worker: WorkerId,
        reply: Reply,
    },
    Crashed {
        worker: WorkerId,
        message: String,
    },
    TimeUp(Timer),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Copy)]
pub enum OptionValue {
    /// Not given, which for a number means its default.
    Off,
    On,
    Number(u64),
}

/// A click on a block or a value.
#[derive(Clone)]
pub struct Pick {
    /// What is under the pointer, the innermost first: a value, its row's value, its block.
    pub names: Vec<String>,
    /// The step in which they have those names. `None` is the current one.
    pub step: Option<usize>,
}

/// The editor's text after an edit. `web/ts/messages.ts` has its twin.
#[derive(Clone, Deserialize)]
pub struct Edit {
    pub text: String,
    pub kind: EditKind,
    /// `Document::loaded` of the text that was edited.
    pub loaded: u32,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EditKind {
    PasteOverAll,
    Undo,
    Other,
}

/// What the browser has for the page. `web/ts/messages.ts` has its twin.
#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HostEvent {
    Link {
        fragment: String,
        origin: Origin,
    },
    Draft {
        #[serde(with = "serde_bytes")]
        source: Vec<u8>,
        settings: String,
        origin: Origin,
    },
    /// There is nothing to restore. The address may ask for a lesson.
    Start {
        lesson: Option<String>,
    },
    File {
        #[serde(with = "serde_bytes")]
        source: Vec<u8>,
        name: String,
    },
    /// Picked or dropped together.
    TwoFiles {
        files: [BroughtFile; 2],
    },
    /// To compare the open program with.
    SecondFile {
        file: BroughtFile,
    },
    /// Outside any field.
    Paste {
        #[serde(with = "serde_bytes")]
        source: Vec<u8>,
    },
    Drafts {
        drafts: Vec<DraftRow>,
    },
    /// What is stored of each lesson.
    Course {
        lessons: Vec<(String, Progress)>,
    },
    /// The address asks for the contents of the course.
    Contents,
    Notice {
        text: String,
    },
}

/// `web/ts/messages.ts` has its twin.
#[derive(Clone, Deserialize)]
pub struct BroughtFile {
    #[serde(with = "serde_bytes")]
    pub source: Vec<u8>,
    pub name: String,
}

impl Direction {
    /// The index beside this one. There is none before 0.
    pub fn beside(self, index: usize) -> Option<usize> {
        match self {
            Self::Back => index.checked_sub(1),
            Self::Forward => index.checked_add(1),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Before,
    After,
}
