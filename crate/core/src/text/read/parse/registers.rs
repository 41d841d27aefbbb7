//! Mesa's register intrinsics. A register becomes a local variable, with plain loads and stores.

use super::places::{place_of, step};
use super::terms::emit_unary;
use super::values::claim;
use crate::ir::{
    DerefStep, Index, Indices, Inst, Intrinsic, IntrinsicOp, Mode, Op, Scalar, Size, Type, Value,
    Var, Variable,
};
use crate::opcode::Family;
use crate::text::read::lexical::{Cursor, Read};
use crate::text::read::state::{Name, Reader};

/// For `%7 = @decl_reg`. The handle keeps its name, but is in no block.
pub fn declare_register<'a>(
    reader: &mut Reader<'a>,
    start: Cursor,
    handle: Name<'a>,
    indices: &Indices,
) -> Read {
    let mut name = format!("r{}", handle.label.number);
    if reader.var_named(&name).is_some() {
        name += "#reg";
    }
    let variable = Variable::new(name, register_type(indices), Mode::FunctionTemp);
    let register = reader.func.declare(variable);
    let handle = claim(reader, start, handle, Inst::new(Op::Undef, Size::WORD, []))?;
    reader.registers.insert(handle, register);
    Ok(())
}

fn register_type(indices: &Indices) -> Type {
    let mut size = Size::WORD;
    let mut elements = 0;
    for index in indices.all() {
        match *index {
            Index::BitSize(bits @ 1..) => size.bits = bits.min(64) as u8,
            Index::ComponentCount(count @ 1..) => size.width = count.min(16) as u8,
            Index::ElementCount(count) => elements = count,
            _ => {}
        }
    }
    let ty = Type::vector(Scalar::Int, size);
    if elements == 0 { ty } else { ty.array(Some(elements)) }
}

/// `None` unless the intrinsic loads or stores a register that is declared.
pub fn register_access(
    reader: &mut Reader,
    start: Cursor,
    intrinsic: &IntrinsicOp,
    operands: &[Value],
    size: Size,
) -> Option<Inst> {
    let indices = intrinsic.indices();
    match intrinsic.known()? {
        Intrinsic::StoreReg | Intrinsic::StoreRegIndirect => {
            let (&value, register) = operands.split_first()?;
            let address = register_address(reader, start, register, indices)?;
            Some(store(reader, start, address, value, indices))
        }
        Intrinsic::LoadReg | Intrinsic::LoadRegIndirect if size != Size::NONE => {
            let address = register_address(reader, start, operands, indices)?;
            Some(load(reader, start, address, size, indices))
        }
        _ => None,
    }
}

/// The operands are a handle, and perhaps an offset into its array.
fn register_address(
    reader: &mut Reader,
    start: Cursor,
    operands: &[Value],
    indices: &Indices,
) -> Option<Value> {
    let register = *reader.registers.get(operands.first()?)?;
    let span = reader.span_from(start);
    let place = place_of(reader, span, Var::Local(register));
    if !matches!(place.ty, Type::Array(_)) {
        return Some(place.address);
    }
    let element = place.ty.element()?;
    let mut index = reader.emit_at(span, Inst::constant(Size::WORD, [indices.base()]));
    if let Some(&offset) = operands.get(1) {
        let sum = Inst::alu(Family::Iadd, Size::WORD, [index.into(), offset.into()]);
        index = reader.emit_at(span, sum);
    }
    Some(step(reader, start, place, DerefStep::Array, element, Some(index)).address)
}

fn store(
    reader: &mut Reader,
    start: Cursor,
    address: Value,
    mut value: Value,
    indices: &Indices,
) -> Inst {
    if has_modifier(indices, Family::Fsat) {
        value = emit_unary(reader, start, Family::Fsat, value.into());
    }
    Inst::store(address, value, write_mask(indices, reader.func[value].size))
}

fn load(reader: &mut Reader, start: Cursor, address: Value, size: Size, indices: &Indices) -> Inst {
    let mut inst = Inst::load(address, size);
    for modifier in [Family::Fabs, Family::Fneg] {
        if has_modifier(indices, modifier) {
            let unmodified = reader.emit(start, inst);
            inst = Inst::alu(modifier, size, [unmodified.into()]);
        }
    }
    inst
}

fn has_modifier(indices: &Indices, family: Family) -> bool {
    indices.all().contains(&Index::Modifier(family, true))
}

/// Of any store. Old versions give it as a bare number, first among the indices.
pub fn write_mask(indices: &Indices, stored: Size) -> u16 {
    let unnamed = indices.spelled().next().and_then(|(_, first)| first.parse().ok());
    unnamed.or(indices.write_mask()).unwrap_or(stored.full_mask().max(1))
}
