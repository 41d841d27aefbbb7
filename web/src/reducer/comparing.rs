//! Two files as the program: one from before, and one from after.

use std::rc::Rc;

use phiscope_protocol::files::{self, File};
use phiscope_protocol::{Program, State, Tab, opening};

use super::opening::{Arrival, open_own, refusal};
use crate::action::BroughtFile;
use crate::model::Model;

/// Words in the name of a file that say which of two it is.
const EARLIER: [&str; 8] = ["before", "old", "pre", "orig", "source", "noopt", "linked", "good"];
const LATER: [&str; 6] = ["after", "new", "post", "final", "opt", "bad"];

/// A browser lists files by name, and `after` is early in the alphabet.
pub fn open_two(model: &mut Model, mut brought: [BroughtFile; 2]) {
    brought.sort_by_key(|file| lateness(&file.name));
    let [first, second] = brought;
    let Some(before) = program_in(model, &first) else { return };
    let Some(after) = program_in(model, &second) else { return };
    let before = File { name: &first.name, bytes: &before };
    open_pair(model, before, File { name: &second.name, bytes: &after }, State::default());
}

/// If two files are open already, it takes the place of the second.
pub fn compare_with(model: &mut Model, brought: BroughtFile) {
    let Some(after) = program_in(model, &brought) else { return };
    let source = model.state.program.source.clone();
    let name = model.document.origin.file.clone().unwrap_or("input".into());
    let before = files::split(&source).map_or(File { name: &name, bytes: &source }, |pair| pair[0]);
    let mut kept = State { running: model.state.running.clone(), ..State::default() };
    kept.program.shader = model.state.program.shader;
    open_pair(model, before, File { name: &brought.name, bytes: &after }, kept);
}

pub fn swap(model: &mut Model) {
    let mut state = model.state.clone();
    let Some([before, after]) = files::split(&model.state.program.source) else { return };
    state.program.source = files::join(after, before).into();
    state.view.selection = None;
    state.view.selection_step = None;
    open_own(model, state, None, Arrival::FromOutside);
}

/// It opens at the changes, with the verdict below them.
fn open_pair(model: &mut Model, before: File, after: File, mut state: State) {
    state.program = Program { source: files::join(before, after).into(), ..state.program };
    state.view.step = Some(1);
    state.view.tab = Tab::Diff;
    open_own(model, state, None, Arrival::FromOutside);
}

/// The file itself, or the source of the link or the report in it. `None` after a notice.
fn program_in(model: &mut Model, file: &BroughtFile) -> Option<Rc<[u8]>> {
    let source = match opening::open(file.source.as_slice().into()) {
        Ok(opened) => opened.state.program.source,
        Err(error) => {
            model.screen.notify(refusal(Some(&file.name), &error));
            return None;
        }
    };
    if files::split(&source).is_some() {
        model
            .screen
            .notify(format!("{} holds two programs already. Open it by itself.", file.name));
        return None;
    }
    Some(source)
}

fn lateness(name: &str) -> i32 {
    let name = name.to_lowercase();
    let mut lateness = 0;
    for word in name.split(|c: char| !c.is_alphabetic()) {
        lateness += i32::from(LATER.contains(&word)) - i32::from(EARLIER.contains(&word));
    }
    lateness
}
