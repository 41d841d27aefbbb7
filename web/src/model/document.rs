//! The program as the user's work: where it came from, and how one program gives way to another.

use std::rc::Rc;

use phiscope::Error;
use phiscope::studio::State;
use phiscope::studio::opening::{self, Kind, Opened};
use serde::{Deserialize, Serialize};

use super::{Attempt, Model, Pane, Remedy, Typed};

#[derive(Default)]
pub struct Document {
    /// Counts the times that the program was replaced rather than edited.
    pub opened: u32,
    /// Counts the times that the editor has to take the source anew.
    pub loaded: u32,
    /// Counts the turns to another entry of the history.
    pub entries: u32,
    /// Counts the turns to another draft.
    pub drafts: u32,
    /// The value of `entries` when an option's number was last edited.
    pub entry_of_numbers: Option<u32>,
    /// The user made or brought this source, so it is kept as a draft.
    pub is_own: bool,
    pub is_edited: bool,
    pub visit: Visit,
    /// What a file or a paste took the place of, until the next edit.
    pub replaced: Option<Replaced>,
}

/// `web/ts/news.ts` says what each field means.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

pub struct Replaced {
    state: State,
    is_own: bool,
    file: Option<String>,
}

/// So short a text is not worth a draft of its own when it is typed over.
const TRIFLE_BYTES: usize = 8;

impl Model {
    /// Whether the text was brought and cannot be read. `None` while that is not known.
    pub fn is_refused(&self) -> Option<bool> {
        if self.document.is_edited || self.shown.opened == self.document.opened {
            return Some(false);
        }
        (self.error.is_some() && self.document.replaced.is_some()).then_some(true)
    }

    /// Back will return to the state as it now is.
    pub(super) fn start_entry(&mut self) {
        self.document.entries += 1;
        self.document.visit.entry = None;
    }

    pub(super) fn open(&mut self, state: State) {
        // Back to an empty editor would be of no use.
        let is_worth_keeping = !self.state.source.is_empty() || self.has_no_program();
        let is_repeated = state == self.state && !self.has_no_program();
        self.replace(state);
        if is_worth_keeping && !is_repeated {
            self.start_entry();
        }
        self.screen.pane = Pane::Stage;
    }

    pub(super) fn restore(&mut self, state: State, visit: Visit) {
        let resumes =
            self.left_exercise.as_ref().is_some_and(|left| left.exercise == state.exercise);
        let attempt = std::mem::take(&mut self.attempt);
        self.replace(state);
        if resumes {
            self.attempt = attempt;
        }
        self.document.entries += 1;
        self.document.is_own = visit.draft.is_some();
        self.document.visit = visit;
    }

    pub(super) fn bring(&mut self, source: Rc<[u8]>, file: Option<String>) {
        let had_text = !self.state.source.is_empty();
        let is_pasted = file.is_none();
        if self.take(source, file).is_some() && is_pasted && had_text {
            self.screen.offer("The pasted text replaced the program.", Remedy::UndoBring);
        }
    }

    pub(super) fn undo_bring(&mut self) {
        let Some(Replaced { state, is_own, file }) = self.document.replaced.take() else { return };
        self.open(state);
        self.document.is_own = is_own;
        self.document.visit.file = file;
    }

    pub(super) fn converted(&mut self, binary: &Rc<[u8]>, text: Result<String, String>) {
        if *binary != self.state.source {
            return;
        }
        match text {
            Ok(text) => {
                self.state.source = text.into_bytes().into();
                self.state.language = None;
                self.document.loaded += 1;
            }
            Err(reason) if self.document.replaced.is_some() => {
                let message = refusal(self.document.visit.file.as_deref(), &reason);
                self.undo_bring();
                self.screen.notify(message);
            }
            Err(reason) => self.error = Some(Error::whole(reason)),
        }
    }

    pub(super) fn typed(&mut self, Typed { text, is_whole, loaded }: Typed) {
        let source: Rc<[u8]> = text.into_bytes().into();
        if loaded != self.document.loaded {
            // Another program arrived while the key was on its way. The user's text wins.
            self.take(source, None);
            return;
        }
        if is_whole {
            return self.pasted_in_editor(source);
        }
        if self.document.replaced.as_ref().is_some_and(|replaced| replaced.state.source == source) {
            return self.undone_in_editor();
        }
        if is_wiped(&self.state.source, &source) {
            self.start_entry();
            self.document.drafts += 1;
            self.document.visit = Visit::default();
        }
        self.document.is_own = true;
        self.document.is_edited = true;
        self.left_exercise = None;
        self.change(|state| state.source = source);
    }

    pub(super) fn open_reduced(&mut self, state: State) {
        let lines = state.line_count();
        self.open(state);
        self.document.is_own = true;
        self.screen.notify(format!("Reduced to {lines} lines. Back returns to the original."));
    }

    /// The editor has the old text again, and the old pipeline goes with it.
    fn undone_in_editor(&mut self) {
        let loaded = self.document.loaded;
        let pane = self.screen.pane;
        self.undo_bring();
        self.document.loaded = loaded;
        self.screen.pane = pane;
    }

    fn pasted_in_editor(&mut self, source: Rc<[u8]>) {
        let loaded = self.document.loaded;
        let pane = self.screen.pane;
        match self.take(source, None) {
            Some(Kind::Listing | Kind::Log | Kind::Program) => {
                self.document.loaded = loaded;
                self.screen.pane = pane;
            }
            // The editor shows the link or the report itself just now.
            Some(Kind::Link | Kind::Report) | None => self.document.loaded = loaded + 1,
        }
    }

    /// Opens a file or a paste. One that is refused leaves the program as it is.
    fn take(&mut self, source: Rc<[u8]>, file: Option<String>) -> Option<Kind> {
        let Opened { mut state, kind } = match opening::open(source) {
            Ok(opened) => opened,
            Err(error) => {
                self.screen.notify(refusal(file.as_deref(), &error.message));
                return None;
            }
        };
        if kind == Kind::Program {
            state.pipeline = self.state.pipeline.clone();
        }
        if kind != Kind::Link {
            state.step = Some(0);
        }
        let replaced = Replaced {
            state: self.state.clone(),
            is_own: self.document.is_own,
            file: self.document.visit.file.clone(),
        };
        self.open(state);
        self.document.is_own = kind != Kind::Link;
        self.document.visit.file = file;
        self.document.replaced = Some(replaced);
        Some(kind)
    }

    fn replace(&mut self, state: State) {
        if state.source != self.state.source {
            self.document.opened += 1;
            self.document.loaded += 1;
        }
        self.document.drafts += 1;
        self.document.is_own = false;
        self.document.is_edited = false;
        self.document.visit = Visit::default();
        self.document.replaced = None;
        if state != self.state {
            self.error = None;
        }
        self.state = state;
        self.sought = None;
        self.attempt = Attempt::default();
        self.left_exercise = None;
        self.screen.is_playing = false;
        self.screen.has_typed_inputs = false;
        self.screen.notice = None;
    }
}

fn refusal(file: Option<&str>, reason: &str) -> String {
    match file {
        Some(file) => format!("Cannot open {file}: {reason}"),
        None => reason.into(),
    }
}

/// Whether one edit took away most of the text, as clearing the editor does.
fn is_wiped(old: &[u8], new: &[u8]) -> bool {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let old_rest = old[same_start..].iter().rev();
    let same_end = old_rest.zip(new[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
    old.len() > TRIFLE_BYTES && 2 * (same_start + same_end) < old.len()
}
