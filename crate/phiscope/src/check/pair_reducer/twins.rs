//! The instructions that are the same in two programs: matched by structure, as the diff does.

use std::collections::BTreeMap;
use std::rc::Rc;

use phiscope_core::check::Pair;
use phiscope_core::ir::{Inst, InstId, Module, Value};
use phiscope_core::opcode::Cell;
use phiscope_core::reduce::edits::droppable_effects;
use phiscope_protocol::Machine;
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::Judge;
use crate::check::run::run;
use crate::frame::{Counterparts, Frame, counterparts};
use crate::timeline::operation_name;

pub struct Twins {
    modules: Pair<Rc<Module>>,
    /// In the second program's order.
    matched: Vec<Pair<InstId>>,
}

/// Instructions of both programs that give one value in the difference's lane.
pub struct SharedValue {
    pub insts: Pair<Vec<InstId>>,
    pub components: Vec<u64>,
}

/// What one lane last computed in the functions that were watched.
struct LaneValues {
    watched: Vec<usize>,
    cells: FxHashMap<InstId, Vec<Cell>>,
}

/// With so many changes from one bit to the next, a number is not met twice by chance.
const DISTINCTIVE_CHANGES: u32 = 8;

impl Twins {
    pub fn of(modules: Pair<&Module>) -> Self {
        let modules = modules.map(|module| Rc::new(module.clone()));
        let mut matched = Vec::new();
        for Counterparts { before, after } in counterparts(&modules.before, &modules.after) {
            let Some((before, after)) = before.zip(after) else { continue };
            let old = Frame::first(modules.before.clone(), before);
            let new = old.followed_by(modules.after.clone(), after);
            matched.extend(matched_instructions(&old, &new));
        }
        Self { modules, matched }
    }

    /// The side effects other than the culprits, in groups that can only go together: each with its
    /// twin, and then all that have none.
    pub fn effects(&self, culprits: &Pair<Option<InstId>>) -> Vec<Pair<Vec<InstId>>> {
        let others = |module, culprit| {
            let effects = droppable_effects(module).into_iter();
            effects.filter(|&effect| Some(effect) != culprit).collect::<FxHashSet<_>>()
        };
        let mut before = others(&self.modules.before, culprits.before);
        let mut after = others(&self.modules.after, culprits.after);
        let mut groups = Vec::new();
        for twins in &self.matched {
            // Where the programs take different arms, a culprit's twin does not run. It stays.
            let has_culprit =
                Some(twins.before) == culprits.before || Some(twins.after) == culprits.after;
            let can_both_go = before.contains(&twins.before) && after.contains(&twins.after);
            if has_culprit || can_both_go {
                before.remove(&twins.before);
                after.remove(&twins.after);
            }
            if can_both_go {
                groups.push(twins.map(|effect| vec![effect]));
            }
        }
        groups.push(Pair { before: Vec::from_iter(before), after: Vec::from_iter(after) });
        groups
    }

    /// The twins that give the same value. Where only one of them ran, its value does for both,
    /// and where neither did, any value does.
    pub fn matched_values(&self, judge: &Judge) -> Vec<SharedValue> {
        let lanes = self.lane_values(judge);
        let mut shared = Vec::new();
        for &twins in &self.matched {
            let old = inst(&self.modules.before, twins.before);
            let new = inst(&self.modules.after, twins.after);
            let is_watched = lanes.before.watched.contains(&twins.before.function)
                && lanes.after.watched.contains(&twins.after.function);
            let is_same_operation =
                old.size == new.size && operation_name(old) == operation_name(new);
            if !is_watched || !is_same_operation || !is_computed(old) {
                continue;
            }
            let zeros = vec![Some(0); old.size.width.into()];
            let cells = match (
                lanes.before.cells.get(&twins.before),
                lanes.after.cells.get(&twins.after),
            ) {
                (Some(first), Some(second)) if first != second => continue,
                // Two different comparisons are as likely as not to give the same answer.
                (Some(_), Some(_)) if old.size.bits == 1 && !self.read_alike(twins, &lanes) => {
                    continue;
                }
                (Some(cells), _) | (None, Some(cells)) => cells,
                (None, None) => &zeros,
            };
            if let Some(components) = defined(cells) {
                shared.push(SharedValue { insts: twins.map(|inst| vec![inst]), components });
            }
        }
        shared
    }

