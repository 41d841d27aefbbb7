//! Finds everything that two runs disagree on.

use std::collections::BTreeSet;

use super::mismatch::{Change, EffectChange, Values};
use super::pair::{Pair, Side};
use crate::machine::{Location, Observation, Outcome, Site, Stop, TraceEntry};
use crate::scalar::float_value;

pub(super) struct Disagreement {
    /// The module that `site` is in.
    pub side: Side,
    pub site: Site,
    /// Of two in one lane, the lower is reported.
    pub order: u64,
    pub change: Change,
}

/// What a location holds at the end of a run.
struct Contents {
    bits: u64,
    /// Which of those bits are defined.
    defined: u64,
}

/// The first in each lane's trace, and one for each location. The first run has finished.
pub(super) fn disagreements(runs: Pair<&Outcome>) -> Vec<Disagreement> {
    if let Some(stop @ (Stop::Undefined(site) | Stop::Error(site, _))) = &runs.after.stop {
        let change = Change::SecondStops(stop.clone());
        return vec![Disagreement { side: Side::After, site: *site, order: 0, change }];
    }
    let mut found = Vec::new();
    for (before, after) in runs.before.traces.iter().zip(&runs.after.traces) {
        found.extend(in_traces(Pair { before, after }));
    }
    let locations: BTreeSet<_> =
        runs.before.written.keys().chain(runs.after.written.keys()).collect();
    for location in locations {
        found.extend(in_memory(location, runs.map(|run| run.written.get(location))));
    }
    found
}

fn in_traces(traces: Pair<&[TraceEntry]>) -> Option<Disagreement> {
    for index in 0..traces.before.len().max(traces.after.len()) {
        let entries = traces.map(|trace| trace.get(index));
        if let Some(change) = in_effect(index + 1, entries) {
            let side = entries.latest_side();
            return Some(Disagreement { side, site: entries.on(side)?.site, order: 0, change });
        }
    }
    None
}

fn in_effect(effect: usize, entries: Pair<Option<&TraceEntry>>) -> Option<Change> {
    let Some(old) = entries.before else {
        return Some(Change::Effect { effect, change: EffectChange::Gained });
    };
    let Some(new) = entries.after else {
        return Some(Change::Effect { effect, change: EffectChange::Lost });
    };
    if old.key != new.key || old.operands.len() != new.operands.len() {
        return Some(Change::Effect { effect, change: EffectChange::Replaced });
    }
    for (before, after) in old.operands.iter().zip(&new.operands) {
        if before.cell.is_some() && before.cell != after.cell {
            let cells = Pair { before: before.cell, after: after.cell };
            let values = Values { cells, bits: before.size.max(after.size) };
            return Some(Change::Operand { effect, values });
        }
    }
    None
}

fn in_memory(location: &Location, writes: Pair<Option<&Observation>>) -> Option<Disagreement> {
    let side = writes.latest_side();
    let latest = writes.on(side)?;
    let Pair { before: old, after: new } = writes.map(|write| match write {
        Some(write) => Contents { bits: write.bits, defined: write.defined },
        None => Contents::before(latest),
    });
    let changed_bits = (old.bits ^ new.bits) & old.defined;
    let lost_bits = old.defined & !new.defined;
    if changed_bits == 0 && lost_bits == 0 {
        return None;
    }
    let after = if lost_bits == 0 { Some(new.bits) } else { None };
    let values = Values { cells: Pair { before: Some(old.bits), after }, bits: latest.size };
    let change = Change::Memory(location.clone(), values);
    Some(Disagreement { side, site: latest.writer, order: latest.order, change })
}

impl Contents {
    /// What a run that leaves out this write finds there.
    fn before(write: &Observation) -> Self {
        match write.initial {
            Some(bits) => Self { bits, defined: u64::MAX >> (64 - write.size) },
            None => Self { bits: 0, defined: 0 },
        }
    }
}

impl Disagreement {
    /// `None` unless it is between two values that could both be floats.
    pub fn relative_error(&self) -> Option<f64> {
        let (Change::Memory(_, values) | Change::Operand { values, .. }) = self.change else {
            return None;
        };
        let old = float_value(values.cells.before?, values.bits);
        let new = float_value(values.cells.after?, values.bits);
        if !could_be_float(old) || !could_be_float(new) {
            return None;
        }
        // Near zero, cancellation makes a tiny error relatively large.
        let error = (old - new).abs() / old.abs().max(new.abs()).max(0.1);
        Some(if error.is_nan() { 1.0 } else { error })
    }
}

/// Small integers would be denormals, and so are not.
fn could_be_float(value: f64) -> bool {
    value == 0.0 || value.is_nan() || value.abs() > 1e-30
}
