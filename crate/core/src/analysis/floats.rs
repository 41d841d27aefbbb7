//! Values have no types. This guesses from their uses which components hold floats, for printing
//! constants and for choosing opaque values.

use crate::ir::{Format, Function, Inst, Op, Scalar, Table, Value};
use crate::opcode::Family;

/// For each value, a mask of components.
pub fn float_components(func: &Function) -> Table<Value, u16> {
    let (mut floats, integers) = (func.insts.side_table(0), counted_with(func));
    // The second sweep carries a guess around a loop.
    for _ in 0..2 {
        for (_, value) in func.placed().rev() {
            let inst = &func[value];
            if yields_floats(func, inst) {
                // A driver may pack an integer into an input that it declares as a float.
                floats[value] |= if inst.opcode().is_some() { u16::MAX } else { !integers[value] };
            }
            if inst.is_phi() {
                // One constant may serve as a float here and as an integer there.
                let sources =
                    inst.operands.iter().filter(|source| !func[source.value].is_literal());
                floats[value] =
                    sources.fold(floats[value], |all, source| all | floats[source.value]);
            }
            for (index, operand) in inst.operands.iter().enumerate() {
                let wanted = wanted_as_floats(func, inst, index, floats[value]);
                let components = operand.swizzle.components(func[operand.value].size.width);
                for (at, component) in components.enumerate() {
                    floats[operand.value] |= (wanted >> at & 1) << component;
                }
            }
        }
    }
    floats
}

/// The components that integer arithmetic or an integer comparison reads.
fn counted_with(func: &Function) -> Table<Value, u16> {
    let mut integers = func.insts.side_table(0);
    for inst in func.placed().map(|(_, value)| &func[value]) {
        use Family::*;
        if matches!(inst.family(), Some(Ilt | Ige | Ult | Uge | Iadd | Isub | Imul | Imin | Umin)) {
            for operand in &inst.operands {
                for at in operand.swizzle.components(func[operand.value].size.width) {
                    let (source, component) = func.chase((operand.value, at));
                    integers[source] |= 1 << component;
                }
            }
        }
    }
    integers
}

fn yields_floats(func: &Function, inst: &Inst) -> bool {
    match &inst.op {
        Op::Alu(opcode, _) => opcode.result().scalar == Scalar::Float,
        Op::Load { .. } => points_at_floats(func, inst),
        Op::Tex(tex) => tex.name.contains("float"),
        Op::Intrinsic(intrinsic) => intrinsic.indices().result_format() == Some(Format::Float),
        _ => false,
    }
}

/// The components of an operand that are read as floats, given those of the result.
pub fn wanted_as_floats(func: &Function, inst: &Inst, operand: usize, result: u16) -> u16 {
    let all = match &inst.op {
        Op::Phi => return result,
        Op::Alu(opcode, _) => match opcode.family() {
            Family::Vector => return result >> (operand % 16) & 1,
            Family::Mov => return result,
            Family::Bcsel if operand > 0 => return result,
            _ => opcode.inputs().get(operand).is_some_and(|slot| slot.scalar == Scalar::Float),
        },
        Op::UnknownAlu(name) => name.starts_with('f'),
        Op::Store { .. } => operand == 1 && points_at_floats(func, inst),
        Op::Tex(tex) => {
            let takes_texels = tex.name.contains("txf") || tex.name.contains("txs");
            !takes_texels && matches!(&*tex.roles[operand], "coord" | "lod" | "bias" | "comparator")
        }
        Op::Intrinsic(intrinsic) => {
            operand == 0 && intrinsic.indices().source_format() == Some(Format::Float)
        }
        _ => false,
    };
    if all { u16::MAX } else { 0 }
}

fn points_at_floats(func: &Function, access: &Inst) -> bool {
    let pointee = func[access.operands[0].value].as_deref().and_then(|deref| deref.ty.as_vector());
    matches!(pointee, Some((Scalar::Float, _)))
}
