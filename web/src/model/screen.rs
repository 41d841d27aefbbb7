//! How the page is arranged. No link holds any of this.

use std::rc::Rc;

use phiscope_protocol::State;

use super::Pointing;

#[derive(Default)]
pub struct Screen {
    pub is_embedded: bool,
    pub is_presenting: bool,
    pub is_playing: bool,
    /// The number of the tick that playing waits for.
    pub next_tick: Option<u32>,
    /// Counts the ticks.
    pub ticks: u32,
    pub hides_source: bool,
    /// The one pane that a phone has room for.
    pub pane: Pane,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    /// Until then, the Inputs field shows the seeded ones.
    pub has_typed_inputs: bool,
    /// The selection was made outside the graph, so its row has to be brought into sight.
    pub seeks_selection: bool,
    /// Counts the requests to fit the graph.
    pub fits: u32,
    pub caret: Caret,
    pub pointing: Pointing,
}

pub struct Notice {
    pub text: String,
    pub remedy: Option<Remedy>,
}

/// What a notice's button does.
#[derive(Clone, PartialEq)]
pub enum Remedy {
    UndoReplace,
    OpenReduced(Box<State>),
}

/// Where the editor was last sent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Caret {
    /// Counts the requests, so that the same place can be asked for again.
    pub request: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    Source,
    Pipeline,
    #[default]
    Stage,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    /// A text that the clipboard would not take.
    Copy(Rc<str>),
    Share,
    /// With what is typed in its search field.
    Passes(String),
    Course,
    Exercise,
    Help,
}

impl Screen {
    pub fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), remedy: None });
    }

    pub fn offer(&mut self, text: impl Into<String>, remedy: Remedy) {
        self.notice = Some(Notice { text: text.into(), remedy: Some(remedy) });
    }

    /// Takes a notice away, unless another has replaced it.
    pub fn withdraw(&mut self, text: &str) {
        if self.notice.as_ref().is_some_and(|notice| notice.text == text) {
            self.notice = None;
        }
    }

    pub fn withdraw_undo(&mut self) {
        if self.notice.as_ref().is_some_and(|notice| notice.remedy == Some(Remedy::UndoReplace)) {
            self.notice = None;
        }
    }

    /// Puts the editor's caret there, and the editor in sight.
    pub fn show_in_source(&mut self, line: u32, column: u32) {
        self.caret = Caret { request: self.caret.request + 1, line, column };
        self.pane = Pane::Source;
        self.hides_source = false;
    }

    /// A dialog shows the notice too, which has then been read.
    pub fn close_dialog(&mut self) {
        self.dialog = None;
        self.notice = None;
    }
}
