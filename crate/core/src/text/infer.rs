//! The sizes that the short form leaves out. The reader fills them in with these rules, and the
//! printer spells out a size exactly where they would give the wrong one.

use crate::ir::{Op, Scalar, Size};
use crate::opcode::{Opcode, Slot};

/// What the text so far says about an operand.
#[derive(Clone, Copy, Debug)]
pub enum Known {
    Value(Size),
    Literal {
        bits: Option<u8>,
        width: u8,
    },
    /// A value that is defined further down.
    Nothing,
}

/// The size of a texture operation's result.
pub const TEXEL: Size = Size { bits: 32, width: 4 };

pub fn result_size(op: &Op, operands: &[Known]) -> Size {
    match op {
        Op::Alu(opcode, _) => alu_result_size(*opcode, operands),
        Op::Phi | Op::UnknownAlu(_) => Size {
            bits: operands.iter().find_map(Known::bits).unwrap_or(32),
            width: operands.iter().map(Known::width).max().unwrap_or(1),
        },
        _ => Size::WORD,
    }
}

/// The size of a literal that stands as this operand.
pub fn literal_size(op: &Op, index: usize, result: Size, operands: &[Known]) -> Size {
    match op {
        Op::Alu(opcode, _) => {
            let slot = opcode.inputs()[index];
            Size {
                bits: alu_literal_bits(*opcode, slot, result, operands),
                width: fixed(slot.width).unwrap_or(result.width),
            }
        }
        Op::Phi => result,
        _ => Size::WORD,
    }
}

/// What the opcode leaves open is the first operand's bit size, and the widest operand's width.
fn alu_result_size(opcode: Opcode, operands: &[Known]) -> Size {
    let mut bits = None;
    let mut width = None;
    for (known, slot) in operands.iter().zip(opcode.inputs()) {
        if shares_bit_size(slot) {
            bits = bits.or(known.bits());
        }
        if slot.width == 0 {
            width = width.max(Some(known.width()));
        }
    }
    let result = opcode.result();
    Size {
        bits: fixed(result.bits).or(bits).unwrap_or(32),
        width: fixed(result.width).or(width).unwrap_or(1),
    }
}

fn alu_literal_bits(opcode: Opcode, slot: Slot, result: Size, operands: &[Known]) -> u8 {
    if let Some(bits) = fixed(slot.bits) {
        return bits;
    }
    if slot.scalar == Scalar::Bool {
        return 1;
    }
    if opcode.result().bits == 0 {
        return result.bits;
    }
    // The result of a comparison or a conversion tells nothing, but another operand does.
    for (known, other_slot) in operands.iter().zip(opcode.inputs()) {
        if let Known::Value(size) = known
            && shares_bit_size(other_slot)
        {
            return size.bits;
        }
    }
    32
}

/// Whether an input has the bit size of the others. A `bcsel`'s condition has its own.
fn shares_bit_size(slot: &Slot) -> bool {
    slot.bits == 0 && slot.scalar != Scalar::Bool
}

/// In a slot, 0 stands for any count.
fn fixed(count: u8) -> Option<u8> {
    (count != 0).then_some(count)
}

impl Known {
    fn bits(&self) -> Option<u8> {
        match *self {
            Self::Value(size) => Some(size.bits),
            Self::Literal { bits, .. } => bits,
            Self::Nothing => None,
        }
    }

    fn width(&self) -> u8 {
        match *self {
            Self::Value(Size { width, .. }) | Self::Literal { width, .. } => width,
            Self::Nothing => 1,
        }
    }
}
