//! Finds the first thing that two runs disagree on, and says it in words.

use std::collections::BTreeSet;

use super::Relation;
use crate::ir::{Module, Op, Value};
use crate::machine::{
    Inputs, Location, NUMBERED_BUFFERS, Observation, Outcome, Site, Stop, TraceEntry,
};
use crate::opcode::Cell;
use crate::scalar::float_value;
use crate::text::{ShortForm, literal};

#[derive(Clone, Debug)]
pub struct Difference {
    /// Gives the same result when it is run again.
    pub inputs: Inputs,
    pub lane: usize,
    pub what: String,
    /// The instruction that shows the difference, then those that feed it, nearest first.
    pub feeders: Vec<String>,
    /// Instructions that all lanes ran, in the longer of the two runs.
    pub steps: u64,
    pub(super) lanes_talked: bool,
    /// The largest relative error, if every difference is one between two floats.
    pub(super) float_error: Option<f64>,
}

const FEEDERS: usize = 8;
/// Buffers up to this many words are spelled out in a difference's inputs.
const SPELLED_WORDS: u64 = 256;

pub fn describe_stop(module: &Module, stop: &Stop) -> String {
    match stop {
        Stop::OutOfFuel => "runs out of fuel".into(),
        Stop::OutOfMemory => "runs out of memory".into(),
        Stop::OutOfStack => "runs out of stack".into(),
        Stop::Undefined(site) => format!(
            "branches on, or stores through, an undefined value at `{}`",
            instruction(module, *site)
        ),
        Stop::Error(site, message) => {
            format!("fails at `{}`: {message}", instruction(module, *site))
        }
    }
}

fn instruction(module: &Module, site: Site) -> String {
    ShortForm::new(module, &module.functions[site.function]).instruction(site.value).string
}

/// One disagreement. `side` says which module `site` is in.
struct Found<'a> {
    side: usize,
    site: Site,
    order: u64,
    change: Change<'a>,
}

/// Side effects are numbered from 1, in the order of the lane's trace.
enum Change<'a> {
    Stops(&'a Stop),
    Memory(&'a Location, Values),
    Operand(usize, Values),
    /// With whether each run has a side effect of that number.
    Effect(usize, [bool; 2]),
}

#[derive(Clone, Copy)]
struct Values {
    cells: [Cell; 2],
    bits: u8,
}

pub(super) fn first_difference(
    modules: [&Module; 2],
    runs: [&Outcome; 2],
    inputs: &Inputs,
    is_given: bool,
    relation: Relation,
) -> Option<Difference> {
    let found = match &runs[1].stop {
        Some(stop @ (Stop::Undefined(site) | Stop::Error(site, _))) => {
            vec![Found { side: 1, site: *site, order: 0, change: Change::Stops(stop) }]
        }
        _ => {
            let traces = runs[0].traces.iter().zip(&runs[1].traces);
            let locations: BTreeSet<_> = runs.iter().flat_map(|run| run.written.keys()).collect();
            let at_location = |at| in_memory(at, runs.map(|run| run.written.get(at)));
            let in_effects = traces.filter_map(|(old, new)| in_traces([old, new]));
            in_effects.chain(locations.into_iter().filter_map(at_location)).collect()
        }
    };
    let float_error = found.iter().try_fold(0.0, |largest: f64, found| match found.change {
        Change::Memory(_, values) | Change::Operand(_, values) => {
            Some(largest.max(relative_error(values)?))
        }
        _ => None,
    });
    let Found { side, site, change, .. } =
        found.into_iter().min_by_key(|found| (found.site.lane, found.order))?;
    let (feeders, is_float) = feeders(modules[side], site);
    Some(Difference {
        inputs: if is_given { inputs.clone() } else { spelled_out(inputs, runs) },
        lane: site.lane,
        what: describe(change, modules[1], is_float, relation == Relation::Machines),
        feeders,
        steps: runs[0].steps.max(runs[1].steps),
        lanes_talked: runs.iter().any(|run| run.lanes_talked),
        float_error,
    })
}

fn in_memory<'a>(location: &'a Location, seen: [Option<&Observation>; 2]) -> Option<Found<'a>> {
    let side = usize::from(seen[1].is_some());
    let &Observation { writer: site, order, initial, size, .. } = seen[side]?;
    let untouched = (initial.unwrap_or(0), initial.map_or(0, |_| u64::MAX >> (64 - size)));
    let [(old, was_defined), (new, is_defined)] =
        seen.map(|seen| seen.map_or(untouched, |seen| (seen.bits, seen.defined)));
    if ((old ^ new) | !is_defined) & was_defined == 0 {
        return None;
    }
    let cells = [Some(old), (was_defined & !is_defined == 0).then_some(new)];
    Some(Found {
        side,
        site,
        order,
        change: Change::Memory(location, Values { cells, bits: size }),
    })
}

