//! What may explain a difference that a pass from elsewhere makes.
//!
//! Each excuse is put to the test: a module is run again with just that one thing perturbed, and
//! the excuse counts only for the results that this moves, and only as far as it moves them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{Comparison, is_inexact_float};
use super::disagreements::{Disagreement, Moment};
use super::linking::lacks_output;
use super::mismatch::{Change, Values};
use super::pair::{Pair, SIDES, Side};
use super::slice::{Through, backward_slice};
use super::trial::Runs;
use super::verdict::Excuse;
use crate::ir::{Effect, Inst, InstId};
use crate::machine::{Location, Oracle, Outcome, Perturbation};
use crate::opcode::{Cell, Opcode};
use crate::scalar::{float_bits, float_value, signed_value};

/// The nudges are random, and a comparison that rounding has tipped tips in only half of the
/// reruns. So a difference stands only after this many.
const NUDGED_RERUNS: u64 = 48;
/// In units of the last place. The small ones can hit an equality that the large ones jump over.
const NUDGES: [u32; 6] = [16, 16, 4, 16, 1, 1];
/// Two compilers have their own formulas for `asin` and its kin, which Vulkan allows 4,096 units.
const ROUGHER: u32 = 64;
/// How much further than any rerun a result may be off.
const MARGIN: f64 = 4.0;
const SCRAMBLED_RERUNS: u64 = 24;
/// A relative error up to this is no more than rounding usually makes.
const SMALL_ERROR: f64 = 1e-2;
/// A unit in the last place of 1.
const ABSOLUTE_ERROR: f64 = f32::EPSILON as f64;
const SLICE: usize = 4_096;
const NEAR_SLICE: usize = 64;

