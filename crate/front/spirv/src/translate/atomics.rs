//! Atomics. The scope and the ordering are left out, as neither machine has a use for them.

use phiscope_core::ir::{Atomic, Index, Indices, Intrinsic, IntrinsicOp, Size, Value};
use phiscope_core::opcode::{Family, Opcode};
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::Instruction;
use crate::bytes::Access;
use crate::place::Address;
use crate::{Leaves, Read};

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
        _ => return None,
    };
    Opcode::all_of(family).next().map(Atomic::Combine)
}

impl Translator<'_> {
    pub fn atomic(&mut self, instruction: &Instruction, atomic: Atomic) -> Read<Leaves> {
        let size = self.result_size(instruction)?;
        let address = self.place(instruction.operands[0])?.address;
        let mut operands = match address {
            Address::Deref(deref) => vec![deref],
            Address::Bytes(bytes) => bytes.operands(&mut self.builder),
        };
        operands.extend(self.atomic_data(instruction, size)?);
        Ok([self.builder.intrinsic_op(intrinsic(atomic, address), size, &operands)].into())
    }

    /// The operands that follow the address.
    fn atomic_data(&mut self, instruction: &Instruction, size: Size) -> Read<Vec<Value>> {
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

fn intrinsic(atomic: Atomic, address: Address) -> IntrinsicOp {
    let indices = Indices::new(vec![Index::Atomic(atomic)]);
    let is_swap = atomic == Atomic::CompareExchange;
    match address {
        Address::Deref(_) if is_swap => IntrinsicOp::new(Intrinsic::DerefAtomicSwap, indices),
        Address::Deref(_) => IntrinsicOp::new(Intrinsic::DerefAtomic, indices),
        Address::Bytes(bytes) if is_swap => bytes.intrinsic(Access::AtomicSwap, indices),
        Address::Bytes(bytes) => bytes.intrinsic(Access::Atomic, indices),
    }
}
