//! Splits a binary into instructions, by rspirv's grammar.
//!
//! rspirv's own parser is not used: it panics on some damaged files, refuses a whole module for one
//! capability that is newer than itself, and is large for a web page.

use rspirv::grammar::{self, INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::FxHashMap;

use crate::{Id, Read};

const HEADER_WORDS: usize = 5;

pub type Grammar = &'static grammar::Instruction<'static>;

pub struct Instruction<'w> {
    pub grammar: Grammar,
    /// Both are 0 where the instruction has none.
    pub ty: Id,
    pub result: Id,
    /// At least as many as the grammar requires, so those can be indexed.
    pub operands: &'w [u32],
    pub byte: usize,
}

pub fn words(bytes: &[u8]) -> Read<Vec<u32>> {
    let (words, rest) = bytes.as_chunks();
    let decode = match words.first().copied().map(u32::from_le_bytes) {
        Some(MAGIC_NUMBER) => u32::from_le_bytes,
        Some(swapped) if swapped.swap_bytes() == MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err("this is not a SPIR-V binary: it lacks the magic number".into()),
    };
    if words.len() < HEADER_WORDS || !rest.is_empty() {
        let length = bytes.len();
        return Err(format!(
            "the file ends in the middle of a word or of the header, at byte {length}: it is cut \
             off, or was saved as text"
        ));
    }
    Ok(words.iter().copied().map(decode).collect())
}

pub fn instructions(words: &[u32]) -> Read<Vec<Instruction<'_>>> {
    // rspirv looks an opcode up by a linear search.
    let grammars: FxHashMap<_, _> =
        INSTRUCTION_TABLE.iter().map(|row| (row.opcode as u32, row)).collect();
    let (mut instructions, mut at) = (Vec::new(), HEADER_WORDS);
    while let Some(&first) = words.get(at) {
        let (count, opcode, byte) = (first as usize >> 16, first & 0xffff, 4 * at);
        let instruction = match (words.get(at + 1..at + count), grammars.get(&opcode)) {
            _ if count == 0 => Err("its length is zero".into()),
            (None, _) => Err("the file ends inside it".into()),
            (_, None) => Err(format!("SPIR-V has no opcode {opcode}")),
            (Some(rest), Some(grammar)) => Instruction::new(grammar, rest, byte),
        };
        instructions.push(
            instruction.map_err(|cause| format!("the instruction at byte {byte:#x}: {cause}"))?,
        );
        at += count;
    }
    Ok(instructions)
}

impl<'w> Instruction<'w> {
    /// `words` are those after the opcode.
    pub fn new(grammar: Grammar, mut words: &'w [u32], byte: usize) -> Read<Self> {
        let required =
            grammar.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
        if words.len() < required.count() {
            return Err(format!("Op{} has too few operands", grammar.opname));
        }
        let mut take = |kind| {
            let is_present = grammar.operands.iter().any(|operand| operand.kind == kind);
            is_present.then(|| words.split_off_first()).flatten().copied().unwrap_or(0)
        };
        let (ty, result) = (take(OperandKind::IdResultType), take(OperandKind::IdResult));
        Ok(Self { grammar, ty, result, operands: words, byte })
    }

    pub fn op(&self) -> Op {
        self.grammar.opcode
    }

    /// What the grammar says of [`Self::operands`].
    pub fn operand_kinds(&self) -> impl Iterator<Item = &'static LogicalOperand> + use<> {
        let is_result = |kind| matches!(kind, OperandKind::IdResultType | OperandKind::IdResult);
        self.grammar.operands.iter().filter(move |operand| !is_result(operand.kind))
    }

    /// The string that starts at an operand.
    pub fn string(&self, first: usize) -> String {
        let bytes = self.operands[first..].iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
    }
}

/// A literal of one word or of two, the low one first.
pub fn number(words: &[u32]) -> u64 {
    words.iter().take(2).rev().fold(0, |high, &low| high << 32 | u64::from(low))
}
