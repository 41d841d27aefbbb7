//! Finds source lines for what a pass has made and said nothing about.
//!
//! An instruction takes the lines of the first of these that has any:
//!
//! 1. what it is a copy of;
//! 2. its operands, as the phi at a loop's exit does; or for a flag that is tested, its stores;
//! 3. its users, as the address of a new store does.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Function, Id, Lines, Local, Op, Span, Value};

/// From now on the function keeps its lineage.
pub fn trace_lines(func: &mut Function) {
    func.lineage.is_kept = true;
    forget_shared_literals(func);
    // Compilers seldom give a line to a phi of their own making.
    for phi in placed_where(func, |value| func[value].is_phi()) {
        if func.lines(phi).is_empty() {
            take_from_operands(func, phi);
        }
    }
}

/// After a pass, which has made the values from `first_new` on.
pub fn trace_new_values(func: &mut Function, first_new: Value) {
    if !func.lineage.is_kept || first_new.index() == func.insts.len() {
        return;
    }
    for copy in (first_new.index()..func.insts.len()).map(Value::new) {
        if let Some(original) = func[copy].origin
            && func.has_noted_lines(original)
        {
            func.set_lines(copy, func.lines(original));
        }
    }
    // A literal may serve many instructions, and is written inside each.
    let made = placed_where(func, |value| {
        value >= first_new && func[value].span == Span::None && !func[value].is_literal()
    });
    for &value in &made {
        if !func.has_noted_lines(value) {
            take_from_operands(func, value);
        }
    }
    take_from_stores(func, &made);
    take_from_users(func, &made);
}

fn placed_where(func: &Function, is_wanted: impl Fn(Value) -> bool) -> Vec<Value> {
    func.placed().map(|(_, value)| value).filter(|&value| is_wanted(value)).collect()
}

/// A reader may make one constant for every `0` in a text. The line of the first is false for the
/// others.
fn forget_shared_literals(func: &mut Function) {
    let mut used_on_own_line = FxHashSet::default();
    let mut used_elsewhere = FxHashSet::default();
    for (_, user) in func.placed() {
        for operand in func[user].operands.iter().filter(|operand| func[operand.value].is_literal())
        {
            if func[operand.value].span.line() == func[user].span.line() {
                used_on_own_line.insert(operand.value);
            } else {
                used_elsewhere.insert(operand.value);
            }
        }
    }
    for &literal in used_on_own_line.intersection(&used_elsewhere) {
        func.set_lines(literal, Lines::default());
    }
}

fn take_from_operands(func: &mut Function, value: Value) {
    for operand in func[value].operands.clone() {
        func.inherit_lines(value, operand.value);
    }
}

/// So the test of a flag leads to where that is set.
fn take_from_stores(func: &mut Function, made: &[Value]) {
    let mut stored: FxHashMap<Local, Lines> = FxHashMap::default();
    for &value in made {
        if let Op::Store { .. } = func[value].op
            && let Some(local) = func.accessed_local(value)
        {
            stored.entry(local).or_default().add(&func.lines(value));
        }
    }
    for &block in &func.layout.clone() {
        if let Some(condition) = func[block].seam.condition()
            && func[condition].span == Span::None
            && !func.has_noted_lines(condition)
            && let Some(lines) = func.accessed_local(condition).and_then(|local| stored.get(&local))
        {
            func.set_lines(condition, lines.clone());
        }
    }
}

/// From the bottom up, so that a line goes down a whole chain of operands.
fn take_from_users(func: &mut Function, made: &[Value]) {
    let mut lacking: FxHashSet<Value> = made.iter().copied().collect();
    lacking.retain(|&value| !func.has_noted_lines(value));
    for block in func.layout.clone().into_iter().rev() {
        if let Some(condition) = func[block].seam.condition()
            && lacking.contains(&condition)
        {
            func.set_lines(condition, func.lines_of_end(block));
        }
        for user in func[block].insts.clone().into_iter().rev() {
            for operand in func[user].operands.clone() {
                if lacking.contains(&operand.value) {
                    func.inherit_lines(operand.value, user);
                }
            }
        }
    }
}
