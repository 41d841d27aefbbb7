//! Hands each change to the browser, for the address bar, the history and the draft.

use phiscope_protocol::{Fault, files, link};

use super::opening;
use crate::effect::Effect;
use crate::model::{Cause, Model, Remembered, Snapshot};

/// A longer source lives in a draft, as packing it at every step would make the page stutter.
const SOURCE_IN_ADDRESS: usize = 96 << 10;
/// A title is looked for in so many bytes, and has at most so many characters.
const TITLE_SEARCH: usize = 600;
const TITLE_LENGTH: usize = 40;

pub fn remember(model: &mut Model, effects: &mut Vec<Effect>) {
    // A binary that is refused should leave no draft behind.
    let may_be_refused = opening::is_binary_unread(model) && model.failure.is_none();
    if model.has_no_program() || may_be_refused {
        return;
    }
    let snapshot = snapshot(model);
    let source = model.state.program.source.clone();
    let has_new_source = model.remembered.source != source;
    if !has_new_source && model.remembered.snapshot.as_ref() == Some(&snapshot) {
        return;
    }
    let new_source = has_new_source.then(|| source.clone());
    effects.push(Effect::Remember { snapshot: Box::new(snapshot.clone()), new_source });
    model.remembered = Remembered { snapshot: Some(snapshot), source };
}

fn snapshot(model: &Model) -> Snapshot {
    let Model { state, document, .. } = model;
    let fits_address = state.program.source.len() <= SOURCE_IN_ADDRESS;
    Snapshot {
        settings: link::settings(state),
        title: title(model),
        origin: document.origin.clone(),
        belongs_in_draft: document.is_own || !fits_address,
        is_refused: is_refused(model),
        fits_address,
        entry_generation: document.entry_generation,
        draft_generation: document.draft_generation,
    }
}

fn is_refused(model: &Model) -> Option<bool> {
    if model.document.is_edited || model.has_been_read() {
        return Some(false);
    }
    let cause = model.failure.as_ref().map(|failure| failure.cause);
    if matches!(cause, Some(Cause::Input(Fault::Source(_)))) && model.document.replaced.is_some() {
        return Some(true);
    }
    None
}

/// The names of two files, a dump's name, or else its first line.
fn title(model: &Model) -> String {
    if let Some([before, after]) = files::split(&model.state.program.source) {
        return format!("{} → {}", before.name, after.name);
    }
    if model.has_binary_source() {
        return "SPIR-V binary".into();
    }
    let source = &model.state.program.source;
    let start = String::from_utf8_lossy(&source[..source.len().min(TITLE_SEARCH)]);
    let lines: Vec<_> =
        start.lines().map(|line| line.trim_start_matches(['/', '#', ' ']).trim()).collect();
    let name = lines.iter().find_map(|line| line.strip_prefix("name: "));
    let first_line = lines.iter().copied().find(|line| !line.is_empty());
    name.or(first_line).unwrap_or("Empty").chars().take(TITLE_LENGTH).collect()
}
