//! Finds the first thing that two runs disagree on, and says it in words.

use std::collections::BTreeSet;

use crate::ir::{Module, Op, Value};
use crate::machine::{Inputs, Location, Observation, Outcome, Site, Stop, TraceEntry};
use crate::opcode::{Cell, float_value};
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
struct Found {
    side: usize,
    site: Site,
    order: u64,
    what: Box<dyn FnOnce(bool) -> String>,
    float_error: Option<f64>,
}

pub(super) fn first_difference(
    modules: [&Module; 2],
    runs: [&Outcome; 2],
    inputs: &Inputs,
    is_given: bool,
) -> Option<Difference> {
    let mut found = Vec::new();
    if let Some(stop @ (Stop::Undefined(site) | Stop::Error(site, _))) = &runs[1].stop {
        let what =
            format!("the first run finishes, but the second {}", describe_stop(modules[1], stop));
        found.push(Found {
            side: 1,
            site: *site,
            order: 0,
            what: Box::new(|_| what),
            float_error: None,
        });
    } else {
        found.extend(
            runs[0].traces.iter().zip(&runs[1].traces).filter_map(|(a, b)| in_traces([a, b])),
        );
        let locations: BTreeSet<_> = runs.iter().flat_map(|run| run.written.keys()).collect();
        found.extend(
            locations
                .into_iter()
                .filter_map(|at| in_memory(at, runs.map(|run| run.written.get(at)))),
        );
    }
    let float_error =
        found.iter().try_fold(0.0, |largest: f64, found| Some(largest.max(found.float_error?)));
    let Found { side, site, what, .. } =
        found.into_iter().min_by_key(|found| (found.site.lane, found.order))?;
    let (feeders, is_float) = feeders(modules[side], site);
    let inputs = if is_given { inputs.clone() } else { spelled_out(inputs, runs) };
    let lanes_talked = runs.iter().any(|run| run.lanes_talked);
    Some(Difference {
        inputs,
        lane: site.lane,
        what: what(is_float),
        feeders,
        steps: runs[0].steps.max(runs[1].steps),
        lanes_talked,
        float_error,
    })
}

fn in_memory(location: &Location, seen: [Option<&Observation>; 2]) -> Option<Found> {
    let side = usize::from(seen[1].is_some());
    let &Observation { writer: site, order, initial, size, .. } = seen[side]?;
    let untouched = (initial.unwrap_or(0), initial.map_or(0, |_| u64::MAX >> (64 - size)));
    let [(old, was_defined), (new, is_defined)] =
        seen.map(|seen| seen.map_or(untouched, |seen| (seen.bits, seen.defined)));
    if ((old ^ new) | !is_defined) & was_defined == 0 {
        return None;
    }
    let (new, location) = ((was_defined & !is_defined == 0).then_some(new), location.clone());
    let what = move |is_float| {
        format!(
            "{location} was {}, and is now {}",
            shown(Some(old), size, is_float),
            shown(new, size, is_float)
        )
    };
    Some(Found {
        side,
        site,
        order,
        what: Box::new(what),
        float_error: relative_error(Some(old), new, size),
    })
}

fn in_traces(traces: [&Vec<TraceEntry>; 2]) -> Option<Found> {
    let differs = |(old, new): &(&Cell, &Cell)| old.is_some() && old != new;
    (0..traces[0].len().max(traces[1].len())).find_map(|index| {
        let entries = traces.map(|trace| trace.get(index));
        let (side, number) = (usize::from(entries[1].is_some()), index + 1);
        let (what, float_error): (Box<dyn FnOnce(bool) -> String>, _) = match entries {
            [Some(old), Some(new)]
                if old.key == new.key && old.operands.len() == new.operands.len() =>
            {
                let (&old, &new) = old.operands.iter().zip(&new.operands).find(differs)?;
                let size = if old.max(new) > Some(u32::MAX.into()) { 64 } else { 32 };
                let what = move |is_float| {
                    format!(
                        "side effect {number} was given {}, and is now given {}",
                        shown(old, size, is_float),
                        shown(new, size, is_float)
                    )
                };
                (Box::new(what), relative_error(old, new, size))
            }
            [Some(_), Some(_)] => {
                (Box::new(move |_| format!("side effect {number} is now another operation")), None)
            }
            [Some(_), None] => {
                (Box::new(move |_| format!("side effect {number} no longer happens")), None)
            }
            _ => (Box::new(move |_| format!("side effect {number} did not happen before")), None),
        };
        Some(Found { side, site: entries[side]?.site, order: 0, what, float_error })
    })
}

fn shown(cell: Cell, size: u8, is_float: bool) -> String {
    cell.map_or("undefined".into(), |bits| literal(bits, size, is_float))
}

/// `None` unless both could be floats. Small integers would be denormals, and so are not.
fn relative_error(old: Cell, new: Cell, size: u8) -> Option<f64> {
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
        let fresh: Vec<_> = func[value]
            .operands
            .iter()
            .map(|operand| operand.value)
            .filter(|operand| !found.contains(operand))
            .collect();
        found.extend(fresh);
        found.dedup();
        visited += 1;
    }
    let inst = &func[site.value];
    let stored = inst.operands.get(usize::from(matches!(inst.op, Op::Store { .. })));
    let shown =
        found.iter().filter(|&&value| value == site.value || !form.is_hidden(value)).take(FEEDERS);
    (
        shown.map(|&value| form.instruction(value).string).collect(),
        stored.is_some_and(|stored| form.is_float(stored.value, 0)),
    )
}

/// Seeded inputs with the storage buffers written out, so that a person can read and edit them.
fn spelled_out(inputs: &Inputs, runs: [&Outcome; 2]) -> Inputs {
    let touched = || runs.iter().flat_map(|run| &run.touched_words);
    let too_large: BTreeSet<_> = touched()
        .filter(|((_, index), _)| *index >= SPELLED_WORDS)
        .map(|((buffer, _), _)| buffer)
        .collect();
    let mut inputs = inputs.clone();
    for (&(buffer, index), &word) in
        touched().filter(|((buffer, _), _)| *buffer < 1024 && !too_large.contains(buffer))
    {
        let words = inputs.buffers.entry(buffer).or_default();
        words.resize(words.len().max(index as usize + 1), 0);
        words[index as usize] = word;
    }
    inputs
}
