//! The sizes that the short form leaves out. The reader fills them in with these rules, and the
//! printer spells out a size exactly where they would give the wrong one.

use crate::ir::{Op, Scalar, Size};
use crate::opcode::Slot;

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

pub fn result_size(op: &Op, operands: &[Known]) -> Size {
    let (bits, width) = match op {
        Op::Alu(opcode, _) => {
            let (result, slots) = (opcode.result(), || operands.iter().zip(opcode.inputs()));
            let bits = slots()
                .filter(|(_, slot)| follows_result(slot))
                .find_map(|(known, _)| known.bits());
            let width =
                slots().filter(|(_, slot)| slot.width == 0).map(|(known, _)| known.width()).max();
            (fixed(result.bits).or(bits), fixed(result.width).or(width))
        }
        Op::Phi | Op::UnknownAlu(_) => {
            (operands.iter().find_map(Known::bits), operands.iter().map(Known::width).max())
        }
        _ => (None, None),
    };
    Size { bits: bits.unwrap_or(32), width: width.unwrap_or(1) }
}

/// The size of a literal that stands as this operand.
pub fn literal_size(op: &Op, index: usize, result: Size, operands: &[Known]) -> Size {
    match op {
        Op::Alu(opcode, _) => {
            let slot = opcode.inputs()[index];
            let free =
                operands.iter().zip(opcode.inputs()).filter(|(_, slot)| follows_result(slot));
            let beside = free
                .filter(|(known, _)| matches!(known, Known::Value(_)))
                .find_map(|(known, _)| known.bits());
            let bits = fixed(slot.bits)
                .or((slot.scalar == Scalar::Bool).then_some(1))
                .or((opcode.result().bits == 0).then_some(result.bits))
                .or(beside);
            Size { bits: bits.unwrap_or(32), width: fixed(slot.width).unwrap_or(result.width) }
        }
        Op::Phi => result,
        _ => Size::WORD,
    }
}

/// Whether an input has the bit size of the others. A `bcsel`'s condition has its own.
fn follows_result(slot: &Slot) -> bool {
    slot.bits == 0 && slot.scalar != Scalar::Bool
}

fn fixed(count: u8) -> Option<u8> {
    (count != 0).then_some(count)
}
