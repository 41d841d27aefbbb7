//! Picks the first thing that two runs disagree on, and adds what helps to find its cause.

use std::collections::BTreeSet;

use super::disagreements::{Disagreement, disagreements};
use super::mismatch::{Change, Mismatch};
use super::pair::{Pair, Side};
use super::verdict::{Difference, Link};
use crate::ir::{Function, Module, Value};
use crate::machine::{Inputs, NUMBERED_BUFFERS, Oracle, Outcome, Runner, Site};

/// The search for a difference's feeders ends at this many.
const FEEDERS: usize = 64;
/// Operands of one instruction that it follows.
const FOLLOWED_OPERANDS: usize = 8;
/// Buffers up to this many words are spelled out in a difference's inputs.
const SPELLED_WORDS: u64 = 256;

pub(super) fn first_difference(
    modules: Pair<&Module>,
    runs: Pair<&Outcome>,
    inputs: &Inputs,
) -> Option<Difference> {
    let all = disagreements(runs);
    let first = all.iter().min_by_key(|found| (found.site.lane, found.order))?;

    let chain_on = |side| chain(modules.on(side), site_on(side, runs.on(side), first));
    Some(Difference {
        inputs: inputs.clone(),
        what: Mismatch { change: first.change.clone(), site: first.site, side: first.side },
        chains: Pair { before: chain_on(Side::Before), after: chain_on(Side::After) },
        steps: runs.before.steps.max(runs.after.steps),
        lanes_interact: runs.before.lanes_interact || runs.after.lanes_interact,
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

/// The instruction that does, in this run, what the runs disagree on.
fn site_on(side: Side, run: &Outcome, found: &Disagreement) -> Option<Site> {
    match &found.change {
        Change::SecondStops(_) => (side == found.side).then_some(found.site),
        Change::Memory(location, _) => Some(run.written.get(location)?.writer),
        Change::Operand { effect, .. } | Change::Effect { effect, .. } => {
            Some(run.traces[found.site.lane].get(effect - 1)?.site)
        }
    }
}

/// Its values are yet to be filled in.
fn chain(module: &Module, start: Option<Site>) -> Vec<Link> {
    let Some(Site { function, value, .. }) = start else { return Vec::new() };
    let feeders = nearest_feeders(&module.functions[function], value);
    feeders.into_iter().map(|value| Link { function, value, cells: Vec::new() }).collect()
}

/// Runs a program again, to see what its chain holds in one lane.
pub(super) fn fill_in(
    chain: &mut [Link],
    runner: &mut Runner,
    inputs: &Inputs,
    lane: usize,
    fuel: u64,
) {
    runner.watched = chain.first().map(|link| link.function);
    let run = runner.run(inputs, &mut Oracle::new(inputs.seed), fuel);
    let Some(watched) = run.watched.get(lane) else { return };
    for link in chain {
        link.cells = watched.values.get(&link.value).cloned().unwrap_or_default();
    }
}

/// Breadth first.
fn nearest_feeders(func: &Function, start: Value) -> Vec<Value> {
    let mut found = vec![start];
    let mut visited = 0;
    while visited < found.len() && found.len() < FEEDERS {
        for operand in func[found[visited]].operands.iter().take(FOLLOWED_OPERANDS) {
            if !found.contains(&operand.value) {
                found.push(operand.value);
            }
        }
        visited += 1;
    }
    found
}

/// Writes out the storage buffers of seeded inputs, so that a person can read and edit them.
pub(super) fn with_buffers_spelled_out(seeded: &Inputs, runs: Pair<&Outcome>) -> Inputs {
    let touched = runs.before.touched_words.iter().chain(&runs.after.touched_words);
    let mut too_large = BTreeSet::new();
    for (word, _) in touched.clone() {
        if word.index >= SPELLED_WORDS {
            too_large.insert(word.buffer);
        }
    }
    let mut inputs = seeded.clone();
    for (word, &initial) in touched {
        if word.buffer < NUMBERED_BUFFERS && !too_large.contains(&word.buffer) {
            inputs.set_word(word.buffer, word.index, initial);
        }
    }
    inputs
}
