//! Rearranges naga's statements, so that each instruction will have the place that it came from.
//!
//! - A variable gets its first value by a store where it is declared, and not as the function starts.
//! - An `Emit`, which computes a run of expressions, becomes one for each.
//! - Braces that only open a scope go, as each would cost two blocks.

use std::collections::HashSet;

use naga::{Block, Expression, Function, Handle, LocalVariable, Module, Range, Span, Statement};

use crate::markers::Markers;

pub fn arrange(module: &mut Module, markers: &mut Markers) {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in functions.chain(entry_points) {
        let mut body = flattened(std::mem::take(&mut function.body));
        store_first_values(function, &mut body);
        function.body = marked(body, function, markers);
    }
}

/// An offset inside the function, to sort by. naga puts a callee before its caller.
pub fn start_of(function: &Function) -> Option<usize> {
    let mut spans = function.body.span_iter().filter_map(|(_, span)| span.to_range());
    Some(spans.next()?.start)
}

fn flattened(block: Block) -> Vec<(Statement, Span)> {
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
fn store_first_values(function: &mut Function, body: &mut Vec<(Statement, Span)>) {
    let stored = stored_by_declarations(function, body);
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
    // Each goes after the last outermost statement that ends above it, and so before every use.
    let mut reversed = Vec::new();
    for (statement, span) in std::mem::take(body).into_iter().rev() {
        if !matches!(statement, Statement::Emit(_)) {
            while let Some(store) = stores.pop_if(|(_, declared)| ends_before(span, *declared)) {
                reversed.push(store);
            }
        }
        reversed.push((statement, span));
    }
    body.extend(stores);
    body.extend(reversed.into_iter().rev());
}

fn ends_before(first: Span, second: Span) -> bool {
    first.to_range().zip(second.to_range()).is_some_and(|(first, second)| first.end <= second.start)
}

/// Such a store has the span of its variable.
fn stored_by_declarations(
    function: &Function,
    body: &[(Statement, Span)],
) -> HashSet<Handle<LocalVariable>> {
    let mut stored = HashSet::new();
    let mut worklist: Vec<_> = body.iter().map(|(statement, span)| (statement, span)).collect();
    while let Some((statement, &span)) = worklist.pop() {
        match statement {
            Statement::Store { pointer, .. } => {
                if let Expression::LocalVariable(local) = function.expressions[*pointer]
                    && function.local_variables.get_span(local) == span
                {
                    stored.insert(local);
                }
            }
            Statement::Block(inner) => worklist.extend(inner.span_iter()),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                worklist.extend(first.span_iter().chain(second.span_iter()));
            }
            Statement::Switch { cases, .. } => {
                worklist.extend(cases.iter().flat_map(|case| case.body.span_iter()));
            }
            _ => {}
        }
    }
    stored
}

/// `nesting` has bounded the depth.
fn marked(statements: Vec<(Statement, Span)>, function: &Function, markers: &mut Markers) -> Block {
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
fn one_expression_each(
    statements: Vec<(Statement, Span)>,
    function: &Function,
) -> Vec<(Statement, Span)> {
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
