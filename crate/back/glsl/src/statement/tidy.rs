//! Rewrites statements as a person would write them. The same lanes reach each of them as before.
//!
//! ```text
//! if (c) { A } else { break; }      =>    if (!c) { break; }  A
//! if (c) { } else { B }             =>    if (!c) { B }
//! result = e; return result;        =>    return e;
//! ```

use super::loops::shape_loop;
use super::{If, Kind, Statement, VariableData, all_in, ends_in_jump};
use crate::names::Names;

pub fn tidy(
    list: Vec<Statement>,
    variables: &mut Vec<VariableData>,
    names: &mut Names,
) -> Vec<Statement> {
    let mut list = tidy_list(list, variables, names);
    // An `if` that goes may have been all that read a flag, and the other way round.
    while remove_unread(&mut list, variables) {
        list = tidy_list(list, variables, names);
    }
    drop_final_jump(&mut list, &|last| matches!(last, Statement::Return(None)));
    tidy_list(list, variables, names)
}

fn tidy_list(
    list: Vec<Statement>,
    variables: &mut Vec<VariableData>,
    names: &mut Names,
) -> Vec<Statement> {
    let mut tidied = Vec::new();
    for statement in list {
        if ends_in_jump(&tidied) {
            break;
        }
        match statement {
            Statement::If(mut branch) => {
                branch.then = tidy_list(branch.then, variables, names);
                branch.otherwise = tidy_list(branch.otherwise, variables, names);
                add_if(branch, &mut tidied);
            }
            Statement::Loop(mut repeat) => {
                repeat.body = tidy_list(repeat.body, variables, names);
                drop_final_jump(&mut repeat.body, &|last| matches!(last, Statement::Continue));
                repeat.step = tidy_list(repeat.step, variables, names);
                shape_loop(repeat, &mut tidied, variables, names);
            }
            Statement::Return(Some(result)) => match tidied.pop() {
                Some(Statement::Assign(last))
                    if last.whole.is_some_and(|it| variables[it].kind == Kind::Added)
                        && last.target.text == result.text =>
                {
                    tidied.push(Statement::Return(Some(last.value)));
                }
                last => tidied.extend(last.into_iter().chain([Statement::Return(Some(result))])),
            },
            other => tidied.push(other),
        }
    }
    tidied
}

fn add_if(mut branch: If, list: &mut Vec<Statement>) {
    let [then_jumps, else_jumps] = [&branch.then, &branch.otherwise].map(|arm| ends_in_jump(arm));
    let is_shorter = branch.otherwise.len() < branch.then.len();
    if branch.then.is_empty() || (else_jumps && (!then_jumps || is_shorter)) {
        branch.condition = branch.condition.negated();
        std::mem::swap(&mut branch.then, &mut branch.otherwise);
    }
    if branch.then.is_empty() && !branch.condition.must_run {
        return;
    }
    let rest =
        if then_jumps || else_jumps { std::mem::take(&mut branch.otherwise) } else { Vec::new() };
    list.push(Statement::If(branch));
    list.extend(rest);
}

/// A jump to where the list would go anyway.
fn drop_final_jump(list: &mut Vec<Statement>, is_needless: &dyn Fn(&Statement) -> bool) {
    match list.last_mut() {
        Some(last) if is_needless(last) => _ = list.pop(),
        Some(Statement::If(branch)) => {
            drop_final_jump(&mut branch.then, is_needless);
            drop_final_jump(&mut branch.otherwise, is_needless);
        }
        _ => {}
    }
}

/// Returns whether there were any assignments to added variables that nothing reads.
fn remove_unread(list: &mut Vec<Statement>, variables: &[VariableData]) -> bool {
    let mut stays: Vec<_> = variables.iter().map(|variable| variable.kind != Kind::Added).collect();
    for variable in all_in(list).flat_map(Statement::read_variables) {
        stays[variable] = true;
    }
    let goes = |statement: &Statement| match statement {
        Statement::Assign(it) => !it.value.must_run && it.whole.is_some_and(|whole| !stays[whole]),
        _ => false,
    };
    let has_any = all_in(list).any(goes);
    let mut worklist = vec![list];
    while let Some(list) = worklist.pop() {
        list.retain(|statement| !goes(statement));
        for statement in list {
            match statement {
                Statement::If(branch) => worklist.extend([&mut branch.then, &mut branch.otherwise]),
                Statement::Loop(repeat) => worklist.extend([&mut repeat.body, &mut repeat.step]),
                _ => {}
            }
        }
    }
    has_any
}
