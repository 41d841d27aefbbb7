//! Declares each variable as late as it can, and in the innermost list that needs it.
//!
//! A variable that is declared in a loop loses its value from trip to trip. So it goes in there
//! only if each trip assigns it before reading it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Kind, Loop, Statement, Variable, VariableData, all_in, ends_in_jump};

/// The first variables, which are the parameters, need no declaration.
pub fn declare(list: &mut Vec<Statement>, variables: &[VariableData], parameters: usize) {
    declare_in(list, (parameters..variables.len()).collect(), variables);
}

/// `undeclared` are mentioned nowhere but in the list.
fn declare_in(
    list: &mut Vec<Statement>,
    undeclared: BTreeSet<Variable>,
    variables: &[VariableData],
) {
    // The first and the last statement that mention each.
    let mut extents = BTreeMap::new();
    for (position, statement) in list.iter().enumerate() {
        for variable in mentions(std::slice::from_ref(statement)).intersection(&undeclared) {
            extents.entry(*variable).or_insert([position; 2])[1] = position;
        }
    }
    let mut starting = vec![Vec::new(); list.len()];
    for (&variable, &[first, _]) in &extents {
        starting[first].push(variable);
    }

    for (position, mut statement) in std::mem::take(list).into_iter().enumerate() {
        let ends_here =
            |variable: &Variable| extents.get(variable).is_some_and(|it| it[1] == position);
        let mut own: BTreeSet<_> = starting[position].iter().copied().filter(ends_here).collect();
        declare_inside(&mut statement, &mut own, variables);
        own.extend(starting[position].iter().filter(|variable| !ends_here(variable)));

        let defined = statement.assigned().filter(|assigned| {
            own.contains(assigned) && !statement.read_variables().any(|read| read == *assigned)
        });
        let others = own.into_iter().filter(|&variable| Some(variable) != defined);
        list.extend(others.map(Statement::Declare));
        match (statement, defined) {
            (Statement::Assign(assignment), Some(variable)) => {
                list.push(Statement::Define(variable, assignment.value));
            }
            (Statement::Loop(mut repeat), _) => {
                take_start(&mut repeat, list, ends_here);
                list.push(Statement::Loop(repeat));
            }
            (other, _) => list.push(other),
        }
    }
}

/// Takes from `own`, which only this statement mentions, those that an inner list can declare.
fn declare_inside(
    statement: &mut Statement,
    own: &mut BTreeSet<Variable>,
    variables: &[VariableData],
) {
    let in_heading: BTreeSet<_> = statement.read_variables().collect();
    let [first, second] = statement.lists().map(mentions);
    let mut take = |here: &BTreeSet<Variable>, elsewhere: &BTreeSet<Variable>| -> BTreeSet<_> {
        let fits = |it: &&Variable| !elsewhere.contains(it) && !in_heading.contains(it);
        here.iter().filter(fits).copied().filter(|variable| own.remove(variable)).collect()
    };
    match statement {
        Statement::If(branch) => {
            declare_in(&mut branch.then, take(&first, &second), variables);
            declare_in(&mut branch.otherwise, take(&second, &first), variables);
        }
        Statement::Loop(repeat) => {
            let mut carried = BTreeSet::new();
            find_exposed_reads(&repeat.body, &mut BTreeSet::new(), &mut carried);
            carried.retain(|&variable| variables[variable].kind != Kind::Constant);
            carried.extend(second);
            declare_in(&mut repeat.body, take(&first, &carried), variables);
        }
        _ => {}
    }
}

/// The first value of the counter goes in the heading, unless that would end its scope too soon.
fn take_start(
    repeat: &mut Loop,
    before: &mut Vec<Statement>,
    ends_here: impl Fn(&Variable) -> bool,
) {
    let Some(counter) = repeat.step.last().and_then(Statement::assigned) else { return };
    let fits = match before.last() {
        Some(Statement::Define(variable, _)) => *variable == counter && ends_here(variable),
        Some(last) => last.assigned() == Some(counter),
        None => false,
    };
    if fits {
        repeat.start = before.pop().map(Box::new);
    }
}

fn mentions(list: &[Statement]) -> BTreeSet<Variable> {
    all_in(list)
        .flat_map(|statement| statement.read_variables().chain(statement.assigned()))
        .collect()
}

/// Adds to `exposed` what the list may read before it is `assigned`. Returns what the list has added
/// to `assigned`, on every path that reaches its end.
fn find_exposed_reads(
    list: &[Statement],
    assigned: &mut BTreeSet<Variable>,
    exposed: &mut BTreeSet<Variable>,
) -> BTreeSet<Variable> {
    let mut added = BTreeSet::new();
    for statement in list {
        exposed.extend(statement.read_variables().filter(|read| !assigned.contains(read)));
        let lists = statement.lists();
        let [first, second] = lists.map(|inner| find_exposed_reads(inner, assigned, exposed));
        let certain = match statement {
            Statement::If(_) if ends_in_jump(lists[0]) => second,
            Statement::If(_) => &first & &second,
            _ => statement.assigned().into_iter().collect(),
        };
        added.extend(certain.into_iter().filter(|&variable| assigned.insert(variable)));
    }
    for variable in &added {
        assigned.remove(variable);
    }
    added
}
