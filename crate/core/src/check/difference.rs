//! Picks the first thing that two runs disagree on, and adds what helps to find its cause.

use std::collections::BTreeSet;

use super::disagreements::{Disagreement, disagreements};
use super::mismatch::Mismatch;
use super::pair::{Pair, Relation};
use super::verdict::Difference;
use crate::ir::{Function, Module, Op, Value};
use crate::machine::{Inputs, NUMBERED_BUFFERS, Outcome};
use crate::text::ShortForm;

/// Instructions that a difference lists.
const FEEDERS: usize = 8;
/// Buffers up to this many words are spelled out in a difference's inputs.
const SPELLED_WORDS: u64 = 256;

pub(super) fn first_difference(
    modules: Pair<&Module>,
    runs: Pair<&Outcome>,
    inputs: &Inputs,
    relation: Relation,
) -> Option<Difference> {
    let all = disagreements(runs, modules.after);
    let first = all.iter().min_by_key(|found| (found.site.lane, found.order))?;

    let module = modules.on(first.side);
    let func = &module.functions[first.site.function];
    let form = ShortForm::new(module, func);
    let is_float = takes_float(func, &form, first.site.value);
    Some(Difference {
        inputs: inputs.clone(),
        lane: first.site.lane,
        what: Mismatch { change: first.change.clone(), relation, is_float },
        feeders: feeder_lines(func, &form, first.site.value),
        steps: runs.before.steps.max(runs.after.steps),
        lanes_talked: runs.before.lanes_talked || runs.after.lanes_talked,
        float_error: largest_float_error(&all),
    })
}

fn largest_float_error(all: &[Disagreement]) -> Option<f64> {
    let mut largest = 0.0;
    for disagreement in all {
        largest = f64::max(largest, disagreement.relative_error()?);
    }
    Some(largest)
}

/// Whether what the instruction stores or passes on is a float.
fn takes_float(func: &Function, form: &ShortForm, value: Value) -> bool {
    let inst = &func[value];
    let index = if matches!(inst.op, Op::Store { .. }) { 1 } else { 0 };
    inst.operands.get(index).is_some_and(|taken| form.is_float(taken.value, 0))
}

fn feeder_lines(func: &Function, form: &ShortForm, start: Value) -> Vec<String> {
    let mut feeders = nearest_feeders(func, start);
    feeders.retain(|&value| value == start || !form.is_hidden(value));
    let shown = feeders.iter().take(FEEDERS);
    let mut lines: Vec<_> = shown.map(|&value| form.instruction(value).string).collect();
    if feeders.len() > FEEDERS {
        lines.push("… and those that feed these".into());
    }
    lines
}

/// Breadth first. It finds more than are listed, as many have no line of their own.
fn nearest_feeders(func: &Function, start: Value) -> Vec<Value> {
    let mut found = vec![start];
    let mut visited = 0;
    while visited < found.len() && found.len() < 8 * FEEDERS {
        for operand in func[found[visited]].operands.iter().take(FEEDERS) {
            if !found.contains(&operand.value) {
                found.push(operand.value);
            }
        }
        visited += 1;
    }
    found
}

impl Difference {
    /// Writes out the storage buffers of seeded inputs, so that a person can read and edit them.
    pub(super) fn spell_out_buffers(&mut self, runs: Pair<&Outcome>) {
        let touched = runs.before.touched_words.iter().chain(&runs.after.touched_words);
        let mut too_large = BTreeSet::new();
        for (word, _) in touched.clone() {
            if word.index >= SPELLED_WORDS {
                too_large.insert(word.buffer);
            }
        }
        for (word, &initial) in touched {
            if word.buffer < NUMBERED_BUFFERS && !too_large.contains(&word.buffer) {
                self.inputs.set_word(word.buffer, word.index, initial);
            }
        }
    }
}
