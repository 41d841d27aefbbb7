//! The reasons for which a difference may be no fault of a pass from elsewhere.

use std::collections::BTreeMap;

use super::{Difference, Relation};
use crate::analysis::live_values;
use crate::ir::{Function, Inst, Module, Scalar};
use crate::machine::opaque_kind;

/// A relative error up to this is put down to rounding.
const ROUNDING: f64 = 1e-2;

/// If there is none, the difference to report is left first.
pub(super) fn excuse(
    modules: [&Module; 2],
    relation: Relation,
    differences: &mut Vec<Difference>,
    agreed: usize,
) -> Option<String> {
    if relation == Relation::OwnPass {
        return None;
    }
    if differences.iter().all(|difference| difference.lanes_talked) {
        return Some(
            "not comparable: lanes talk to each other, so the order in which they run matters"
                .into(),
        );
    }
    differences.retain(|difference| !difference.lanes_talked);
    (relation == Relation::Foreign)
        .then(|| swapped_kind(modules).or_else(|| rounding(modules, differences, agreed)))?
}

fn swapped_kind(modules: [&Module; 2]) -> Option<String> {
    let kinds = |module: &Module| -> BTreeMap<_, _> {
        live(module).filter_map(|(func, inst)| opaque_kind(module, func, inst)).collect()
    };
    let [old, new] = modules.map(kinds);
    let added = new
        .keys()
        .find(|kind| !old.contains_key(*kind))
        .map(|kind| format!("the step brings in {kind}"));
    let replaced =
        old.iter().find(|&(kind, &is_replaceable)| is_replaceable && !new.contains_key(kind));
    let change = added.or(replaced.map(|(kind, _)| format!("the step does away with {kind}")))?;
    Some(format!("not comparable: {change}, and what that reads or writes is opaque"))
}

fn rounding(
    modules: [&Module; 2],
    differences: &mut [Difference],
    agreed: usize,
) -> Option<String> {
    let arithmetic = |module| {
        let mut counts = BTreeMap::new();
        for (opcode, inst) in live(module).filter_map(|(_, inst)| Some((inst.opcode()?, inst))) {
            if opcode.result().scalar == Scalar::Float {
                *counts.entry((opcode.name(), inst.size.bits)).or_insert(0) +=
                    usize::from(inst.size.width);
            }
        }
        counts
    };
    if arithmetic(modules[0]) == arithmetic(modules[1]) {
        return None;
    }
    // Rounding can tip a comparison, and so change a result by any amount, but only now and then.
    let is_small =
        |difference: &Difference| difference.float_error.is_some_and(|error| error <= ROUNDING);
    differences.sort_by_key(is_small);
    let (large, tried) = (
        differences.iter().filter(|difference| !is_small(difference)).count(),
        differences.len() + agreed,
    );
    let largest =
        differences.iter().filter_map(|difference| difference.float_error).fold(0.0, f64::max);
    match large {
        0 => Some(format!(
            "the step rewrites float arithmetic, and results differ by at most {largest:.1e} of their size"
        )),
        _ if 4 * large <= tried => Some(format!(
            "the step rewrites float arithmetic, which may explain why on {large} of {tried} inputs {}",
            differences[0].what
        )),
        _ => None,
    }
}

fn live(module: &Module) -> impl Iterator<Item = (&Function, &Inst)> {
    module.functions.iter().flat_map(|func| {
        let live = live_values(func);
        func.placed()
            .filter(move |&(_, value)| live[value])
            .map(move |(_, value)| (func, &func[value]))
    })
}
