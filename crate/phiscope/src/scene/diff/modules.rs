//! A whole module against another: its header and variables, and then each function.

use std::collections::BTreeSet;
use std::rc::Rc;

use phiscope_core::check::{Pair, Relation};
use phiscope_core::ir::Module;
use phiscope_core::text::print_short;
use phiscope_protocol::scene::{Change, Code};
use phiscope_protocol::{DiffLine, Syntax};

use super::{diff_of_frames, marked};
use crate::frame::{Counterparts, Frame, counterparts};

pub struct Section {
    /// `None` for what stands outside the functions.
    pub function: Option<String>,
    pub lines: Vec<DiffLine>,
}

pub fn diff_of_modules(modules: Pair<&Rc<Module>>, relation: Relation) -> Vec<Section> {
    let Pair { before, after } = modules;
    let mut sections = vec![Section { function: None, lines: changed_declarations(before, after) }];
    for Counterparts { before: old, after: new } in counterparts(before, after) {
        let old = old.map(|index| Frame::first(before.clone(), index));
        let new = new.map(|index| match &old {
            // Our passes keep ids, so there is nothing to match.
            Some(old) if relation == Relation::Foreign => old.followed_by(after.clone(), index),
            _ => Frame::first(after.clone(), index),
        });
        let (frame, lines) = match (&old, &new) {
            (Some(old), Some(new)) => (new, diff_of_frames(old, new, Syntax::Short)),
            (Some(old), None) => (old, all_lines(old, Change::Removed)),
            (None, Some(new)) => (new, all_lines(new, Change::Added)),
            (None, None) => unreachable!("a function is in one of the modules"),
        };
        sections.push(Section { function: Some(frame.func().name.clone()), lines });
    }
    sections
}

fn all_lines(frame: &Frame, change: Change) -> Vec<DiffLine> {
    marked(&diff_of_frames(frame, frame, Syntax::Short), change).collect()
}

/// Their order means nothing, so only those that one side lacks are listed.
fn changed_declarations(before: &Module, after: &Module) -> Vec<DiffLine> {
    let old = declarations(before, after);
    let new = declarations(after, before);
    let line = |change, text: &String| DiffLine {
        change,
        depth: 0,
        code: Code::plain(text.clone()),
        lines: Vec::new(),
    };
    let mut lines: Vec<_> = old.difference(&new).map(|text| line(Change::Removed, text)).collect();
    lines.extend(new.difference(&old).map(|text| line(Change::Added, text)));
    lines
}

/// Each version of Mesa prints other entries in a header, so only those that both have count.
/// The source's hash says nothing of the code.
fn declarations(module: &Module, other: &Module) -> BTreeSet<String> {
    let variables = Module { globals: module.globals.clone(), ..Module::default() };
    let mut lines: BTreeSet<_> = print_short(&variables).lines().map(str::to_owned).collect();
    lines.remove("");
    let other_entries: Vec<_> = other.header.iter().map(|line| header_entry(line)).collect();
    for (key, value) in module.header.iter().map(|line| header_entry(line)) {
        let is_shared = other_entries.iter().any(|(other_key, _)| *other_key == key);
        if is_shared && !key.starts_with("source_") {
            lines.insert(format!("{key}:{value}"));
        }
    }
    lines
}

/// `workgroup-size` has become `workgroup_size`.
fn header_entry(line: &str) -> (String, &str) {
    let (key, value) = line.split_once(':').unwrap_or((line, ""));
    (key.replace('-', "_"), value)
}
