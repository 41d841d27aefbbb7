//! What SPIR-V does to vectors and NIR has no one opcode for.

use std::ops::Range;

use phiscope_core::ir::{Builder, Inst, Operand, Size, Value};
use phiscope_core::opcode::Family;

use crate::Read;
use crate::space::BUFFER_POINTER;

/// For components that the module lists, and so may be too few or too many.
pub fn gather(builder: &mut Builder, components: &[Operand]) -> Read<Value> {
    if components.is_empty() || components.len() > 16 {
        return Err("a vector holds 2 to 16 scalars".into());
    }
    Ok(builder.vector(components))
}

pub fn slice(builder: &mut Builder, vector: Value, range: Range<u8>) -> Read<Value> {
    let components = builder.components(vector);
    let picked = components.get(range.start.into()..range.end.into());
    gather(builder, picked.ok_or("a vector has too few components")?)
}

/// The new components are undefined.
pub fn pad_to_four(builder: &mut Builder, vector: Value) -> Value {
    let mut components = builder.components(vector);
    if components.len() < 4 {
        let undefined = builder.undef(builder.size_of(vector).scalar());
        components.resize(4, undefined.into());
    }
    builder.vector(&components[..4])
}

/// For each index one of the scalars in `choices`, whose number is a power of two.
pub fn pick(builder: &mut Builder, choices: &[Operand], indices: Value) -> Value {
    let index_size = builder.size_of(indices);
    let width = index_size.width;
    let size = Size { width, ..builder.size_of(choices[0].value) };
    let low_bits = builder.constant(index_size, choices.len() as u64 - 1);
    let indices = builder.alu(Family::Iand, index_size, &[indices, low_bits]);
    let mut picked = builder.splat(choices[0], width);
    for (number, &choice) in (1..).zip(&choices[1..]) {
        let number = builder.constant(index_size, number);
        let is_picked = builder.alu(Family::Ieq, Size { bits: 1, width }, &[indices, number]);
        let operands = [is_picked.into(), builder.splat(choice, width), picked];
        picked = builder.alu_swizzled(Family::Bcsel, size, &operands).into();
    }
    builder.whole(picked)
}

/// A chain of selects, one for each component after the first.
pub fn extract_dynamic(builder: &mut Builder, vector: Value, index: Value) -> Value {
    let size = builder.size_of(vector);
    let is_picked = one_hot(builder, index, size.width);
    // SPIR-V leaves the result undefined if the index is out of range.
    let mut picked = builder.undef(size.scalar()).into();
    for at in 0..size.width {
        let operands = [Operand::component(is_picked, at), Operand::component(vector, at), picked];
        picked = builder.alu_swizzled(Family::Bcsel, size.scalar(), &operands).into();
    }
    builder.whole(picked)
}

pub fn insert_dynamic(builder: &mut Builder, vector: Value, scalar: Value, index: Value) -> Value {
    let size = builder.size_of(vector);
    let is_picked = one_hot(builder, index, size.width);
    let everywhere = builder.splat(scalar.into(), size.width);
    builder.alu_swizzled(Family::Bcsel, size, &[is_picked.into(), everywhere, vector.into()])
}

/// For each component, whether the index names it.
fn one_hot(builder: &mut Builder, index: Value, width: u8) -> Value {
    let size = Size { width, ..builder.size_of(index) };
    let numbers = builder.emit(Inst::constant(size, 0..width.into()));
    let indices = builder.splat(index.into(), width);
    builder.alu_swizzled(Family::Ieq, Size { bits: 1, width }, &[indices, numbers.into()])
}

/// One condition may stand for all components.
pub fn select(builder: &mut Builder, condition: Value, then: Value, otherwise: Value) -> Value {
    let size = builder.size_of(then);
    let conditions = builder.splat(condition.into(), size.width);
    builder.alu_swizzled(Family::Bcsel, size, &[conditions, then.into(), otherwise.into()])
}

/// Values have no types, so only a change in the size of the components costs instructions. The
/// bits then move in pieces as large as the smaller component, the lowest first.
pub fn bitcast(builder: &mut Builder, value: Value, to: Size) -> Read<Value> {
    let from = builder.size_of(value);
    if total_bits(from) != total_bits(to) {
        return Err("its operand and its result differ in their number of bits".into());
    }
    if from == to {
        return Ok(value);
    }
    let mut components: Vec<Operand> = Vec::new();
    for position in (0..total_bits(to)).step_by(from.bits.min(to.bits).into()) {
        let source = Operand::component(value, (position / u32::from(from.bits)) as u8);
        let piece = shift(builder, Family::Ushr, source, position % u32::from(from.bits));
        let piece = builder.resize(Family::U2u, piece, to.bits);
        let position_in_component = position % u32::from(to.bits);
        match components.last_mut() {
            Some(lower) if position_in_component != 0 => {
                let upper = shift(builder, Family::Ishl, piece, position_in_component);
                *lower = builder.alu_swizzled(Family::Ior, to.scalar(), &[*lower, upper]).into();
            }
            _ => components.push(piece),
        }
    }
    gather(builder, &components)
}

fn total_bits(size: Size) -> u32 {
    u32::from(size.bits) * u32::from(size.width)
}

fn shift(builder: &mut Builder, direction: Family, operand: Operand, count: u32) -> Operand {
    if count == 0 {
        return operand;
    }
    let size = builder.func.operand_size(operand);
    let count = builder.constant(Size::WORD, count.into());
    builder.alu_swizzled(direction, size, &[operand, count.into()]).into()
}

/// Between a pointer and an integer, either way.
pub fn convert_pointer(builder: &mut Builder, value: Value, to: Size) -> Read<Value> {
    let number = bitcast(builder, value, as_one_number(builder.size_of(value)))?;
    let number = builder.resize(Family::U2u, number.into(), as_one_number(to).bits).value;
    bitcast(builder, number, to)
}

fn as_one_number(size: Size) -> Size {
    if size == BUFFER_POINTER { Size { bits: 64, width: 1 } } else { size }
}
