//! The program as the user's work: where it came from, and what the browser keeps of it.

use std::rc::Rc;

use phiscope_protocol::{State, files};
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Document {
    /// Counts the times that the program was replaced rather than edited.
    pub opened: u32,
    /// Counts the times that the editor has to take the source anew.
    pub loaded: u32,
    /// Counts the turns to another entry of the history.
    pub entry_generation: u32,
    /// Counts the turns to another draft.
    pub draft_generation: u32,
    /// The value of `entry_generation` when an option's number was last edited.
    pub entry_of_numbers: Option<u32>,
    /// The user made or brought this source, so it is kept as a draft.
    pub is_own: bool,
    pub is_edited: bool,
    pub origin: Origin,
    /// What a file or a paste took the place of, until the next edit.
    pub replaced: Option<Replaced>,
    /// It is given up when the user types, or opens something else.
    pub pending_open: Option<PendingOpen>,
}

/// What the user has chosen to open, and has yet to arrive.
#[derive(PartialEq)]
pub enum PendingOpen {
    Example(usize),
    Lesson(String),
}

/// Where a program came from. `web/ts/messages.ts` has its twin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The id of the history's entry. Without one, the program gets a new entry.
    pub entry: Option<String>,
    /// The draft that edits go to.
    pub draft: Option<String>,
    pub file: Option<String>,
    /// Tells one wording of a lesson's page from another.
    pub page: Option<String>,
}

pub struct Replaced {
    pub state: State,
    pub is_own: bool,
    pub file: Option<String>,
}

/// The page as it is, but for its source. `web/ts/messages.ts` has its twin.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub settings: String,
    pub title: String,
    pub origin: Origin,
    pub belongs_in_draft: bool,
    /// Whether the text was brought and cannot be read. `None` while that is not known.
    pub is_refused: Option<bool>,
    pub fits_address: bool,
    pub entry_generation: u32,
    pub draft_generation: u32,
}

/// What the browser was last given to keep.
#[derive(Default)]
pub struct Remembered {
    pub snapshot: Option<Snapshot>,
    pub source: Rc<[u8]>,
}

/// The editor is empty while the source is a binary.
pub fn editor_text(source: &Rc<[u8]>) -> Rc<[u8]> {
    if files::holds_binary(source) { Rc::default() } else { source.clone() }
}

impl Document {
    /// Back will return to the state as it is at this call.
    pub fn start_entry(&mut self) {
        self.entry_generation += 1;
        self.origin.entry = None;
    }
}
