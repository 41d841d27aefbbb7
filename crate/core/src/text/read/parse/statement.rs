//! The statements that are not control flow.

use super::assignment::read_assignment;
use super::call::{is_call_keyword, read_call};
use super::declarations::read_variable_declaration;
use super::elision::{elided_effect, elided_value};
use super::intrinsic::{read_intrinsic, sees_intrinsic};
use super::right_side::{read_right_side, read_use};
use super::values::{define, read_defined_name};
use crate::ir::{Inst, Intrinsic, Mode, Op, Size};
use crate::text::read::lexical::prose::LineKind;
use crate::text::read::lexical::shape::VariableSyntax;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::Reader;
use crate::text::words::{DivergenceMark, Keyword};

pub fn read_statement(reader: &mut Reader) -> Read {
    let start = reader.at;
    if let Some(syntax) = VariableSyntax::of(start.rest) {
        let variable = read_variable_declaration(&mut reader.at, syntax, Mode::FunctionTemp)?;
        reader.declare(variable);
        return Ok(());
    }
    if start.sees_keyword(Keyword::Preamble) && !start.sees_assignment() {
        reader.at.word();
        reader.func.preamble = Some(reader.at.until_space().to_owned());
        return Ok(());
    }
    if start.rest.starts_with(['+', '-']) && LineKind::of(start.rest).is_code() {
        return start.fail("this reads as a diff; keep one side of it, without `+` and `-`");
    }
    reader.require_open_block()?;
    read_instruction(reader)
}

fn read_instruction(reader: &mut Reader) -> Read {
    let start = reader.at;
    if reader.at.eat_ellipsis() {
        // `... = x` is how a textbook uses a value.
        reader.at.advance_one_character();
        return read_use(reader, start);
    }
    let prefix = Prefix::read(&mut reader.at)?;
    if reader.at.sees_value() {
        read_definition(reader, start, prefix)
    } else if prefix.size.is_some() {
        reader.at.expected("the name of a value, such as `%1`")
    } else if sees_effect(reader.at) {
        read_effect(reader)
    } else {
        read_assignment(reader)
    }
}

/// What stands before the name of a value: `div 32x2`.
struct Prefix {
    size: Option<Size>,
    mark: Option<DivergenceMark>,
}

impl Prefix {
    fn read(at: &mut Cursor) -> Read<Self> {
        let mut prefix = Self { size: None, mark: read_mark(at) };
        if at.sees_digit() || sees_old_size(*at) {
            prefix.size = Some(at.size()?);
        }
        // The mark came after the size until Mesa 23.2.
        if prefix.mark.is_none() {
            prefix.mark = read_mark(at);
        }
        Ok(prefix)
    }
}

/// A variable may be named `div`.
fn read_mark(at: &mut Cursor) -> Option<DivergenceMark> {
    let mut ahead = *at;
    let mark = ahead.divergence_mark()?;
    if at.sees_assignment() {
        return None;
    }
    *at = ahead;
    Some(mark)
}

/// `vec4`, which may also name a variable.
fn sees_old_size(at: Cursor) -> bool {
    let width = at.peek_word().strip_prefix("vec");
    width.is_some_and(|width| width.parse::<u8>().is_ok()) && !at.sees_assignment()
}

/// `%7 = ...`
fn read_definition(reader: &mut Reader, start: Cursor, prefix: Prefix) -> Read {
    let name = read_defined_name(reader);
    reader.at.expect("=")?;
    let right_side = reader.at;
    let mut inst = match read_right_side(reader, prefix.size, Some(name)) {
        Ok(Some(inst)) => inst,
        Ok(None) => return Ok(()),
        Err(mistake) => elided_value(reader, right_side, prefix.size, mistake)?,
    };
    // In Mesa's syntax a call's result has a line of its own, `%v = @result`, right after it.
    if inst.is_intrinsic(Intrinsic::Result)
        && inst.operands.is_empty()
        && let Some(call) = take_back_call(reader)
    {
        inst = Inst { size: inst.size, ..call };
    }
    let value = define(reader, start, name, inst)?;
    reader.func.facts.mark_divergence(value, prefix.mark.map(DivergenceMark::is_divergent));
    Ok(())
}

/// Removes the last instruction, if that is a call with no result yet.
fn take_back_call(reader: &mut Reader) -> Option<Inst> {
    let last = reader.last_emitted()?;
    if !matches!(reader.func[last].op, Op::Call(_)) || reader.func[last].has_result() {
        return None;
    }
    reader.take_back(last);
    Some(reader.func[last].clone())
}

fn sees_effect(at: Cursor) -> bool {
    let word = at.peek_word();
    let is_keyword =
        (is_call_keyword(word) || at.sees_keyword(Keyword::Intrinsic)) && !at.sees_assignment();
    at.sees("@") || at.sees_application() || is_keyword
}

/// An intrinsic or a call that gives no value.
fn read_effect(reader: &mut Reader) -> Read {
    let start = reader.at;
    let outcome = if sees_intrinsic(start) {
        read_intrinsic(reader, Size::NONE, None)
    } else {
        read_call(reader).map(Some)
    };
    let inst = match outcome {
        Ok(inst) => inst,
        Err(mistake) => elided_effect(reader, start, mistake)?,
    };
    if let Some(inst) = inst {
        reader.emit(start, inst);
    }
    Ok(())
}
