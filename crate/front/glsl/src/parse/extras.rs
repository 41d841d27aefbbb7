//! Takes out what glsl-lang's grammar lacks: attributes, and `invariant` and `precise` in any place.

use phiscope_core::ir::Hint;
use rustc_hash::FxHashMap;

use crate::preprocess::Token;

#[derive(Default)]
pub struct Extras {
    /// By the position of the token that an attribute stood before.
    pub hints: FxHashMap<usize, Hint>,
    pub has_precise: bool,
}

pub fn take_extras(all: &[Token]) -> (Vec<Token>, Extras) {
    let mut kept: Vec<Token> = Vec::new();
    let mut extras = Extras::default();
    let mut rest = all;
    while let [first, others @ ..] = rest {
        if let Some(attribute) = attribute_at(rest) {
            if let Some(hint) = attribute.iter().find_map(hint_named) {
                extras.hints.insert(kept.len(), hint);
            }
            rest = &rest[attribute.len()..];
            continue;
        }
        rest = others;
        let is_qualifier = matches!(&*first.text, "invariant" | "precise" | "nonuniformEXT")
            && others.first().is_some_and(Token::is_word);
        if !is_qualifier {
            kept.push(first.clone());
            continue;
        }
        extras.has_precise |= first.is("precise");
        // `invariant gl_Position;` declares nothing.
        if others.get(1).is_some_and(|next| next.is(";") || next.is(",")) {
            let end = others.iter().position(|token| token.is(";"));
            rest = &others[end.unwrap_or(others.len())..];
        }
    }
    (kept, extras)
}

/// Such as `[[unroll]]`, with its brackets.
fn attribute_at(tokens: &[Token]) -> Option<&[Token]> {
    let [first, second, inside @ ..] = tokens else { return None };
    if !first.is("[") || !second.is("[") {
        return None;
    }
    let length = inside.iter().position(|token| token.is("]") || token.is("["))?;
    let is_closed = inside[length].is("]") && inside.get(length + 1)?.is("]");
    is_closed.then(|| &tokens[..length + 4])
}

fn hint_named(token: &Token) -> Option<Hint> {
    match &*token.text {
        "unroll" => Some(Hint::Unroll),
        "dont_unroll" | "loop" => Some(Hint::DontUnroll),
        "flatten" => Some(Hint::Flatten),
        "dont_flatten" | "branch" => Some(Hint::DontFlatten),
        _ => None,
    }
}