impl Comparison<'_> {
    /// Keeps those that are larger than the first module's own sensitivity to rounding. Returns one
    /// that cannot be judged, if there is such: a nudge mostly kept the rerun from getting there.
    pub(super) fn drop_rounding(
        &self,
        found: &mut Vec<Disagreement>,
        runs: &Runs,
        oracle: &mut Oracle,
    ) -> Option<Disagreement> {
        self.drop_what_no_rerun_shows(found);
        if !self.rewrites_floats {
            return None;
        }
        let mut open: Vec<_> = found.drain(..).map(|one| (one, 0)).collect();
        for salt in 0..NUDGED_RERUNS {
            if open.is_empty() {
                break;
            }
            let units = NUDGES[salt as usize % NUDGES.len()];
            let units =
                if units > 1 && self.spans_two_compilers() { ROUGHER * units } else { units };
            let rerun = self.rerun(Side::Before, runs, oracle, Perturbation::Nudge { salt, units });
            open.retain_mut(|(one, judged)| {
                let Some(nudged) = one.found_in(&rerun) else { return true };
                *judged += 1;
                !moves_as_far(one, one.found_in(&runs.outcomes.before).flatten(), nudged)
            });
        }
        let mut unjudged = None;
        for (one, judged) in open {
            if judged >= NUDGED_RERUNS / 2 {
                found.push(one);
            } else {
                unjudged.get_or_insert(one);
            }
        }
        unjudged
    }

    /// The second module may make a -0, or lose the last bits of a sum near 1, where the first has
    /// nothing to nudge. No operation, however exact, promises the sign of a NaN.
    fn drop_what_no_rerun_shows(&self, found: &mut Vec<Disagreement>) {
        let mut slices = FxHashMap::default();
        found.retain(|one| {
            let mut comes_of = |side: Side, is_cause: fn(&Inst) -> bool| {
                let Some(Moment { site, .. }) = one.moments.on(side) else { return false };
                let module = self.modules().on(side);
                let slice = slices.entry((side, site.id()));
                let slice = slice.or_insert_with(|| {
                    backward_slice(module, site.id(), Through::Everything, NEAR_SLICE)
                });
                slice.iter().any(|&id| is_cause(module.inst(id)))
            };
            let Some([old, new]) = floats_of(one) else { return true };
            let is_explained = if old.is_nan() && new.is_nan() {
                one.values().is_some_and(are_plain_nans) && comes_of(Side::Before, involves_floats)
            } else if old == new {
                self.rewrites_floats
                    && (comes_of(Side::Before, is_inexact_float)
                        || comes_of(Side::After, is_inexact_float))
            } else {
                let is_tiny = (old - new).abs() <= ABSOLUTE_ERROR && is_small(one);
                self.rewrites_floats && is_tiny && comes_of(Side::Before, is_inexact_float)
            };
            !is_explained
        });
    }

    /// Whether just one of the modules has been through Mesa, which prints a hash of the source.
    fn spans_two_compilers(&self) -> bool {
        let is_dump = self
            .modules()
            .map(|module| module.header.iter().any(|line| line.starts_with("source_")));
        is_dump.before != is_dump.after
    }

    /// Keeps those that do not depend on an instruction whose meaning is in doubt.
    pub(super) fn drop_doubtful(
        &self,
        found: &mut Vec<Disagreement>,
        runs: &Runs,
        oracle: &mut Oracle,
    ) {
        let has_doubtful_effect = SIDES.map(|side| self.has_doubtful_effect(side, runs));
        found.retain(|one| {
            !self.is_doubtful_effect(one, has_doubtful_effect) && !self.is_dropped_output(one)
        });
        let has_gained_write = writes_elsewhere(runs.outcomes.as_ref());
        for salt in 0..SCRAMBLED_RERUNS {
            for side in SIDES.both() {
                if found.is_empty() || self.doubts.as_ref().on(side).is_empty() {
                    continue;
                }
                let rerun = self.rerun(side, runs, oracle, Perturbation::Scramble { salt });
                let usual = runs.outcomes.as_ref().on(side);
                let moved_writers = moved_writers(usual, &rerun);
                let displaced_writers = displaced_writers(usual, &rerun);
                let mut has_moved_writes = FxHashMap::default();
                found.retain(|one| {
                    if !one.is_one_sided_write() {
                        let is_moved_elsewhere = writer_of(one, side)
                            .is_some_and(|writer| moved_writers.contains(&writer));
                        let is_displaced = one
                            .moments
                            .on(side)
                            .is_some_and(|moment| displaced_writers.contains(&moment.site.id()));
                        return !is_moved_elsewhere
                            && !is_displaced
                            && one.found_in(usual) == one.found_in(&rerun);
                    }
                    let lane = one.moment().site.lane;
                    // Another address explains a lost write only if it has turned up elsewhere.
                    !*has_moved_writes.entry(lane).or_insert_with(|| {
                        let [old, new] = [usual, &rerun].map(|run| places_written(run, lane));
                        old.len() != new.len()
                            || (old != new && has_gained_write)
                            || rerun.lane_steps[lane].is_none()
                    })
                });
            }
        }
    }

    /// The doubt to name for a disagreement: the nearest that feeds it, or else any.
    pub(super) fn doubt_behind(&self, one: &Disagreement) -> Option<Excuse> {
        if self.is_dropped_output(one) {
            return Some(Excuse::Relinked { are_outputs: true });
        }
        for side in [Side::After, Side::Before] {
            let Some(moment) = one.moments.on(side) else { continue };
            let slice =
                backward_slice(self.modules().on(side), moment.site.id(), Through::Operands, SLICE);
            if let Some(excuse) = slice.iter().find_map(|id| self.doubts.as_ref().on(side).get(id))
            {
                return Some(excuse.clone());
            }
        }
        self.doubts.after.values().chain(self.doubts.before.values()).next().cloned()
    }

    fn is_dropped_output(&self, one: &Disagreement) -> bool {
        let Change::Memory(location, _) = &one.change else { return false };
        let Pair { before, after } = self.modules();
        one.moments.after.is_none()
            && lacks_output(after, location)
            && !lacks_output(before, location)
    }

    /// Whether one ran that might stand for a write or a side effect of the other module.
    fn has_doubtful_effect(&self, side: Side, runs: &Runs) -> bool {
        let module = self.modules().on(side);
        let mut doubtful = self.doubts.as_ref().on(side).keys();
        doubtful.any(|&id| {
            let inst = module.inst(id);
            inst.effect() == Effect::Writes
                && self.has_run(side, id, runs.outcomes.as_ref().on(side))
        })
    }

    fn is_doubtful_effect(&self, one: &Disagreement, has_doubtful_effect: Pair<bool>) -> bool {
        let on_side = |side: Side| match (one.moments.on(side), &one.change) {
            (_, Change::SecondStops(_) | Change::Race(_)) => false,
            (None, _) | (_, Change::Effect { .. }) => has_doubtful_effect.on(side),
            (Some(moment), _) => self.doubts.as_ref().on(side).contains_key(&moment.site.id()),
        };
        on_side(Side::Before) || on_side(Side::After)
    }
}

