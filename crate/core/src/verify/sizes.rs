//! Whether an instruction's operands and result have sizes that fit each other.

use super::fault::{Checked, malformed};
use crate::ir::{DerefStep, Function, Inst, Op, Scalar, Size};
use crate::opcode::{Opcode, Slot};

pub(super) fn check_sizes(func: &Function, inst: &Inst) -> Checked {
    check_swizzles(func, inst)?;
    match &inst.op {
        Op::Alu(opcode, _) => check_alu(func, inst, *opcode),
        Op::Load { .. } => check_access(func, inst, inst.size),
        Op::Store { mask, .. } => check_store(func, inst, *mask),
        Op::Deref(deref) if deref.step == DerefStep::Array => check_index(func, inst),
        _ => Ok(()),
    }
}

fn check_swizzles(func: &Function, inst: &Inst) -> Checked {
    for operand in &inst.operands {
        let size = func[operand.value].size;
        if operand.swizzle.components(size.width).any(|component| component >= size.width) {
            let name = func.value_name(operand.value);
            return malformed(format!(
                "the swizzle reads past the end of {name}, which has size {size}"
            ));
        }
    }
    Ok(())
}

fn check_alu(func: &Function, inst: &Inst, opcode: Opcode) -> Checked {
    let name = opcode.name();
    let result = opcode.result();
    let bits_fit = result.bits == 0 || takes_bits(result, inst.size.bits);
    let width_fits = result.width == 0 || result.width == inst.size.width;
    if !bits_fit || !width_fits {
        return malformed(format!("{name} cannot give a result of size {}", inst.size));
    }
    // All slots with no bits of their own share the bits of the first.
    let mut shared_bits = (result.bits == 0).then_some(inst.size.bits);
    for (&operand, &slot) in inst.operands.iter().zip(opcode.inputs()) {
        let size = func.operand_size(operand);
        let width = if slot.width == 0 { inst.size.width } else { slot.width };
        let bits = if slot.bits == 0 { *shared_bits.get_or_insert(size.bits) } else { slot.bits };
        if size.width != width || (size.bits != bits && !takes_bits(slot, size.bits)) {
            let operand = func.value_name(operand.value);
            let wanted = Size { bits, width };
            return malformed(format!("{name} needs size {wanted} here, but {operand} has {size}"));
        }
    }
    Ok(())
}

/// Before Mesa 19 booleans had 32 bits under the same opcodes.
fn takes_bits(slot: Slot, bits: u8) -> bool {
    slot.bits == bits || slot.scalar == Scalar::Bool
}

fn check_store(func: &Function, store: &Inst, mask: u16) -> Checked {
    let stored = func.operand_size(store.operands[1]);
    check_access(func, store, stored)?;
    if mask & !stored.full_mask() != 0 {
        return malformed("the write mask names a component that the stored value lacks");
    }
    Ok(())
}

fn check_access(func: &Function, access: &Inst, moved: Size) -> Checked {
    let pointer = access.operands[0].value;
    if func[pointer].as_const().is_some() {
        return malformed(format!("{} is a constant, not a deref", func.value_name(pointer)));
    }
    let Some(deref) = func[pointer].as_deref() else { return Ok(()) };
    let Some((scalar, held)) = deref.ty.as_vector() else { return Ok(()) };
    let bits_fit = held.bits == moved.bits || scalar == Scalar::Bool;
    if held.width != moved.width || !bits_fit {
        return malformed(format!("a value of size {moved} does not fit the type {}", deref.ty));
    }
    Ok(())
}

fn check_index(func: &Function, element: &Inst) -> Checked {
    if func.operand_size(element.operands[1]).width != 1 {
        return malformed("the index is not a scalar");
    }
    Ok(())
}
