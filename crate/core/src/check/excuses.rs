//! The reasons for which a difference may be no fault of a pass from elsewhere.

use std::collections::BTreeMap;

use super::{Difference, Relation};
use crate::analysis::live_values;
use crate::ir::{DerefStep, Effect, Function, Inst, Module, Op, Operand, Scalar, Value};
use crate::machine::opaque_kind;
use crate::opcode::{Family, Opcode};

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
    if relation != Relation::Foreign {
        return None;
    }
    let not_comparable = swapped_kind(modules)
        .or_else(|| moved_unknown(modules))
        .or_else(|| lowered_undefined(modules));
    not_comparable
        .map(|reason| format!("not comparable: {reason}"))
        .or_else(|| rounding(modules, differences, agreed))
}

fn swapped_kind(modules: [&Module; 2]) -> Option<String> {
    let kinds = |module: &Module| -> BTreeMap<_, _> {
        let kind = |(func, inst): (_, &Inst)| {
            let (kind, is_replaceable) = opaque_kind(module, func, inst)?;
            Some((kind, is_replaceable || matches!(inst.op, Op::Call(_))))
        };
        live(module).filter_map(kind).collect()
    };
    let [old, new] = modules.map(kinds);
    let added = new
        .keys()
        .find(|kind| !old.contains_key(*kind))
        .map(|kind| format!("the step brings in {kind}"));
    let replaced =
        old.iter().find(|&(kind, &is_replaceable)| is_replaceable && !new.contains_key(kind));
    let change = added.or(replaced.map(|(kind, _)| format!("the step does away with {kind}")))?;
    Some(format!("{change}, and what that reads or writes is opaque"))
}

/// We take an unknown intrinsic to have effects, where Mesa may know that it has none.
fn moved_unknown(modules: [&Module; 2]) -> Option<String> {
    let [old, new] = modules.map(|module| {
        let mut found = Vec::new();
        for func in &module.functions {
            let effects = func.placed().filter(|&(_, value)| {
                func[value].effect() == Effect::Writes
                    && !matches!(func[value].op, Op::Store { .. })
            });
            for (rank, (block, value)) in effects.enumerate() {
                if let Op::Intrinsic(intrinsic) = &func[value].op
                    && intrinsic.known().is_none()
                    && func[value].has_result()
                {
                    found.push((intrinsic.name(), &func[block].label, rank));
                }
            }
        }
        found
    });
    let (name, ..) = old
        .iter()
        .zip(&new)
        .find(|(old, new)| old != new)
        .map(|(old, _)| old)
        .or(old.get(new.len()))
        .or(new.get(old.len()))?;
    Some(format!("the step moves, merges or removes @{name}, which phiscope does not know"))
}

/// NIR leaves these undefined for some operands. The machines give them one meaning, and their
/// lowered forms may have another.
fn lowered_undefined(modules: [&Module; 2]) -> Option<String> {
    let risk = |func: &Function, inst: &Inst| {
        let second = inst.operands.get(1)?;
        let varies = func.constant((second.value, second.swizzle.get(0))).is_none();
        match (&inst.op, inst.opcode().map(Opcode::family)) {
            (_, Some(Family::Idiv | Family::Udiv | Family::Irem | Family::Imod | Family::Umod))
                if varies =>
            {
                Some("division, which is undefined by zero")
            }
            (Op::Deref(deref), _)
                if varies && deref.step == DerefStep::Array && deref.mode.is_temporary() =>
            {
                Some("indexing, which is undefined out of bounds")
            }
            _ => None,
        }
    };
    let [old, new] = modules.map(|module| -> Vec<_> {
        live(module).filter_map(|(func, inst)| risk(func, inst)).collect()
    });
    old.iter().find(|risk| !new.contains(risk)).map(|risk| format!("the step lowers {risk}"))
}

