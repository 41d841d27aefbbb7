//! What to say where the grammar is broken.

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;

use crate::preprocess::Token;

/// `expected` has the terminals that could have stood at `position`, as the parser names them.
pub fn unexpected(tokens: &[Token], position: usize, expected: &[String]) -> Diagnostic {
    let can_follow = |text: &str| expected.iter().any(|name| name.trim_matches('"') == text);
    let (before, after) = tokens.split_at(position.min(tokens.len()));
    let open = innermost_open(before);
    let found = after.first();
    if let Some(found) = found.filter(|found| found.is("=") && can_follow("+")) {
        return found.error("only a variable, or a part of one, can be assigned to");
    }
    let closing = open.and_then(|open| closing_of(&open.text));
    let wanted = match closing {
        Some(closing @ (")" | "]")) if can_follow(closing) && !can_follow("int_constant") => {
            closing
        }
        _ if can_follow(";") && !can_follow("int_constant") && !can_follow("struct") => ";",
        _ => "",
    };
    if let Some(last) = before.last()
        && !wanted.is_empty()
    {
        return match found.filter(|found| found.span.line() == last.span.line()) {
            Some(found) => found.error(format!("expected `{wanted}` before `{}`", found.text)),
            None => {
                Diagnostic::at(end_of(last), format!("expected `{wanted}` after `{}`", last.text))
            }
        };
    }
    let Some(found) = found else {
        return match (open, before.last()) {
            (Some(open), _) => open.error(format!("this `{}` is never closed", open.text)),
            (None, Some(last)) => Diagnostic::at(end_of(last), "the shader ends too soon"),
            (None, None) => Diagnostic::whole("the shader is empty"),
        };
    };
    let wanted = if can_follow("if") {
        "a statement"
    } else if can_follow("int_constant") {
        "an expression"
    } else if can_follow("ty_name") {
        "a type"
    } else if can_follow("ident") {
        "a name"
    } else if let [only] = expected {
        &only.replace('"', "`")
    } else {
        return found.error(format!("unexpected `{}`", found.text));
    };
    found.error(format!("expected {wanted}, and found `{}`", found.text))
}

fn innermost_open(tokens: &[Token]) -> Option<&Token> {
    let mut open = Vec::new();
    for token in tokens {
        if closing_of(&token.text).is_some() {
            open.push(token);
        } else if matches!(&*token.text, ")" | "]" | "}") {
            open.pop();
        }
    }
    open.pop()
}

fn closing_of(opening: &str) -> Option<&'static str> {
    match opening {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        _ => None,
    }
}

fn end_of(token: &Token) -> Span {
    match token.span {
        Span::Text { line, column, length } => {
            Span::Text { line, column: column + length, length: 1 }
        }
        other => other,
    }
}
