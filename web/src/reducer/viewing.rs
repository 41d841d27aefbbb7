//! Selecting, folding, and the other choices of how a step is shown.

use phiscope_protocol::{Overlay, Syntax, Tab};

use super::change::{change, toggle};
use crate::action::Pick;
use crate::model::{Model, Pointing};

pub fn pick(model: &mut Model, pick: Pick) {
    let other_step = pick.step.filter(|&step| step != model.step());
    select(model, pick.names.into_iter().next(), other_step);
}

/// The graph of another step comes up beside this one, so that the verdict stays in sight.
pub fn show_in_graph(model: &mut Model, step: usize, function: String, selection: String) {
    let other_step = (step != model.step()).then_some(step);
    let is_other_function = function != model.shown.update.function;
    change(model, |state| {
        let view = &mut state.view;
        if is_other_function {
            view.function = Some(function);
        }
        view.compared = other_step.or(view.compared);
        if other_step.is_some() || view.tab == Tab::Diff {
            view.tab = Tab::Graph;
        }
    });
    seek(model, selection, other_step);
}

pub fn find(model: &mut Model, words: &str) {
    if words.is_empty() {
        clear_selection(model);
    } else {
        seek(model, words.into(), None);
    }
}

pub fn clear_selection(model: &mut Model) {
    select(model, None, None);
}

/// The keyboard may be moving the caret while the mouse rests on another line.
pub fn follow_line(model: &mut Model, line: Option<u32>) {
    model.screen.pointing = Pointing { followed: line, pointer: None };
}

/// Selects what may be out of sight.
fn seek(model: &mut Model, name: String, other_step: Option<usize>) {
    select(model, Some(name), other_step);
    model.is_finding = true;
    model.screen.seeks_selection = true;
}

fn select(model: &mut Model, name: Option<String>, other_step: Option<usize>) {
    model.screen.seeks_selection = false;
    model.screen.pointing.followed = None;
    model.is_finding = false;
    change(model, |state| {
        state.view.selection = name;
        state.view.selection_step = other_step;
    });
}

pub fn escape(model: &mut Model) {
    clear_selection(model);
    model.screen.is_presenting = false;
    model.screen.notice = None;
}

/// An empty name leaves the choice to the step.
pub fn set_function(model: &mut Model, name: String) {
    change(model, |state| {
        state.view.function = Some(name).filter(|name| !name.is_empty());
        state.view.selection = None;
    });
}

pub fn toggle_overlay(model: &mut Model, overlay: Overlay) {
    change(model, |state| {
        let view = &mut state.view;
        let is_turned_on = !view.overlays.contains(&overlay);
        toggle(&mut view.overlays, overlay);
        if is_turned_on && view.tab == Tab::Diff {
            view.tab = Tab::Graph;
        }
    });
}

pub fn set_syntax(model: &mut Model, syntax: Option<Syntax>) {
    change(model, |state| state.view.syntax = syntax);
}

pub fn compare(model: &mut Model, step: Option<usize>) {
    change(model, |state| {
        let view = &mut state.view;
        view.compared = step;
        // A run and a decision each have one graph.
        view.event = None;
        if view.tab == Tab::Run {
            view.tab = Tab::Graph;
        }
    });
}

pub fn toggle_fold(model: &mut Model, header: String) {
    change(model, |state| toggle(&mut state.view.folded, header));
}

/// Unfolds all loops if any is folded, and else folds them all.
pub fn toggle_all_folds(model: &mut Model) {
    let mut headers = Vec::new();
    if model.state.view.folded.is_empty()
        && let Some(scenes) = &model.shown.scenes
    {
        for region in &scenes.main.regions {
            headers.push(region.header.clone());
        }
    }
    change(model, |state| state.view.folded = headers);
}
