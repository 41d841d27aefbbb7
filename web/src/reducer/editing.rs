//! Edits of the source, the pipeline and the inputs.

use std::rc::Rc;

use phiscope_protocol::opening::Kind;
use phiscope_protocol::{Machine, Tab};

use super::change::change;
use super::opening;
use crate::action::Edit;
use crate::model::{Model, Origin};

/// So short a text is not worth a draft of its own when it is typed over.
const MIN_DRAFT_BYTES: usize = 8;

pub fn type_source(model: &mut Model, edit: Edit) {
    let source: Rc<[u8]> = edit.text.into_bytes().into();
    if edit.loaded != model.document.loaded {
        // Another program arrived while the key was on its way. The user's text wins.
        opening::open_file_or_paste(model, source, None);
        return;
    }
    if edit.is_whole {
        return paste_over_all(model, source);
    }
    let replaced = model.document.replaced.as_ref();
    if replaced.is_some_and(|replaced| replaced.state.program.source == source) {
        return follow_undo(model);
    }
    if is_wiped(&model.state.program.source, &source) {
        model.document.start_entry();
        model.document.draft_generation += 1;
        model.document.origin = Origin::default();
    }
    model.document.is_own = true;
    model.document.is_edited = true;
    model.left_exercise = None;
    change(model, |state| state.program.source = source);
}

fn paste_over_all(model: &mut Model, source: Rc<[u8]>) {
    let loaded = model.document.loaded;
    let pane = model.screen.pane;
    match opening::open_file_or_paste(model, source, None) {
        Some(Kind::Listing | Kind::Log | Kind::Program) => {
            model.document.loaded = loaded;
            model.screen.pane = pane;
        }
        // The editor shows the link or the report itself, and has to load the program.
        Some(Kind::Link | Kind::Report) | None => model.document.loaded = loaded + 1,
    }
}

/// The editor has the text from before a paste again, and the old pipeline goes with it.
fn follow_undo(model: &mut Model) {
    let loaded = model.document.loaded;
    let pane = model.screen.pane;
    opening::undo_replace(model);
    model.document.loaded = loaded;
    model.screen.pane = pane;
}

/// Whether one edit took away most of the text, as clearing the editor does.
fn is_wiped(old: &[u8], new: &[u8]) -> bool {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let old_rest = old[same_start..].iter().rev();
    let new_rest = new[same_start..].iter().rev();
    let same_end = old_rest.zip(new_rest).take_while(|(a, b)| a == b).count();
    old.len() > MIN_DRAFT_BYTES && 2 * (same_start + same_end) < old.len()
}

pub fn set_shader(model: &mut Model, shader: usize) {
    change(model, |state| {
        state.program.shader = shader;
        state.program.dump = None;
        state.view.step = Some(0);
    });
}

pub fn add_pass(model: &mut Model, name: &str) {
    let before = model.state.program.pipeline.trim().trim_end_matches(',');
    let pipeline = if before.is_empty() { name.into() } else { format!("{before}, {name}") };
    model.document.start_entry();
    change(model, |state| {
        state.program.pipeline = pipeline;
        state.view.step = None;
    });
}

pub fn edit_pipeline(model: &mut Model, pipeline: String) {
    model.document.start_entry();
    change(model, |state| state.program.pipeline = pipeline);
}

/// Holding an arrow key in the field would fill the history.
pub fn edit_number(model: &mut Model, pipeline: String) {
    let document = &mut model.document;
    if document.entry_of_numbers != Some(document.entry_generation) {
        document.start_entry();
        document.entry_of_numbers = Some(document.entry_generation);
    }
    change(model, |state| state.program.pipeline = pipeline);
}

pub fn type_inputs(model: &mut Model, inputs: String) {
    model.screen.has_typed_inputs = true;
    change(model, |state| state.running.inputs = inputs);
}

pub fn replace_inputs(model: &mut Model, inputs: String) {
    let old = &model.state.running.inputs;
    if !old.is_empty() && *old != inputs {
        model.document.start_entry();
        if model.screen.has_typed_inputs {
            model.screen.notify("The inputs were replaced. Back returns to yours.");
        }
    }
    model.screen.has_typed_inputs = false;
    change(model, |state| state.running.inputs = inputs);
}

pub fn run_input(model: &mut Model, inputs: String, lane: usize, machine: Machine) {
    replace_inputs(model, inputs);
    model.state.running.run_on = Some(machine);
    model.state.view.lane = lane;
    model.state.view.tab = Tab::Run;
}
