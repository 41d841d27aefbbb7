//! Setting an exercise, answering it, and leaving it.

use phiscope_protocol::{Exercise, Tab};

use super::change::{change, toggle};
use super::viewing;
use crate::action::Pick;
use crate::model::{Attempt, Model};

pub fn set(model: &mut Model, exercise: Exercise) {
    let step = model.step();
    model.document.start_entry();
    model.screen.dialog = None;
    model.attempt = Attempt::default();
    viewing::clear_selection(model);
    change(model, |state| {
        let view = &mut state.view;
        view.exercise = Some(exercise);
        view.step = Some(step);
        view.event = None;
        view.tab = Tab::Graph;
        view.compared = None;
        // The lesson's page may well give the answer, and a folded loop may hide it.
        view.lesson = None;
        view.folded.clear();
    });
}

/// Marks the first of the names that the exercise asks about, or takes its mark away.
pub fn mark(model: &mut Model, pick: Pick) {
    if model.attempt.is_submitted {
        return;
    }
    let Some(sheet) = model.sheet() else { return };
    if let Some(name) = pick.names.into_iter().find(|name| sheet.choices.contains(name)) {
        toggle(&mut model.attempt.picked, name);
    }
}

pub fn leave(model: &mut Model) {
    model.document.start_entry();
    model.left_exercise = Some(model.state.clone());
    change(model, |state| state.view.exercise = None);
}

pub fn resume(model: &mut Model) {
    let Some(left) = model.left_exercise.take() else { return };
    model.document.start_entry();
    model.screen.is_playing = false;
    change(model, |state| *state = left);
}
