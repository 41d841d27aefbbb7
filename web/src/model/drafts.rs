//! The list of drafts. `web/ts/messages.ts` has the twins of these types.

use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct DraftRow {
    pub id: String,
    pub title: String,
    pub file: Option<String>,
    /// When it was saved, in the user's locale.
    pub time: String,
    /// In bytes. The oldest drafts do not say.
    pub size: Option<usize>,
    pub status: DraftStatus,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DraftStatus {
    Stored,
    /// The browser has refused it so far.
    Unstored,
    /// It can still be brought back.
    Deleted,
}
