//! Removes the redundant instructions.

use super::events::Redundancy;
use crate::edit::{Insertions, find_uses, remove_orphans};
use crate::ir::{Function, Inst, Op, Replacements, Value};

/// Returns whether there were any.
pub fn remove(func: &mut Function, redundancies: &[Redundancy]) -> bool {
    if redundancies.is_empty() {
        return false;
    }
    let mut replacements = Replacements::default();
    let mut addresses = Insertions::default();
    for &Redundancy { value, number, holder } in redundancies {
        let leader = number.0;
        keep_common_promises(func, leader, value);
        if let Some(variable) = holder {
            let address = func.make_deref(variable);
            addresses.put_before(value, address);
            let read = Inst::load(address, func[value].size);
            func[value].turn_into(read);
        } else if func[leader].as_const().is_some() {
            // A constant has its number everywhere, so its leader need not dominate.
            let constant = func[leader].clone();
            func[value].turn_into(constant);
        } else {
            replacements.insert(value, leader);
            func.inherit_lines(leader, value);
        }
    }
    for block in func.layout.clone() {
        func.bring_phis_to_front(block);
    }
    addresses.finish(func);
    func.replace_values(replacements);
    remove_orphans(func);
    remove_unused_reads(func);
    remove_orphans(func);
    true
}

/// An `iadd.nsw` that stands in for a plain `iadd` must not be poison where that one wraps.
fn keep_common_promises(func: &mut Function, leader: Value, twin: Value) {
    let Op::Alu(_, twin_flags) = func[twin].op else { return };
    let Op::Alu(_, flags) = &mut func[leader].op else { return };
    let promises = flags.promises();
    *flags = flags.without_promises();
    for promise in promises.filter(|&promise| twin_flags.promises().any(|made| made == promise)) {
        flags.promise(promise);
    }
}

/// The `b` and `c` of a `b + c` that has gone would otherwise get lines of their own.
fn remove_unused_reads(func: &mut Function) {
    let mut is_kept = func.insts.side_table(true);
    for (_, value) in func.placed() {
        let inst = &func[value];
        let is_read = matches!(inst.op, Op::Load { access: None }) && !inst.label.is_named();
        is_kept[value] = !is_read || func.accessed_local(value).is_none();
    }
    for site in find_uses(func, |value, _| !is_kept[value]) {
        is_kept[site.value] = true;
    }
    func.retain_insts(|value| is_kept[value]);
}