    /// For programs that are laid out too differently to be matched: the distinctive values that
    /// both come to by the same operation, wherever that stands.
    pub fn equal_values(&self, judge: &Judge) -> Vec<SharedValue> {
        let mut lanes = self.lane_values(judge);
        // These carry the difference, even if the other program has their value somewhere else.
        for twins in &self.matched {
            if lanes.before.cells.get(&twins.before) != lanes.after.cells.get(&twins.after) {
                lanes.before.cells.remove(&twins.before);
                lanes.after.cells.remove(&twins.after);
            }
        }
        let before = distinctive_values(&self.modules.before, &lanes.before);
        let mut after = distinctive_values(&self.modules.after, &lanes.after);
        let mut shared = Vec::new();
        for (result, before) in before {
            if let Some(after) = after.remove(&result) {
                let (_, components) = result;
                shared.push(SharedValue { insts: Pair { before, after }, components });
            }
        }
        shared
    }

    /// Whether their operands held the same values, in whatever order.
    fn read_alike(&self, twins: Pair<InstId>, lanes: &Pair<LaneValues>) -> bool {
        let operands_of = |module, id: InstId, lane: &LaneValues| {
            let mut held = Vec::new();
            for operand in &inst(module, id).operands {
                held.push(lane.cells.get(&InstId { value: operand.value, ..id }).cloned());
            }
            held.sort();
            held
        };
        operands_of(&self.modules.before, twins.before, &lanes.before)
            == operands_of(&self.modules.after, twins.after, &lanes.after)
    }

    /// A run watches one function, so only those that the difference comes through are watched.
    fn lane_values(&self, judge: &Judge) -> Pair<LaneValues> {
        let chains = judge.chains();
        let mut names = Vec::new();
        for (module, chain) in
            [(&self.modules.before, &chains.before), (&self.modules.after, &chains.after)]
        {
            names.push(&module.functions[module.entry()].name);
            names.extend(chain.iter().map(|link| &module.functions[link.function].name));
        }
        names.sort();
        names.dedup();
        self.modules.clone().map(|module| {
            let watched = names.iter().filter_map(|name| module.function_named(name)).collect();
            LaneValues::of(&module, watched, judge)
        })
    }
}

impl LaneValues {
    fn of(module: &Module, watched: Vec<usize>, judge: &Judge) -> Self {
        let mut cells = FxHashMap::default();
        for &function in &watched {
            let Ok(run) = run(module, &judge.inputs, Machine::Lane, function) else { continue };
            let Some(lane) = run.outcome.watched.into_iter().nth(judge.lane()) else { continue };
            for (value, held) in lane.values {
                cells.insert(InstId { function, value }, held);
            }
        }
        Self { watched, cells }
    }
}

fn matched_instructions(old: &Frame, new: &Frame) -> Vec<Pair<InstId>> {
    let old_by_key: FxHashMap<u32, Value> =
        old.func().placed().map(|(_, value)| (old.keys.value(value), value)).collect();
    let mut matched = Vec::new();
    for (_, value) in new.func().placed() {
        if let Some(&old_value) = old_by_key.get(&new.keys.value(value)) {
            let before = InstId { function: old.index, value: old_value };
            matched.push(Pair { before, after: InstId { function: new.index, value } });
        }
    }
    matched
}

/// By the name of the operation, and the components.
fn distinctive_values<'a>(
    module: &'a Module,
    lane: &LaneValues,
) -> BTreeMap<(&'a str, Vec<u64>), Vec<InstId>> {
    let is_distinctive = |bits: &u64| (bits ^ (bits >> 1)).count_ones() >= DISTINCTIVE_CHANGES;
    let mut by_value = BTreeMap::<_, Vec<_>>::new();
    for (&id, cells) in &lane.cells {
        if let Some(components) = defined(cells)
            && components.iter().any(is_distinctive)
            && is_computed(inst(module, id))
        {
            by_value.entry((operation_name(inst(module, id)), components)).or_default().push(id);
        }
    }
    by_value
}

fn inst(module: &Module, id: InstId) -> &Inst {
    &module.functions[id.function][id.value]
}

/// Whether a constant could stand in its place.
fn is_computed(inst: &Inst) -> bool {
    inst.has_result() && !inst.is_literal() && inst.as_deref().is_none()
}

fn defined(cells: &[Cell]) -> Option<Vec<u64>> {
    cells.iter().copied().collect()
}
