//! The reasons for which a difference may be no fault of a pass from elsewhere.

use rustc_hash::FxHashMap;

use super::pair::{Pair, Relation};
use super::rounding::{is_small, rewrites_float_arithmetic, rounding};
use super::useful_insts;
use super::verdict::{Difference, Excuse, Hazard, Reason, Verdict};
use crate::ir::{BlockLabel, DerefStep, Effect, Function, Inst, Module, Op};
use crate::machine::{Interface, interfaces_of};
use crate::opcode::Family;

/// Excuses them all, or picks the one to report. `agreed` counts the inputs that showed none.
pub(super) fn judge_differences(
    modules: Pair<&Module>,
    relation: Relation,
    mut differences: Vec<Difference>,
    agreed: usize,
) -> Verdict {
    if relation != Relation::OwnPass {
        differences.retain(|difference| !difference.lanes_interact);
        if differences.is_empty() {
            return Verdict::Inconclusive(Reason::NotComparable(Excuse::LanesInteract));
        }
    }
    if relation == Relation::Foreign {
        if let Some(excuse) = why_not_comparable(modules) {
            return Verdict::Inconclusive(Reason::NotComparable(excuse));
        }
        if rewrites_float_arithmetic(modules) {
            // Those that rounding explains least come first.
            differences.sort_by_key(is_small);
            if let Some(rounding) = rounding(modules, &differences, agreed) {
                return Verdict::Inconclusive(Reason::Rounding(rounding));
            }
        }
    }
    Verdict::Differs(Box::new(differences.swap_remove(0)))
}

fn why_not_comparable(modules: Pair<&Module>) -> Option<Excuse> {
    swapped_interface(modules)
        .or_else(|| moved_unknown(modules))
        .or_else(|| lowered_hazard(modules))
}

/// The oracle cannot know that two ways of reaching the outside mean the same.
fn swapped_interface(modules: Pair<&Module>) -> Option<Excuse> {
    let Pair { before, after } = modules.map(interfaces);
    let added: Vec<_> = after.keys().filter(|&new| !before.contains_key(new)).cloned().collect();
    if !added.is_empty() {
        return Some(Excuse::AddsOpaque(added));
    }
    let mut removed = Vec::new();
    for (old, is_replaceable) in before {
        if is_replaceable && !after.contains_key(&old) {
            removed.push(old);
        }
    }
    if removed.is_empty() { None } else { Some(Excuse::RemovesOpaque(removed)) }
}

/// Whether each is replaceable.
fn interfaces(module: &Module) -> FxHashMap<Interface, bool> {
    let mut interfaces = FxHashMap::default();
    for func in &module.functions {
        for inst in useful_insts(func) {
            for used in interfaces_of(module, func, inst) {
                interfaces.insert(used.interface, used.is_replaceable);
            }
        }
    }
    interfaces
}

/// An unknown intrinsic that has a result, and where it stands.
#[derive(PartialEq)]
struct UnknownIntrinsic<'a> {
    name: &'a str,
    block: &'a BlockLabel,
    earlier_effects: usize,
}

/// We take an unknown intrinsic to have effects, where Mesa may know that it has none.
fn moved_unknown(modules: Pair<&Module>) -> Option<Excuse> {
    let Pair { before, after } = modules.map(unknown_intrinsics);
    let unmoved = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let moved = before.get(unmoved).or(after.get(unmoved))?;
    Some(Excuse::MovesUnknown(moved.name.into()))
}

fn unknown_intrinsics(module: &Module) -> Vec<UnknownIntrinsic<'_>> {
    let mut found = Vec::new();
    for func in &module.functions {
        let mut earlier_effects = 0;
        for (block, value) in func.placed() {
            let inst = &func[value];
            if inst.effect() != Effect::Writes || matches!(inst.op, Op::Store { .. }) {
                continue;
            }
            if let Some(intrinsic) = inst.as_intrinsic()
                && intrinsic.known().is_none()
                && inst.has_result()
            {
                let block = &func[block].label;
                found.push(UnknownIntrinsic { name: intrinsic.name(), block, earlier_effects });
            }
            earlier_effects += 1;
        }
    }
    found
}

/// The machines give a hazard one meaning, and its lowered form may have another.
fn lowered_hazard(modules: Pair<&Module>) -> Option<Excuse> {
    let Pair { before, after } = modules.map(hazards);
    before.into_iter().find(|hazard| !after.contains(hazard)).map(Excuse::Lowers)
}

fn hazards(module: &Module) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for func in &module.functions {
        hazards.extend(useful_insts(func).filter_map(|inst| hazard(func, inst)));
    }
    hazards
}

fn hazard(func: &Function, inst: &Inst) -> Option<Hazard> {
    use Family::{Idiv, Imod, Irem, Udiv, Umod};
    let divisor_or_index = inst.operands.get(1)?;
    if func.constant(divisor_or_index.reads(0)).is_some() {
        return None;
    }
    if matches!(inst.family(), Some(Idiv | Udiv | Irem | Imod | Umod)) {
        return Some(Hazard::Division);
    }
    let deref = inst.as_deref()?;
    if deref.step == DerefStep::Array && deref.mode.is_temporary() {
        return Some(Hazard::Indexing);
    }
    None
}