fn rounding(
    modules: [&Module; 2],
    differences: &mut [Difference],
    agreed: usize,
) -> Option<String> {
    if float_arithmetic(modules[0]) == float_arithmetic(modules[1]) {
        return None;
    }
    // Rounding can tip a comparison, and so change a result by any amount, but only now and then.
    let is_small =
        |difference: &Difference| difference.float_error.is_some_and(|error| error <= ROUNDING);
    differences.sort_by_key(is_small);
    let large = differences.iter().filter(|difference| !is_small(difference)).count();
    let tried = differences.len() + agreed;
    let largest =
        differences.iter().filter_map(|difference| difference.float_error).fold(0.0, f64::max);
    let consequence = match large {
        0 => format!("and results differ by at most {largest:.1e} of their size"),
        _ if 4 * large <= tried => {
            format!("which may explain why on {large} of {tried} inputs {}", differences[0].what)
        }
        _ if modules.into_iter().any(feeds_floats_to_opaque) => {
            "whose last bits decide what an opaque operation gives".into()
        }
        _ => return None,
    };
    Some(format!("the step rewrites float arithmetic, {consequence}"))
}

/// How often each float operation is applied to the results of which others. Initializers count
/// too, since Mesa prints them rounded.
fn float_arithmetic(module: &Module) -> (BTreeMap<(Vec<&str>, u8), usize>, usize) {
    let mut counts = BTreeMap::new();
    for (func, inst) in live(module) {
        let Some(name) = float_operation(inst) else { continue };
        for component in 0..inst.size.width {
            let source = |operand: &Operand| {
                let (source, _) = func.chase((operand.value, operand.swizzle.get(component)));
                float_operation(&func[source]).unwrap_or_default()
            };
            let pattern = [name].into_iter().chain(inst.operands.iter().map(source)).collect();
            *counts.entry((pattern, inst.size.bits)).or_insert(0) += 1;
        }
    }
    let locals = module
        .functions
        .iter()
        .flat_map(|func| func.declared.iter().map(|&local| &func.locals[local]));
    let initializers =
        module.globals.iter().chain(locals).filter_map(|variable| variable.initializer.as_ref());
    (counts, initializers.filter(|text| text.contains('.')).count())
}

fn float_operation(inst: &Inst) -> Option<&'static str> {
    let opcode = inst.opcode()?;
    let mut slots = opcode.inputs().iter().copied().chain([opcode.result()]);
    slots.any(|slot| slot.scalar == Scalar::Float).then(|| opcode.family().name())
}

/// An opaque operation turns the smallest change in an operand into any change in its result.
fn feeds_floats_to_opaque(module: &Module) -> bool {
    module.functions.iter().any(|func| {
        let is_opaque = |inst: &Inst| {
            matches!(inst.op, Op::Tex(_) | Op::UnknownAlu(_))
                || matches!(&inst.op, Op::Intrinsic(_) if inst.has_result())
        };
        let operands = |value: Value| func[value].operands.iter().map(|operand| operand.value);
        let mut pending: Vec<_> = func
            .placed()
            .filter(|&(_, value)| is_opaque(&func[value]))
            .flat_map(|(_, value)| operands(value))
            .collect();
        let mut seen = func.insts.side_table(false);
        while let Some(value) = pending.pop() {
            let inst = &func[value];
            if inst.opcode().is_some_and(|opcode| opcode.result().scalar == Scalar::Float) {
                return true;
            }
            let only_copies = inst.is_phi() || inst.opcode().is_some_and(Opcode::only_moves_bits);
            if only_copies && !std::mem::replace(&mut seen[value], true) {
                pending.extend(operands(value));
            }
        }
        false
    })
}

fn live(module: &Module) -> impl Iterator<Item = (&Function, &Inst)> {
    module.functions.iter().flat_map(|func| {
        let live = live_values(func);
        func.placed()
            .filter(move |&(_, value)| live[value])
            .map(move |(_, value)| (func, &func[value]))
    })
}