fn in_traces(traces: [&[TraceEntry]; 2]) -> Option<Found<'static>> {
    let differs = |(old, new): &(&Cell, &Cell)| old.is_some() && old != new;
    (0..traces[0].len().max(traces[1].len())).find_map(|index| {
        let entries = traces.map(|trace| trace.get(index));
        let change = match entries {
            [Some(old), Some(new)]
                if old.key == new.key && old.operands.len() == new.operands.len() =>
            {
                let (&old, &new) = old.operands.iter().zip(&new.operands).find(differs)?;
                let bits = if old.max(new) > Some(u32::MAX.into()) { 64 } else { 32 };
                Change::Operand(index + 1, Values { cells: [old, new], bits })
            }
            _ => Change::Effect(index + 1, entries.map(|entry| entry.is_some())),
        };
        let side = usize::from(entries[1].is_some());
        Some(Found { side, site: entries[side]?.site, order: 0, change })
    })
}

fn describe(change: Change, second: &Module, is_float: bool, between_machines: bool) -> String {
    let both = |values: Values| values.cells.map(|cell| shown(cell, values.bits, is_float));
    match (change, between_machines) {
        (Change::Stops(stop), false) => {
            format!("the first run finishes, but the second {}", describe_stop(second, stop))
        }
        (Change::Stops(stop), true) => {
            format!(
                "the lane machine finishes, but the wave machine {}",
                describe_stop(second, stop)
            )
        }
        (Change::Memory(location, values), false) => {
            let [old, new] = both(values);
            format!("{location} was {old}, and is now {new}")
        }
        (Change::Memory(location, values), true) => {
            let [lane, wave] = both(values);
            format!("{location} is {lane} on the lane machine, but {wave} on the wave machine")
        }
        (Change::Operand(number, values), false) => {
            let [old, new] = both(values);
            format!("side effect {number} was given {old}, and is now given {new}")
        }
        (Change::Operand(number, values), true) => {
            let [lane, wave] = both(values);
            format!(
                "side effect {number} is given {lane} on the lane machine, but {wave} on the wave machine"
            )
        }
        (Change::Effect(number, happens), _) => {
            let fate = match (happens, between_machines) {
                ([true, true], false) => "is now another operation",
                ([true, false], false) => "no longer happens",
                ([false, _], false) => "did not happen before",
                ([true, true], true) => "is another operation on the wave machine",
                ([true, false], true) => "happens only on the lane machine",
                ([false, _], true) => "happens only on the wave machine",
            };
            format!("side effect {number} {fate}")
        }
    }
}

fn shown(cell: Cell, size: u8, is_float: bool) -> String {
    cell.map_or("undefined".into(), |bits| literal(bits, size, is_float))
}

/// `None` unless both could be floats. Small integers would be denormals, and so are not.
fn relative_error(Values { cells: [old, new], bits: size }: Values) -> Option<f64> {
    let [old, new] = [old?, new?].map(|bits| float_value(bits, size));
    let is_float = |value: f64| value == 0.0 || value.is_nan() || value.abs() > 1e-30;
    // Near zero, cancellation makes a tiny error relatively large.
    let error = (old - new).abs() / old.abs().max(new.abs()).max(0.1);
    (is_float(old) && is_float(new)).then_some(if error.is_nan() { 1.0 } else { error })
}

/// Also says whether the instruction takes a float.
fn feeders(module: &Module, site: Site) -> (Vec<String>, bool) {
    let func = &module.functions[site.function];
    let form = ShortForm::new(module, func);
    let (mut found, mut visited): (Vec<Value>, _) = (vec![site.value], 0);
    while let Some(&value) = found.get(visited).filter(|_| found.len() < 8 * FEEDERS) {
        for operand in func[value].operands.iter().take(FEEDERS) {
            if !found.contains(&operand.value) {
                found.push(operand.value);
            }
        }
        visited += 1;
    }
    let inst = &func[site.value];
    let stored = inst.operands.get(usize::from(matches!(inst.op, Op::Store { .. })));
    found.retain(|&value| value == site.value || !form.is_hidden(value));
    let shown = found.iter().take(FEEDERS);
    let mut lines: Vec<_> = shown.map(|&value| form.instruction(value).string).collect();
    if found.len() > FEEDERS {
        lines.push("… and those that feed these".into());
    }
    (lines, stored.is_some_and(|stored| form.is_float(stored.value, 0)))
}

/// Seeded inputs with the storage buffers written out, so that a person can read and edit them.
fn spelled_out(inputs: &Inputs, runs: [&Outcome; 2]) -> Inputs {
    let touched = || runs.iter().flat_map(|run| &run.touched_words);
    let too_large: BTreeSet<_> = touched()
        .filter(|((_, index), _)| *index >= SPELLED_WORDS)
        .map(|((buffer, _), _)| buffer)
        .collect();
    let mut inputs = inputs.clone();
    for (&(buffer, index), &word) in touched()
        .filter(|((buffer, _), _)| *buffer < NUMBERED_BUFFERS && !too_large.contains(buffer))
    {
        inputs.set_word(buffer, index, word);
    }
    inputs
}
