//! The integer expression after `#if`.

use std::iter::Peekable;
use std::slice::Iter;

use phiscope_core::error::Diagnostic;
use phiscope_core::limits;

use super::Token;
use super::macros::Macros;
use crate::parse::Literal;

/// From the one that binds least.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn holds(directive: &Token, line: &[Token], macros: &mut Macros) -> Result<bool, Diagnostic> {
    let tokens = macros.expand(with_defined_answered(line, macros)?)?;
    let mut reader = Reader { directive, tokens: tokens.iter().peekable() };
    let value = reader.expression(0, 0)?;
    if let Some(extra) = reader.tokens.next() {
        return Err(extra.error(format!("expected an operator, and found `{}`", extra.text)));
    }
    Ok(value.ok_or_else(|| directive.error("this condition divides by zero"))? != 0)
}

fn with_defined_answered(mut line: &[Token], macros: &Macros) -> Result<Vec<Token>, Diagnostic> {
    let mut tokens = Vec::new();
    while let [first, rest @ ..] = line {
        line = rest;
        if !first.is("defined") {
            tokens.push(first.clone());
            continue;
        }
        let (name, rest) = match rest {
            [open, name, close, rest @ ..] if open.is("(") && close.is(")") => (name, rest),
            [name, rest @ ..] if name.is_word() => (name, rest),
            _ => return Err(first.error("expected the name of a macro after `defined`")),
        };
        tokens.push(Token::new(if macros.is_defined(&name.text) { "1" } else { "0" }, first.span));
        line = rest;
    }
    Ok(tokens)
}

struct Reader<'a> {
    directive: &'a Token,
    tokens: Peekable<Iter<'a, Token>>,
}

/// `None` after a division by zero, which `&&` and `||` may yet skip.
type Number = Option<i32>;

impl Reader<'_> {
    /// Reads on while the operators bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: usize, depth: usize) -> Result<Number, Diagnostic> {
        let mut left = self.operand(depth)?;
        while let Some(&operator) = self.tokens.peek()
            && let Some(level) = OPERATORS.iter().position(|row| row.contains(&&*operator.text))
            && level >= weakest
        {
            self.tokens.next();
            let right = self.expression(level + 1, depth + 1)?;
            left = left.and_then(|left| apply(&operator.text, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Number, Diagnostic> {
        let Some(token) = self.tokens.next() else {
            return Err(self.directive.error("this condition ends too soon"));
        };
        if depth > limits::GLSL_NESTING {
            return Err(token.error(crate::parse::too_deep()));
        }
        Ok(match &*token.text {
            "+" => self.operand(depth + 1)?,
            "-" => self.operand(depth + 1)?.map(i32::wrapping_neg),
            "~" => self.operand(depth + 1)?.map(|value| !value),
            "!" => self.operand(depth + 1)?.map(|value| (value == 0).into()),
            "(" => {
                let value = self.expression(0, depth + 1)?;
                let closing = self.tokens.next_if(|next| next.is(")"));
                closing.ok_or_else(|| token.error("this `(` has no `)`"))?;
                value
            }
            // As in C, a name that is no macro counts as 0.
            _ if token.is_word() => Some(0),
            text => match Literal::parse(text) {
                Ok(literal) if literal.is_integer() => Some(literal.bits as i32),
                _ => return Err(token.error(format!("expected an integer, and found `{text}`"))),
            },
        })
    }
}

fn apply(operator: &str, left: i32, right: Number) -> Number {
    Some(match operator {
        "||" => (left != 0 || right? != 0).into(),
        "&&" => (left != 0 && right? != 0).into(),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => (left == right?).into(),
        "!=" => (left != right?).into(),
        "<" => (left < right?).into(),
        ">" => (left > right?).into(),
        "<=" => (left <= right?).into(),
        ">=" => (left >= right?).into(),
        "<<" => left.wrapping_shl(right? as u32),
        ">>" => left.wrapping_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
