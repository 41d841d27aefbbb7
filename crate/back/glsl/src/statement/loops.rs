//! Finds the `for`, the `while` or the `do` in an endless loop with `break`s.

use super::{Assignment, If, Kind, Loop, Statement, VariableData, all_in, ends_in_jump};
use crate::expression::Expression;
use crate::names::Names;
use crate::types::Vector;

/// Adds the loop to `list`. It may have been here before.
pub fn shape_loop(
    mut repeat: Loop,
    list: &mut Vec<Statement>,
    variables: &mut Vec<VariableData>,
    names: &mut Names,
) {
    let has_continue = has_continue(&repeat.body);
    let is_endless = repeat.condition.is_none();
    if !has_continue && is_endless && !ends_in_jump(&repeat.body) {
        repeat.body.append(&mut repeat.step);
    }
    if is_endless
        && repeat.step.len() == 1
        && let Some(condition) = repeat.step.first().and_then(staying)
    {
        repeat.condition = Some(condition);
        repeat.tests_last = true;
        repeat.step.clear();
    }
    if !repeat.step.iter().all(|step| matches!(step, Statement::Assign(_))) {
        list.push(run_step_at_top(&mut repeat, variables, names));
    }

    if repeat.condition.is_none() {
        if let Some(condition) = repeat.body.first().and_then(staying) {
            repeat.condition = Some(condition);
            repeat.body.remove(0);
        } else if !has_continue
            && repeat.step.is_empty()
            && let Some(condition) = repeat.body.last().and_then(staying)
        {
            repeat.condition = Some(condition);
            repeat.tests_last = true;
            repeat.body.pop();
        }
    }
    if !has_continue && repeat.step.is_empty() && !repeat.tests_last {
        take_step(&mut repeat);
    }
    list.push(Statement::Loop(repeat));
}

/// For `if (c) break;`, the opposite of `c`.
fn staying(statement: &Statement) -> Option<Expression> {
    match statement {
        Statement::If(If { condition, then, otherwise, hint: None }) if otherwise.is_empty() => {
            matches!(then[..], [Statement::Break]).then(|| condition.negated())
        }
        _ => None,
    }
}

/// One that belongs to this loop, and not to an inner one.
fn has_continue(body: &[Statement]) -> bool {
    let mut worklist: Vec<_> = body.iter().collect();
    while let Some(statement) = worklist.pop() {
        match statement {
            Statement::Continue => return true,
            Statement::If(_) => worklist.extend(statement.lists().into_iter().flatten()),
            _ => {}
        }
    }
    false
}

/// A last statement that counts the variable of the condition goes in the heading.
fn take_step(repeat: &mut Loop) {
    let (Some(condition), Some(Statement::Assign(last))) = (&repeat.condition, repeat.body.last())
    else {
        return;
    };
    let Some(counter) = last.whole else { return };
    let is_tested = |variable| condition.mentions.contains(variable);
    if last.value.mentions.contains(&counter) && last.value.mentions.iter().all(is_tested) {
        repeat.step.extend(repeat.body.pop());
    }
}

/// For a step that does not fit in a heading. Returns what has to go before the loop.
fn run_step_at_top(
    repeat: &mut Loop,
    variables: &mut Vec<VariableData>,
    names: &mut Names,
) -> Statement {
    let name = names.take("has_started", "");
    let mut flag = Expression::word(&name, Vector::BOOL);
    flag.mentions.push(variables.len());
    let whole = Some(variables.len());
    variables.push(VariableData {
        name,
        ty: Vector::BOOL.to_type(),
        kind: Kind::Local,
        is_precise: false,
    });
    let set = |value: bool| {
        let value = Expression::word(value.to_string(), Vector::BOOL);
        Statement::Assign(Assignment { target: flag.clone(), whole, value })
    };

    let then = std::mem::take(&mut repeat.step);
    // The step now reads what the body computed in the trip before.
    for variable in all_in(&then).flat_map(Statement::read_variables) {
        if variables[variable].kind == Kind::Constant {
            variables[variable].kind = Kind::Local;
        }
    }
    let step =
        Statement::If(If { condition: flag.clone(), then, otherwise: Vec::new(), hint: None });
    repeat.body.splice(0..0, [step, set(true)]);
    set(false)
}
