//! Rearranges naga's statements, so that each instruction will have the place that it came from.
//!
//! - A variable gets its first value by a store where it is declared, and not as the function starts.
//! - An `Emit`, which computes a run of expressions, becomes one for each.
//! - Braces that only open a scope go, as each would cost two blocks.

use std::collections::HashSet;

use naga::{Block, Expression, Function, Handle, LocalVariable, Module, Range, Span, Statement};

use crate::markers::Markers;

type Statements = Vec<(Statement, Span)>;

pub fn arrange(module: &mut Module, markers: &mut Markers) {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.chain(entry_points) {
        let stores = first_stores(function);
        let body = with_stores(flattened(std::mem::take(&mut function.body)), stores);
        function.body = marked(body, function, markers);
    }
}

/// At any depth, and in no order.
pub fn all_statements(body: &Block) -> Vec<(&Statement, &Span)> {
    let mut all: Vec<_> = body.span_iter().collect();
    let mut next = 0;
    while let Some(&(statement, _)) = all.get(next) {
        match statement {
            Statement::Block(inner) => all.extend(inner.span_iter()),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                all.extend(first.span_iter().chain(second.span_iter()));
            }
            Statement::Switch { cases, .. } => {
                all.extend(cases.iter().flat_map(|case| case.body.span_iter()));
            }
            _ => {}
        }
        next += 1;
    }
    all
}

fn flattened(block: Block) -> Statements {
    let mut statements = Vec::new();
    for (statement, span) in block.span_into_iter() {
        match statement {
            Statement::Block(inner) => statements.extend(flattened(inner)),
            _ => statements.push((statement, span)),
        }
    }
    statements
}

/// naga has a store already for a variable in a loop, and for a value that is not constant.
fn first_stores(function: &mut Function) -> Statements {
    let stored = stored_by_declarations(function);
    let mut stores = Vec::new();
    for (local, variable, &span) in function.local_variables.iter_mut_span() {
        // Only `&&` and `||` make one without a name, and they store to it on both ways.
        if variable.name.is_none() {
            variable.name = Some("condition".into());
        } else if !stored.contains(&local) {
            let zero = || function.expressions.append(Expression::ZeroValue(variable.ty), span);
            let value = variable.init.take().unwrap_or_else(zero);
            let pointer = function.expressions.append(Expression::LocalVariable(local), span);
            stores.push((Statement::Store { pointer, value }, span));
        }
    }
    stores
}

/// Each goes after the last outermost statement that ends above it, and so before every use.
fn with_stores(body: Statements, mut stores: Statements) -> Statements {
    let mut reversed = Vec::new();
    for (statement, span) in body.into_iter().rev() {
        if !matches!(statement, Statement::Emit(_)) {
            while let Some(store) = stores.pop_if(|(_, declared)| ends_before(span, *declared)) {
                reversed.push(store);
            }
        }
        reversed.push((statement, span));
    }
    stores.extend(reversed.into_iter().rev());
    stores
}

fn ends_before(first: Span, second: Span) -> bool {
    first.to_range().zip(second.to_range()).is_some_and(|(first, second)| first.end <= second.start)
}

/// Such a store has the span of its variable.
fn stored_by_declarations(function: &Function) -> HashSet<Handle<LocalVariable>> {
    let mut stored = HashSet::new();
    for (statement, &span) in all_statements(&function.body) {
        if let Statement::Store { pointer, .. } = *statement
            && let Expression::LocalVariable(local) = function.expressions[pointer]
            && function.local_variables.get_span(local) == span
        {
            stored.insert(local);
        }
    }
    stored
}

/// `nesting` has bounded the depth.
fn marked(statements: Statements, function: &Function, markers: &mut Markers) -> Block {
    let mut block = Block::new();
    for (mut statement, span) in one_expression_each(statements, function) {
        for inner in inner_blocks(&mut statement) {
            *inner = marked(flattened(std::mem::take(inner)), function, markers);
        }
        let name = result_of(&statement).and_then(|value| function.named_expressions.get(&value));
        let marker = markers.add(span, name.cloned());
        let is_jump = matches!(
            statement,
            Statement::Break | Statement::Continue | Statement::Return { .. } | Statement::Kill
        );
        // naga writes no line for a jump, but does for an `Emit` of nothing.
        if is_jump && span.is_defined() {
            let nothing = Range::from_index_range(0..0, &function.expressions);
            block.push(Statement::Emit(nothing), marker);
        }
        block.push(statement, marker);
    }
    block
}

/// The load of a variable has no span, and so gets that of what follows, which uses it.
fn one_expression_each(statements: Statements, function: &Function) -> Statements {
    let mut reversed = Vec::new();
    let mut following = Span::UNDEFINED;
    for (statement, span) in statements.into_iter().rev() {
        let Statement::Emit(expressions) = statement else {
            following = span;
            reversed.push((statement, span));
            continue;
        };
        for expression in expressions.collect::<Vec<_>>().into_iter().rev() {
            let span = function.expressions.get_span(expression);
            if span.is_defined() {
                following = span;
            }
            let only = Range::new_from_bounds(expression, expression);
            reversed.push((Statement::Emit(only), following));
        }
    }
    reversed.reverse();
    reversed
}

fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

fn result_of(statement: &Statement) -> Option<Handle<Expression>> {
    match *statement {
        Statement::Emit(ref expressions) => Some(expressions.first_and_last()?.1),
        Statement::Call { result, .. } | Statement::Atomic { result, .. } => result,
        Statement::WorkGroupUniformLoad { result, .. }
        | Statement::SubgroupBallot { result, .. }
        | Statement::SubgroupGather { result, .. }
        | Statement::SubgroupCollectiveOperation { result, .. } => Some(result),
        _ => None,
    }
}
