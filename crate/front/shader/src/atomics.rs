//! Atomics. The scope and the ordering are left out, as neither machine has a use for them.

use phiscope_core::ir::{Atomic, Builder, Index, Indices, Intrinsic, IntrinsicOp, Size, Value};
use phiscope_core::opcode::{Family, Opcode};
use spirv::Op;

use crate::Read;
use crate::bytes::Access;
use crate::place::{Address, Place};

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

/// Gives what the place held. `data` is one value, or the expected one and its replacement.
pub fn update(
    builder: &mut Builder,
    place: &Place,
    atomic: Atomic,
    size: Size,
    data: &[Value],
) -> Read<Value> {
    let indices = Indices::new(vec![Index::Atomic(atomic)]);
    let is_swap = atomic == Atomic::CompareExchange;
    let (op, mut operands) = match place.address {
        Address::Deref(deref) => {
            let intrinsic =
                if is_swap { Intrinsic::DerefAtomicSwap } else { Intrinsic::DerefAtomic };
            (IntrinsicOp::new(intrinsic, indices), vec![deref])
        }
        Address::Bytes(bytes) => {
            let access = if is_swap { Access::AtomicSwap } else { Access::Atomic };
            (bytes.intrinsic(access, indices), bytes.operands(builder))
        }
        Address::Split { .. } => return Err("its pointer is not to a number".into()),
    };
    operands.extend(data);
    Ok(builder.intrinsic_op(op, size, &operands))
}
