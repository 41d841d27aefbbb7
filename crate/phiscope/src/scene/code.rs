//! Lines of the short form, with keys in place of ids.

use phiscope_core::ir::{Block, Operand, Value};
use phiscope_core::text::{Role, ShortForm, Text};
use phiscope_protocol::scene::{Code, Row, Span, Token};

use crate::frame::{Frame, Keys, lines_of_end, lines_of_row};

pub fn instruction_row(frame: &Frame, form: &ShortForm, value: Value) -> Row {
    let func = frame.func();
    let holds_phi =
        |operand: &Operand| func[operand.value].is_phi() && form.is_hidden(operand.value);
    Row {
        code: code_of(form.instruction(value), &frame.keys),
        values: shown_keys(frame, form, value),
        lines: lines_of_row(func, &shown_values(frame, form, value)),
        is_phi: func[value].is_phi() || func[value].operands.iter().any(holds_phi),
        ..Row::default()
    }
}

pub fn code_of(text: Text, keys: &Keys) -> Code {
    let mut spans = Vec::new();
    for mark in text.marks {
        let token = token_of(mark.role, keys);
        spans.push(Span { start: mark.range.start, end: mark.range.end, token });
    }
    Code { text: text.string, spans }
}

pub fn shown_keys(frame: &Frame, form: &ShortForm, value: Value) -> Vec<u32> {
    shown_values(frame, form, value).into_iter().map(|value| frame.keys.value(value)).collect()
}

/// The instruction, and then those that have no row because they are written inside it.
pub fn shown_values(frame: &Frame, form: &ShortForm, value: Value) -> Vec<Value> {
    let func = frame.func();
    let mut values = vec![value];
    let mut next = 0;
    while let Some(&user) = values.get(next) {
        for operand in &func[user].operands {
            if form.is_hidden(operand.value) && !func[operand.value].is_literal() {
                values.push(operand.value);
            }
        }
        next += 1;
    }
    values
}

/// Those of the jump or the test that ends a block.
pub fn lines_of_last_row(frame: &Frame, form: &ShortForm, block: Block) -> Vec<u32> {
    let data = &frame.func()[block];
    let condition = data.seam.condition().filter(|_| data.jump.is_none());
    let written_here = condition.filter(|&condition| form.is_hidden(condition));
    let values = written_here.map(|condition| shown_values(frame, form, condition));
    lines_of_end(frame.func(), block, &values.unwrap_or_default())
}

fn token_of(role: Role, keys: &Keys) -> Token {
    match role {
        Role::Definition(value) => Token::Definition(keys.value(value)),
        Role::Use(value) => Token::Use(keys.value(value)),
        Role::Block(block) => Token::Block(keys.block(block)),
        Role::Variable => Token::Variable,
        Role::Literal => Token::Literal,
        Role::Operation => Token::Operation,
        Role::Keyword => Token::Keyword,
        Role::Detail => Token::Detail,
    }
}
