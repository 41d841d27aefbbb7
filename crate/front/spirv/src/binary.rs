//! Splits a binary into instructions, by rspirv's grammar.
//!
//! rspirv's own parser is not used: it panics on some damaged files, refuses a whole module for one
//! capability that is newer than itself, and is large for a web page.

use std::ops::Range;

use phiscope_core::ir::Span;
use rspirv::grammar::{self, INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::FxHashMap;

use crate::{Id, Read};

const HEADER_WORDS: usize = 5;

type Grammar = &'static grammar::Instruction<'static>;

pub struct Instruction<'w> {
    grammar: Grammar,
    /// Both are 0, which is no id, where the instruction has none.
    pub ty: Id,
    pub result: Id,
    /// At least as many as the grammar requires, so those can be indexed.
    pub operands: &'w [u32],
    /// Where it stands in the file.
    pub bytes: Range<usize>,
    /// Of the source that it was compiled from, once `debug` has found that.
    pub line: Option<u32>,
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

/// The number of the tool that wrote the module.
pub fn generator(words: &[u32]) -> u32 {
    words[2] >> 16
}

pub fn instructions(words: &[u32]) -> Read<Vec<Instruction<'_>>> {
    // rspirv looks an opcode up by a linear search.
    let grammars = INSTRUCTION_TABLE.iter().map(|row| (row.opcode as u32, row)).collect();
    let mut instructions = Vec::new();
    let mut start = HEADER_WORDS;
    while start < words.len() {
        let instruction = instruction_at(words, start, &grammars)
            .map_err(|cause| format!("the instruction at byte {:#x}: {cause}", 4 * start))?;
        start = instruction.bytes.end / 4;
        instructions.push(instruction);
    }
    Ok(instructions)
}

/// The first word of an instruction holds its length in words, and its opcode.
fn instruction_at<'w>(
    words: &'w [u32],
    start: usize,
    grammars: &FxHashMap<u32, Grammar>,
) -> Read<Instruction<'w>> {
    let length = words[start] as usize >> 16;
    let opcode = words[start] & 0xffff;
    if length == 0 {
        return Err("its length is zero".into());
    }
    let end = start + length;
    let rest = words.get(start + 1..end).ok_or("the file ends inside it")?;
    let grammar = grammars.get(&opcode).ok_or_else(|| format!("SPIR-V has no opcode {opcode}"))?;
    Instruction::new(grammar, rest, 4 * start..4 * end)
}

impl<'w> Instruction<'w> {
    /// `words` are those after the opcode.
    pub fn new(grammar: Grammar, words: &'w [u32], bytes: Range<usize>) -> Read<Self> {
        let required =
            grammar.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
        if words.len() < required.count() {
            return Err(format!("Op{} has too few operands", grammar.opname));
        }
        let mut instruction =
            Self { grammar, ty: 0, result: 0, operands: words, bytes, line: None };
        instruction.ty = instruction.take(OperandKind::IdResultType);
        instruction.result = instruction.take(OperandKind::IdResult);
        Ok(instruction)
    }

    /// Takes the first operand, if the grammar has one of this kind.
    fn take(&mut self, kind: OperandKind) -> Id {
        if !self.grammar.operands.iter().any(|operand| operand.kind == kind) {
            return 0;
        }
        self.operands.split_off_first().copied().unwrap_or(0)
    }

    pub fn op(&self) -> Op {
        self.grammar.opcode
    }

    /// Without the `Op`.
    pub fn name(&self) -> &'static str {
        self.grammar.opname
    }

    /// `Image` for `OpTypeImage`. Extensions keep adding types, and only the name marks them all.
    pub fn declared_type(&self) -> Option<&'static str> {
        self.name().strip_prefix("Type")
    }

    pub fn has_type(&self) -> bool {
        self.ty != 0
    }

    pub fn span(&self) -> Span {
        let offset = self.bytes.start as u32;
        Span::Bytes { offset, length: self.bytes.len() as u32, line: self.line }
    }

    /// What the grammar says of one of [`Self::operands`], taking each to be one word long.
    pub fn operand_kind(&self, index: usize) -> Option<OperandKind> {
        let operands = self.grammar.operands.iter().filter(|operand| !is_type_or_result(operand));
        for (position, operand) in operands.enumerate() {
            if position == index || operand.quantifier == OperandQuantifier::ZeroOrMore {
                return Some(operand.kind);
            }
        }
        None
    }

    /// The constants that a constant is made from.
    pub fn constituents(&self) -> &'w [Id] {
        match self.op() {
            Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT => self.operands,
            Op::SpecConstantOp => {
                let operands = &self.operands[1..];
                // Literals follow the ids of these.
                let count = match Op::from_u32(self.operands[0]) {
                    Some(Op::CompositeExtract) => 1,
                    Some(Op::CompositeInsert | Op::VectorShuffle) => 2,
                    _ => operands.len(),
                };
                operands.get(..count).unwrap_or(operands)
            }
            _ => &[],
        }
    }

    /// The string that starts at an operand.
    pub fn string(&self, first: usize) -> String {
        String::from_utf8_lossy(&self.string_bytes(first)).into()
    }

    /// For a piece of a longer string, which may end in the middle of a character.
    pub fn string_bytes(&self, first: usize) -> Vec<u8> {
        let bytes = self.operands[first..].iter().flat_map(|word| word.to_le_bytes());
        bytes.take_while(|&byte| byte != 0).collect()
    }
}

fn is_type_or_result(operand: &LogicalOperand) -> bool {
    matches!(operand.kind, OperandKind::IdResultType | OperandKind::IdResult)
}

/// A literal of one word or of two, the low one first.
pub fn number(words: &[u32]) -> u64 {
    match *words {
        [] => 0,
        [low] => low.into(),
        [low, high, ..] => u64::from(high) << 32 | u64::from(low),
    }
}
