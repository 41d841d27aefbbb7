//! ALU instructions as Mesa writes them: `ffma! %1, -%2.x, abs(%3)`.

use super::expression::{read_arguments, read_term};
use super::mnemonic::Mnemonic;
use super::terms::Terms;
use crate::ir::{Inst, Size};
use crate::text::read::lexical::Read;
use crate::text::read::state::Reader;

pub fn read_alu(reader: &mut Reader, size: Option<Size>) -> Read<Inst> {
    let mnemonic = Mnemonic::read(&mut reader.at, size);
    let terms = if reader.at.touches() && reader.at.sees("(") {
        read_arguments(reader)?
    } else {
        read_alu_operands(reader, &mnemonic)?
    };
    mnemonic.into_inst(reader, terms, size)
}

fn read_alu_operands<'a>(reader: &mut Reader<'a>, mnemonic: &Mnemonic) -> Read<Terms<'a>> {
    let mut terms = Terms::new();
    loop {
        terms.push(read_term(reader, mnemonic.scalar_taken(terms.len()))?);
        if !reader.at.eat(",") {
            return Ok(terms);
        }
    }
}
