//! Atomics, on buffers, shared memory and images.

use phiscope_core::ir::{Atomic, Inst, Scalar};
use phiscope_core::opcode::Family;

use super::{Translated, Writer};
use crate::expression::Expression;
use crate::place::Place;
use crate::refusal::{Refusal, Remedy, Written};
use crate::types::{Vector, is_integer};

/// The type that memory must have for it, if only one will do.
pub fn type_of_atomic(inst: &Inst) -> Option<Scalar> {
    let Atomic::Combine(opcode) = inst.as_intrinsic()?.indices().atomic()? else { return None };
    match opcode.family() {
        Family::Imin | Family::Imax => Some(Scalar::Int),
        Family::Umin | Family::Umax => Some(Scalar::Uint),
        Family::Fadd => Some(Scalar::Float),
        _ => None,
    }
}

/// What follows `atomic` or `imageAtomic`, and how many operands follow the address.
fn operation(inst: &Inst) -> Option<(&'static str, usize)> {
    let opcode = match inst.as_intrinsic()?.indices().atomic()? {
        Atomic::Exchange => return Some(("Exchange", 1)),
        Atomic::CompareExchange => return Some(("CompSwap", 2)),
        Atomic::Combine(opcode) => opcode,
    };
    let name = match opcode.family() {
        Family::Iadd | Family::Fadd => "Add",
        Family::Imin | Family::Umin => "Min",
        Family::Imax | Family::Umax => "Max",
        Family::Iand => "And",
        Family::Ior => "Or",
        Family::Ixor => "Xor",
        _ => return None,
    };
    Some((name, 1))
}

pub fn suits_atomic(inst: &Inst, memory: Vector) -> bool {
    let has_type = type_of_atomic(inst).map_or(is_integer(memory.scalar), |it| it == memory.scalar);
    has_type && memory.size == inst.size && memory.size.bits == 32 && memory.size.width == 1
}

impl Writer<'_> {
    /// `first` is the position of the first operand after the address.
    pub fn atomic(&mut self, inst: &Inst, place: &Place, first: usize) -> Written<Translated> {
        if !place.is_common_to_lanes() {
            return Err(Refusal::of_variant(inst, "on memory that the lanes do not share")
                .unless(Remedy::Inline));
        }
        let target = self.spell(place)?;
        let ty = target.ty;
        self.atomic_call(inst, "atomic", vec![target], first, ty)
    }

    pub fn atomic_call(
        &mut self,
        inst: &Inst,
        prefix: &str,
        mut arguments: Vec<Expression>,
        first: usize,
        ty: Vector,
    ) -> Written<Translated> {
        let name = inst
            .as_intrinsic()
            .and_then(|it| it.indices().value_of("atomic_op"))
            .unwrap_or_default();
        let refusal = || Refusal::of_variant(inst, format_args!("with `{name}` on a `{ty}`"));
        let (operation, count) = operation(inst).ok_or_else(refusal)?;
        if !suits_atomic(inst, ty) || inst.operands.len() != first + count {
            return Err(refusal());
        }
        for &operand in &inst.operands[first..] {
            arguments.push(self.operand(operand, ty.scalar)?);
        }
        Ok(Translated::Effect(Expression::call(&format!("{prefix}{operation}"), &arguments, ty)))
    }
}
