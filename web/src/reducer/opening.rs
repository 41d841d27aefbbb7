//! How one program gives way to another.

use std::rc::Rc;

use phiscope_protocol::opening::{self, Kind, Opened};
use phiscope_protocol::{Error, Language, State};

use crate::effect::Effect;
use crate::model::{Attempt, Model, Origin, Pane, PendingOpen, Remedy, Replaced};

/// How a source reaches the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// The editor has the text already, and the user stays there.
    InEditor,
    FromOutside,
}

/// Replaces the program, in an entry of the history of its own.
pub fn open(model: &mut Model, state: State, arrival: Arrival) {
    // Back to an empty editor would be of no use.
    let is_worth_keeping = !model.state.program.source.is_empty() || model.has_no_program();
    let is_repeated = state == model.state && !model.has_no_program();
    replace(model, state, arrival);
    if is_worth_keeping && !is_repeated {
        model.document.start_entry();
    }
    if arrival == Arrival::FromOutside {
        model.screen.pane = Pane::Stage;
    }
}

/// Shows what the address bar, the history or a draft held.
pub fn restore(model: &mut Model, state: Result<State, Error>, origin: Origin) {
    let state = match state {
        Ok(state) => state,
        Err(error) => {
            model.screen.notify(error.message);
            return;
        }
    };
    let left = model.left_exercise.as_ref();
    let resumes_exercise = left.is_some_and(|left| left.view.exercise == state.view.exercise);
    let attempt = std::mem::take(&mut model.attempt);
    replace(model, state, Arrival::FromOutside);
    if resumes_exercise {
        model.attempt = attempt;
    }
    model.document.entry_generation += 1;
    model.document.is_own = origin.draft.is_some();
    model.document.origin = origin;
}

pub fn fetch_example(model: &mut Model, index: usize, effects: &mut Vec<Effect>) {
    let Some(example) = model.library.examples.get(index) else {
        let mistake = model.library.mistake.as_deref();
        model.screen.notify(mistake.unwrap_or("catalog.json lists no example."));
        return;
    };
    effects.push(Effect::FetchExample { index, file: example.file.clone() });
    model.document.pending_open = Some(PendingOpen::Example(index));
}

pub fn open_example(model: &mut Model, index: usize, text: Result<String, String>) {
    if model.document.pending_open != Some(PendingOpen::Example(index)) {
        return;
    }
    model.document.pending_open = None;
    let example = &model.library.examples[index];
    match text.and_then(|text| example.state(&text, model.catalogue.as_deref())) {
        Ok(state) => open(model, state, Arrival::FromOutside),
        Err(message) => model.screen.notify(message),
    }
}

pub fn open_file(model: &mut Model, source: Rc<[u8]>, name: String) {
    open_file_or_paste(model, source, Some(name), Arrival::FromOutside);
}

pub fn open_paste(model: &mut Model, source: Rc<[u8]>) {
    let had_text = !model.state.program.source.is_empty();
    let kind = open_file_or_paste(model, source, None, Arrival::FromOutside);
    if kind.is_some() && had_text {
        model.screen.offer("The pasted text replaced the program.", Remedy::UndoReplace);
    }
}

/// Opens a file or a paste, and says what it was. One that is refused leaves the program as it is.
pub fn open_file_or_paste(
    model: &mut Model,
    source: Rc<[u8]>,
    file: Option<String>,
    arrival: Arrival,
) -> Option<Kind> {
    let Opened { mut state, kind } = match opening::open(source) {
        Ok(opened) => opened,
        Err(error) => {
            model.screen.notify(refusal(file.as_deref(), &error));
            return None;
        }
    };
    if kind == Kind::Program {
        state.program.pipeline = model.state.program.pipeline.clone();
    }
    if let (Kind::Program | Kind::Listing, Some(name)) = (kind, &file) {
        state.program.language = Language::for_file(None, name, &state.program.source);
    }
    if kind != Kind::Link {
        state.view.step = Some(0);
    }
    open_own(model, state, file, if kind.is_source() { arrival } else { Arrival::FromOutside });
    model.document.is_own = kind != Kind::Link;
    Some(kind)
}

