//! Algebraic identities that hold bit for bit. No float identity does: `x * 1.0` quiets a NaN.

use std::iter::repeat_n;

use crate::ir::{Function, Inst, Operand, Size, Swizzle};
use crate::opcode::Family::{self, *};

/// The right-hand side of an identity.
enum Simplified {
    Copy(Operand),
    /// The same bits in every component.
    Splat(u64),
}

pub fn apply_identity(func: &Function, inst: &Inst) -> Option<Inst> {
    let family = inst.family()?;
    let size = inst.size;
    let simplified = match (family, &inst.operands[..]) {
        (Inot | Ineg, &[x]) => double_negation(func, family, x, size)?,
        (Bcsel, &[condition, x, y]) => known_selection(func, condition, x, y, size)?,
        (_, &[x, y]) if x == y => equal_operands(family, x, size)?,
        (_, &[x, y]) => one_constant_operand(func, family, x, y, size)?,
        _ => return None,
    };
    Some(match simplified {
        Simplified::Copy(operand) => Inst::alu(Mov, size, [operand]),
        Simplified::Splat(bits) => Inst::constant(size, repeat_n(bits, size.width.into())),
    })
}

/// `-(-x)` and `~(~x)` are `x`.
fn double_negation(
    func: &Function,
    family: Family,
    operand: Operand,
    size: Size,
) -> Option<Simplified> {
    let inner = &func[operand.value];
    if inner.family() != Some(family) {
        return None;
    }
    let x = inner.operands[0];
    let through_both = |component| x.swizzle.get(operand.swizzle.get(component));
    let swizzle: Swizzle = (0..size.width).map(through_both).collect();
    Some(Simplified::Copy(Operand::swizzled(x.value, swizzle)))
}

/// `c ? x : x` and `true ? x : y` are `x`, and `false ? x : y` is `y`.
fn known_selection(
    func: &Function,
    condition: Operand,
    x: Operand,
    y: Operand,
    size: Size,
) -> Option<Simplified> {
    if x == y {
        return Some(Simplified::Copy(x));
    }
    let holds = as_splat(func, condition, size)? != 0;
    Some(Simplified::Copy(if holds { x } else { y }))
}

/// `x & x` is `x`, `x - x` is 0, `x == x` is true, and their like.
fn equal_operands(family: Family, x: Operand, size: Size) -> Option<Simplified> {
    match family {
        Iand | Ior | Imin | Imax | Umin | Umax => Some(Simplified::Copy(x)),
        Isub | Ixor | Ine | Ilt | Ult => Some(Simplified::Splat(0)),
        Ieq | Ige | Uge => Some(Simplified::Splat(size.mask())),
        _ => None,
    }
}

fn one_constant_operand(
    func: &Function,
    family: Family,
    left: Operand,
    right: Operand,
    size: Size,
) -> Option<Simplified> {
    if let Some(constant) = as_splat(func, right, size) {
        return constant_on_right(family, left, constant, size);
    }
    let commutes = matches!(family, Iadd | Imul | Iand | Ior | Ixor);
    if !commutes {
        return None;
    }
    constant_on_right(family, right, as_splat(func, left, size)?, size)
}

/// `x + 0` and `x * 1` are `x`, `x * 0` is 0, and their like.
fn constant_on_right(family: Family, x: Operand, constant: u64, size: Size) -> Option<Simplified> {
    let all_ones = size.mask();
    match family {
        Iadd | Isub | Ior | Ixor | Ishl | Ishr | Ushr if constant == 0 => Some(Simplified::Copy(x)),
        Imul | Udiv if constant == 1 => Some(Simplified::Copy(x)),
        Iand if constant == all_ones => Some(Simplified::Copy(x)),
        Imul | Iand if constant == 0 => Some(Simplified::Splat(0)),
        Ior if constant == all_ones => Some(Simplified::Splat(all_ones)),
        _ => None,
    }
}

/// The one constant that an operand gives to every component of a result of this size.
fn as_splat(func: &Function, operand: Operand, size: Size) -> Option<u64> {
    let first = func.constant(operand.reads(0))?;
    for component in 1..size.width {
        if func.constant(operand.reads(component)) != Some(first) {
            return None;
        }
    }
    Some(first)
}
