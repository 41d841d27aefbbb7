//! What may explain a difference that a pass from elsewhere makes.
//!
//! Each excuse is put to the test: a module is run again with just that one thing perturbed, and
//! the excuse counts only for the results that this moves, and only as far as it moves them.

use rustc_hash::FxHashMap;

use super::comparison::{Comparison, is_inexact_float};
use super::disagreements::{Disagreement, Moment};
use super::mismatch::{Change, Values};
use super::pair::{Pair, SIDES, Side};
use super::slice::{Through, backward_slice};
use super::trial::Runs;
use super::verdict::Excuse;
use crate::ir::Effect;
use crate::machine::{Location, Oracle, Outcome, Perturbation};
use crate::opcode::Cell;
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
        if !self.rewrites_floats {
            return None;
        }
        self.drop_signs_of_zero(found);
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

    /// The second module may make a -0 where the first has none to flip, so no rerun can show this.
    fn drop_signs_of_zero(&self, found: &mut Vec<Disagreement>) {
        let mut is_inexact = FxHashMap::default();
        found.retain(|one| {
            let mut comes_of_floats = |side: Side| {
                let Some(Moment { site, .. }) = one.moments.on(side) else { return false };
                *is_inexact.entry((side, site.id())).or_insert_with(|| {
                    let module = self.modules().on(side);
                    let slice = backward_slice(module, site.id(), Through::Everything, NEAR_SLICE);
                    slice.into_iter().any(|id| is_inexact_float(module.inst(id)))
                })
            };
            let is_sign = one.values().is_some_and(is_only_sign);
            !(is_sign && (comes_of_floats(Side::Before) || comes_of_floats(Side::After)))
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
        found.retain(|one| !self.is_doubtful_effect(one, has_doubtful_effect));
        let has_gained_write =
            found.iter().any(|one| one.is_one_sided_write() && one.side() == Side::After);
        for salt in 0..SCRAMBLED_RERUNS {
            for side in SIDES.both() {
                if found.is_empty() || self.doubts.as_ref().on(side).is_empty() {
                    continue;
                }
                let rerun = self.rerun(side, runs, oracle, Perturbation::Scramble { salt });
                let usual = runs.outcomes.as_ref().on(side);
                let mut has_moved_writes = FxHashMap::default();
                found.retain(|one| {
                    if !one.is_one_sided_write() {
                        return one.found_in(usual) == one.found_in(&rerun);
                    }
                    let lane = one.moment().site.lane;
                    // Another address explains a lost write only if it has turned up elsewhere.
                    !*has_moved_writes.entry(lane).or_insert_with(|| {
                        let [old, new] = [usual, &rerun].map(|run| places_written(run, lane));
                        old.len() != new.len() || (old != new && has_gained_write)
                    })
                });
            }
        }
    }

    /// The doubt to name for a disagreement: the nearest that feeds it, or else any.
    pub(super) fn doubt_behind(&self, one: &Disagreement) -> Option<Excuse> {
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
            values.cells.after.is_some_and(is_near)
        }
    }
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

/// Inexact arithmetic need not keep the sign of a zero, and none keeps that of a NaN.
fn is_only_sign(values: Values) -> bool {
    let Pair { before: Some(old), after: Some(new) } = values.cells else { return false };
    let sign = 1 << (values.bits - 1);
    let magnitude = old & !sign;
    values.bits >= 16
        && old ^ new == sign
        && (magnitude == 0 || magnitude == float_bits(f64::NAN, values.bits))
}

/// Whether it looks like an error of rounding, and not like one that the program has blown up.
pub(super) fn is_small(one: &Disagreement) -> bool {
    let Some(Values { cells: Pair { before: Some(old), after: Some(new) }, bits }) = one.values()
    else {
        return false;
    };
    let [old, new] = [old, new].map(|cell| float_value(cell, bits));
    // Small integers would be denormals.
    let is_float = |value: f64| value == 0.0 || value.abs() > 1e-30;
    // Near zero, cancellation makes a tiny error relatively large.
    let scale = old.abs().max(new.abs()).max(0.1);
    is_float(old) && is_float(new) && (old - new).abs() <= SMALL_ERROR * scale
}
