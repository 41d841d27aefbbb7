//! `call f %1, %2` or `f(x)`; and `use x, y`. A textbook's `print x` is a use too.

use super::expression::{bracketed, read_whole_expression, read_whole_term};
use crate::ir::{Inst, Intrinsic, Op, Operand, Size, Value};
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::Reader;
use crate::text::words::Keyword;

pub fn is_call_keyword(word: &str) -> bool {
    word == Keyword::Call.name() || is_use_keyword(word) || word.starts_with("cmat_call_")
}

fn is_use_keyword(word: &str) -> bool {
    word == Keyword::Use.name() || word == Keyword::Print.name()
}

/// After `call`. In a textbook's `call p, 2` the number is no argument, so that stays opaque.
pub fn sees_callee(mut at: Cursor) -> bool {
    at.word();
    !at.until_space().ends_with(',')
}

/// The instruction has no result.
pub fn read_call(reader: &mut Reader) -> Read<Inst> {
    let callee = match reader.at.word() {
        keyword if is_use_keyword(keyword) => None,
        keyword if is_call_keyword(keyword) => Some(reader.at.until_space()),
        name => Some(name),
    };
    let is_bracketed = reader.at.sees("(") && !reader.at.sees("(indirect");
    if is_bracketed {
        reader.at.expect("(")?;
    }
    let mut arguments = Vec::new();
    // An indirect call has its pointer first: `(indirect %3) %1, %2`.
    if callee.is_some() && reader.at.eat("(indirect") {
        arguments.push(bracketed(reader, ")", read_whole_term)?);
    }
    arguments.extend(read_call_arguments(reader)?);
    if is_bracketed {
        reader.at.expect(")")?;
    }
    match callee {
        None => Ok(Inst::intrinsic(Intrinsic::Use, Size::NONE, &arguments)),
        Some("") => reader.at.expected("the name of a function"),
        Some(name) => Ok(Inst::new(Op::Call(name.into()), Size::NONE, Operand::whole(&arguments))),
    }
}

fn read_call_arguments(reader: &mut Reader) -> Read<Vec<Value>> {
    let mut arguments = Vec::new();
    while !reader.at.at_statement_end() && !reader.at.sees(")") {
        skip_parameter_name(&mut reader.at);
        arguments.push(read_whole_expression(reader)?);
        if !reader.at.eat(",") {
            break;
        }
    }
    Ok(arguments)
}

/// Mesa 25 names each parameter, and Mesa 18 the variable that takes the result.
fn skip_parameter_name(at: &mut Cursor) {
    let mut after = *at;
    let word = after.word();
    if word == "returning" || (!word.is_empty() && after.sees("%") && !after.sees("% ")) {
        *at = after;
    }
}