/// Opens what the user has brought, in a way that can be undone.
pub fn open_own(model: &mut Model, state: State, file: Option<String>, arrival: Arrival) {
    let replaced = Replaced {
        state: model.state.clone(),
        is_own: model.document.is_own,
        file: model.document.origin.file.clone(),
    };
    open(model, state, arrival);
    model.document.is_own = true;
    model.document.origin.file = file;
    model.document.replaced = Some(replaced);
}

pub fn undo_replace(model: &mut Model, arrival: Arrival) {
    let Some(Replaced { state, is_own, file }) = model.document.replaced.take() else { return };
    open(model, state, arrival);
    model.document.is_own = is_own;
    model.document.origin.file = file;
}

/// The binary was just brought, and the worker has yet to say whether it can be read.
pub fn is_binary_unread(model: &Model) -> bool {
    model.has_binary_source() && model.document.replaced.is_some() && !model.has_been_read()
}

/// No editing could mend a binary, so the program from before it comes back.
pub fn refuse_binary(model: &mut Model, error: &Error) {
    let message = refusal(model.document.origin.file.as_deref(), error);
    undo_replace(model, Arrival::FromOutside);
    model.screen.notify(message);
}

/// Opens the listing of a binary source. The view stays as it is.
pub fn open_as_text(model: &mut Model, listing: &str) {
    let mut state = model.state.clone();
    state.program.source = listing.as_bytes().into();
    state.program.language = None;
    open(model, state, Arrival::FromOutside);
    model.document.is_own = true;
    model.screen.pane = Pane::Source;
    model.screen.notify("Opened as text. Back returns to the binary.");
}

pub fn open_reduced(model: &mut Model, state: State) {
    let lines = state.program.line_count();
    open(model, state, Arrival::FromOutside);
    model.document.is_own = true;
    model.screen.notify(format!("Reduced to {lines} lines. Back returns to the original."));
}

/// A link may name an overlay or an exercise that this release lacks. Its program opens anyway.
pub fn drop_unknown_settings(model: &mut Model) {
    let Some(catalogue) = &model.catalogue else { return };
    let view = &mut model.state.view;
    let mut sentences = Vec::new();
    for overlay in std::mem::take(&mut view.overlays) {
        match catalogue.check_overlay(overlay.name()) {
            Ok(()) => view.overlays.push(overlay),
            Err(mistake) => sentences.push(left_out("An overlay", &mistake)),
        }
    }
    if let Some(exercise) = &view.exercise
        && let Err(mistake) = catalogue.check_exercise(exercise)
    {
        view.exercise = None;
        sentences.push(left_out("The exercise", &mistake));
    }
    if !sentences.is_empty() {
        model.screen.notify(sentences.join(" "));
    }
}

fn left_out(what: &str, mistake: &str) -> String {
    let stop = if mistake.ends_with('?') { "" } else { "." };
    format!("{what} was left out, as {mistake}{stop}")
}

fn replace(model: &mut Model, state: State, arrival: Arrival) {
    let document = &mut model.document;
    if state.program.source != model.state.program.source {
        document.opened += 1;
        if arrival == Arrival::FromOutside {
            document.loaded += 1;
        }
    }
    document.draft_generation += 1;
    document.is_own = false;
    document.is_edited = false;
    document.origin = Origin::default();
    document.replaced = None;
    document.pending_open = None;
    if state != model.state {
        model.failure = None;
    }
    model.state = state;
    model.sought = None;
    model.attempt = Attempt::default();
    model.left_exercise = None;
    model.screen.is_playing = false;
    model.screen.has_typed_inputs = false;
    model.screen.notice = None;
    drop_unknown_settings(model);
}

pub fn refusal(file: Option<&str>, error: &Error) -> String {
    match file {
        Some(file) => format!("Cannot open {file}: {}", error.message),
        None => error.message.clone(),
    }
}
