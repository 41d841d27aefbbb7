//! The text of a step, against that of another.

use std::hash::BuildHasher;

use phiscope_core::ir::Module;
use phiscope_core::text::{Text, print_mesa};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::identity::{matches, without_names};
use crate::scene::{Change, Code};
use crate::state::State;
use crate::steps::Steps;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub change: Change,
    pub depth: usize,
    pub code: Code,
}

pub fn diff(steps: &Steps, step: usize, state: &State) -> Vec<DiffLine> {
    let base = steps.nearest(state.compared.or(Some(step.saturating_sub(1))));
    let is_renumbered = steps.last_dump(base) != steps.last_dump(step);
    let listing = |step| {
        let frame = Frame::new(steps, step, state.function.as_deref());
        if state.mesa_syntax { mesa_lines(&frame) } else { short_lines(&frame, is_renumbered) }
    };
    let ((old_shapes, old), (new_shapes, new)) = (listing(base), listing(step));
    let ends = (old.len(), new.len());
    let (mut old, mut new, mut lines, mut next) =
        (old.into_iter(), new.into_iter(), Vec::new(), (0, 0));
    for (before, after) in matches(&old_shapes, &new_shapes).into_iter().chain([ends]) {
        lines.extend(
            old.by_ref()
                .take(before - next.0)
                .map(|line| DiffLine { change: Change::Removed, ..line }),
        );
        lines.extend(
            new.by_ref()
                .take(after - next.1)
                .map(|line| DiffLine { change: Change::Added, ..line }),
        );
        lines.extend(old.next().and(new.next()));
        next = (before + 1, after + 1);
    }
    lines
}

/// Each line, and a hash of what must be equal for it to count as unchanged.
type Listing = (Vec<u64>, Vec<DiffLine>);

fn short_lines(frame: &Frame, ignores_names: bool) -> Listing {
    let line = |line: phiscope_core::text::Line| {
        let text = if ignores_names { without_names(&line.text) } else { line.text.string.clone() };
        let shape = FxBuildHasher.hash_one((text, line.value.map(|value| frame.keys.value(value))));
        (
            shape,
            DiffLine {
                change: Change::Same,
                depth: line.depth,
                code: Code::new(line.text, &frame.keys),
            },
        )
    };
    frame.short_form().lines(true).into_iter().map(line).unzip()
}

/// Mesa's syntax numbers in text order, so numbers and comments do not count.
fn mesa_lines(frame: &Frame) -> Listing {
    let alone = Module {
        functions: vec![frame.func().clone()],
        globals: frame.module.globals.clone(),
        ..Module::default()
    };
    let line = |text: &str| {
        let statement = text.split("//").next().unwrap_or_default();
        let code =
            Code::new(Text { string: text.trim_end().into(), marks: Vec::new() }, &frame.keys);
        (
            FxBuildHasher.hash_one(unnumbered(statement)),
            DiffLine { change: Change::Same, depth: 0, code },
        )
    };
    print_mesa(&alone).trim_end().lines().map(line).unzip()
}

/// Without spaces, and without the numbers of `%7` and `b3`.
fn unnumbered(statement: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '%' && c != '_';
    let parts = statement.split_inclusive(is_gap).flat_map(|piece| {
        let (word, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        [if matches!(stem, "%" | "b") { stem } else { word }, gap.trim()]
    });
    parts.collect()
}