/// Whether a rerun, which gave `nudged` for `usual`, has moved as far as the second module did.
fn moves_as_far(one: &Disagreement, usual: Cell, nudged: Cell) -> bool {
    match (one.values(), usual, nudged) {
        _ if nudged == usual => false,
        // The rerun has gained or lost the write or the side effect.
        (None, ..) | (_, None, _) | (_, _, None) => true,
        (Some(values), Some(old), Some(nudged)) => {
            let is_near =
                |new| gap(old, new, values.bits) <= MARGIN * gap(old, nudged, values.bits);
            // Where last bits move a float by half of itself, no margin is safe.
            let size = float_value(old, values.bits).abs();
            let is_chaotic = size > 1e-30 && gap(old, nudged, values.bits) >= size / 2.0;
            values.cells.after.is_some_and(|new| is_chaotic || is_near(new))
        }
    }
}

/// Whether a lane of the second module writes where it did not in the first.
fn writes_elsewhere(runs: Pair<&Outcome>) -> bool {
    runs.after.written.iter().any(|(location, write)| {
        runs.before.written.get(location).is_none_or(|old| old.writer.lane != write.writer.lane)
    })
}

/// An instruction, and which of four neighbouring words it wrote: roughly, one of its components.
type Writer = (InstId, u64);

/// Those with any result that the rerun has moved. A clamp may hide that in one lane and not the next.
fn moved_writers(usual: &Outcome, rerun: &Outcome) -> FxHashSet<Writer> {
    let mut moved = FxHashSet::default();
    for (location, write) in &usual.written {
        if let Location::Word(_, word) = location
            && rerun.written.get(location).is_some_and(|again| again.bits != write.bits)
        {
            moved.insert((write.writer.id(), word % 4));
        }
    }
    moved
}

/// Those that write to another place in the rerun.
fn displaced_writers(usual: &Outcome, rerun: &Outcome) -> FxHashSet<InstId> {
    let gained = rerun.written.iter().filter(|(location, _)| !usual.written.contains_key(location));
    gained.map(|(_, write)| write.writer.id()).collect()
}

fn writer_of(one: &Disagreement, side: Side) -> Option<Writer> {
    let Change::Memory(Location::Word(_, word), _) = one.change else { return None };
    Some((one.moments.on(side)?.site.id(), word % 4))
}

/// Those that a lane was the last to write.
fn places_written(run: &Outcome, lane: usize) -> Vec<&Location> {
    let own = run.written.iter().filter(|(_, write)| write.writer.lane == lane);
    own.map(|(location, _)| location).collect()
}

/// Memory has no types. Small integers look like denormals, which lie as far apart as they do.
fn gap(a: u64, b: u64, bits: u8) -> f64 {
    let gap = (float_value(a, bits) - float_value(b, bits)).abs();
    if bits >= 16 && gap.is_finite() {
        return gap;
    }
    signed_value(a, bits).abs_diff(signed_value(b, bits)) as f64
}

/// The two values, if both are defined and wide enough to be floats.
fn floats_of(one: &Disagreement) -> Option<[f64; 2]> {
    let Values { cells, bits } = one.values().filter(|values| values.bits >= 16)?;
    Some([cells.before?, cells.after?].map(|cell| float_value(cell, bits)))
}

/// Small negative integers look like NaNs too.
fn are_plain_nans(values: Values) -> bool {
    let sign = 1 << (values.bits - 1);
    let plain = float_bits(f64::NAN, values.bits);
    values.cells.both().into_iter().all(|cell| cell.is_some_and(|bits| bits & !sign == plain))
}

fn involves_floats(inst: &Inst) -> bool {
    inst.opcode().is_some_and(Opcode::involves_floats)
}

/// Small integers would be denormals.
fn could_be_float(value: f64) -> bool {
    value == 0.0 || value.abs() > 1e-30
}

/// Whether it looks like an error of rounding, and not like one that the program has blown up.
pub(super) fn is_small(one: &Disagreement) -> bool {
    let Some([old, new]) = floats_of(one) else { return false };
    // Near zero, cancellation makes a tiny error relatively large.
    let scale = old.abs().max(new.abs()).max(0.1);
    could_be_float(old) && could_be_float(new) && (old - new).abs() <= SMALL_ERROR * scale
}
