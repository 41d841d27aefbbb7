//! Atomics. The scope and the ordering are left out, as neither machine has a use for them.

use phiscope_core::ir::{Atomic, Index, Indices, Intrinsic, IntrinsicOp, Size, Value};
use phiscope_core::opcode::{Family, Opcode};
use phiscope_front_shader::bytes::Access;
use phiscope_front_shader::place::Address;
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

pub fn atomic_of(op: Op) -> Option<Atomic> {
    let family = match op {
        Op::AtomicExchange => return Some(Atomic::Exchange),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            return Some(Atomic::CompareExchange);
        }
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            Family::Iadd
        }
        Op::AtomicSMin => Family::Imin,
        Op::AtomicUMin => Family::Umin,
        Op::AtomicSMax => Family::Imax,
        Op::AtomicUMax => Family::Umax,
        Op::AtomicAnd => Family::Iand,
        Op::AtomicOr => Family::Ior,
        Op::AtomicXor => Family::Ixor,
        Op::AtomicFAddEXT => Family::Fadd,
        Op::AtomicFMinEXT => Family::Fmin,
        Op::AtomicFMaxEXT => Family::Fmax,
        _ => return None,
    };
    Opcode::all_of(family).next().map(Atomic::Combine)
}

impl Translator<'_> {
    pub fn atomic(&mut self, instruction: &Instruction, atomic: Atomic) -> Read<Leaves> {
        let size = self.result_size(instruction)?;
        let data = self.atomic_data(instruction, size)?;
        Ok([self.update(instruction.operands[0], atomic, size, &data)?].into())
    }

    /// A flag is a word, and is set unless that is zero. Gives whether it was set before.
    pub fn set_flag(&mut self, pointer: Id, is_set: bool) -> Read<Value> {
        let new = self.builder.constant(Size::WORD, is_set.into());
        let old = self.update(pointer, Atomic::Exchange, Size::WORD, &[new])?;
        let zero = self.builder.constant(Size::WORD, 0);
        Ok(self.builder.alu(Family::Ine, Size::BOOL, &[old, zero]))
    }

    fn update(&mut self, pointer: Id, atomic: Atomic, size: Size, data: &[Value]) -> Read<Value> {
        let indices = Indices::new(vec![Index::Atomic(atomic)]);
        let is_swap = atomic == Atomic::CompareExchange;
        let (op, mut operands) = match self.place(pointer)?.address {
            Address::Deref(deref) => {
                let intrinsic =
                    if is_swap { Intrinsic::DerefAtomicSwap } else { Intrinsic::DerefAtomic };
                (IntrinsicOp::new(intrinsic, indices), vec![deref])
            }
            Address::Bytes(bytes) => {
                let access = if is_swap { Access::AtomicSwap } else { Access::Atomic };
                (bytes.intrinsic(access, indices), bytes.operands(&mut self.builder))
            }
            Address::Split { .. } => return Err("its pointer is not to a number".into()),
        };
        operands.extend(data);
        Ok(self.builder.intrinsic_op(op, size, &operands))
    }

    /// The operands that follow the address.
    pub fn atomic_data(&mut self, instruction: &Instruction, size: Size) -> Read<Vec<Value>> {
        let operands = instruction.operands;
        Ok(match instruction.op() {
            Op::AtomicIIncrement => vec![self.builder.constant(size.scalar(), 1)],
            Op::AtomicIDecrement => vec![self.builder.constant(size.scalar(), u64::MAX)],
            Op::AtomicISub => {
                let subtrahend = self.value(operands[3])?;
                vec![self.builder.alu(Family::Ineg, size, &[subtrahend])]
            }
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                let expected = self.value(operands[5])?;
                let replacement = self.value(operands[4])?;
                vec![expected, replacement]
            }
            _ => vec![self.value(operands[3])?],
        })
    }
}
