//! The ALU instructions that no row of a table can describe.

use phiscope_core::ir::{
    AluFlags, Component, Inst, Operand, Scalar, Size, SpecialValue, Swizzle, Value,
};
use phiscope_core::opcode::{Family, Opcode};
use phiscope_core::scalar::{float_bits, float_value};

use super::Writer;
use super::arithmetic::comparison;
use crate::expression::Expression;
use crate::literal::{literal, zero};
use crate::refusal::Written;
use crate::types::Vector;

impl Writer<'_> {
    /// `ty` is the result's.
    pub fn special(
        &mut self,
        inst: &Inst,
        opcode: Opcode,
        flags: AluFlags,
        ty: Vector,
    ) -> Written<Option<Expression>> {
        use Family::{AllFequal, AllIequal, AnyFnequal, AnyInequal, Bcsel, Feq, Fneu, Frcp, Fsat};
        use Family::{Iand, Ieq, Ine, Inot, Ior, Ixor, Mov, Pack, Unpack};
        let on_truths = self.func[inst.operands[0].value].size.bits == 1;
        let float = |number| literal(ty.with_width(1), &[float_bits(number, ty.size.bits)]);
        let keeps_nan = flags.exact || flags.keeps(SpecialValue::Nan);
        Ok(Some(match opcode.family() {
            Mov => self.argument(inst, 0, ty)?,
            Family::Vector => {
                let components: Vec<_> = inst.operands.iter().map(|it| it.reads(0)).collect();
                self.gathered(&components, ty.scalar)?
            }
            Bcsel => self.select(inst, ty)?,
            Inot if on_truths => self.argument(inst, 0, ty)?.negated(),
            Iand if on_truths => logical(&self.arguments(inst, ty)?, true),
            Ior if on_truths => logical(&self.arguments(inst, ty)?, false),
            Ixor | Ine if on_truths => comparison(&self.arguments(inst, ty)?, "!=", ty),
            Ieq if on_truths => comparison(&self.arguments(inst, ty)?, "==", ty),
            AllIequal if on_truths && self.is_everywhere(inst.operands[1], 1) => {
                Expression::call("all", &[self.argument(inst, 0, ty)?], ty)
            }
            AnyInequal if on_truths && self.is_everywhere(inst.operands[1], 0) => {
                Expression::call("any", &[self.argument(inst, 0, ty)?], ty)
            }
            AllIequal | AllFequal => comparison(&self.arguments(inst, ty)?, "==", ty),
            AnyInequal | AnyFnequal => comparison(&self.arguments(inst, ty)?, "!=", ty),
            // A compiler may take `x != x` to be false.
            Fneu | Feq if inst.operands[0] == inst.operands[1] => {
                let is_nan = Expression::call("isnan", &[self.argument(inst, 0, ty)?], ty);
                if opcode.family() == Fneu { is_nan } else { is_nan.negated() }
            }
            Feq if let Some(tested) = self.tested_for_infinity(inst) => {
                Expression::call("isinf", &[self.operand(tested, Scalar::Float)?], ty)
            }
            Fsat if !keeps_nan => Expression::call(
                "clamp",
                &[self.argument(inst, 0, ty)?, float(0.0), float(1.0)],
                ty,
            ),
            Frcp => Expression::binary(&float(1.0), "/", &self.argument(inst, 0, ty)?, ty),
            Pack if ty.size.width == 1 => {
                let parts = Expression::gather(&self.arguments(inst, ty)?);
                Expression::call(&format!("pack{}", ty.size.bits), &[parts], ty)
            }
            Unpack if self.func.operand_size(inst.operands[0]).width == 1 => {
                self.unpack(inst, opcode, ty)?
            }
            _ => return Ok(None),
        }))
    }

    /// The vector of these. Neighbours that come from one value are one swizzle of it:
    /// `vec4(p.xyz, 1.0)`.
    pub fn gathered(&mut self, components: &[Component], scalar: Scalar) -> Written<Expression> {
        let func = self.func;
        let is_one_value = components.iter().all(|other| other.value == components[0].value);
        let are_together = |one: &Component, next: &Component| {
            one.value == next.value && (is_one_value || !func[one.value].is_literal())
        };
        let mut parts = Vec::new();
        for run in components.chunk_by(are_together) {
            let swizzle: Swizzle = run.iter().map(|component| component.index).collect();
            parts.push(self.operand(Operand::swizzled(run[0].value, swizzle), scalar)?);
        }
        Ok(Expression::gather(&parts))
    }

    /// The first components of a value. It looks through a `vec` that only pads or packs them.
    pub fn unpacked(&self, value: Value, count: u8) -> Vec<Component> {
        let mut components: Vec<_> = (0..count).map(|index| value.component(index)).collect();
        for component in &mut components {
            while let inst = &self.func[component.value]
                && let Some(source) = inst.copied_component(component.index)
                && !inst.label.is_named()
            {
                *component = source;
            }
        }
        components
    }

    fn select(&mut self, inst: &Inst, ty: Vector) -> Written<Expression> {
        let condition = self.truth(self.splatted(inst.operands[0]).unwrap_or(inst.operands[0]))?;
        let then = self.argument(inst, 1, ty)?;
        let otherwise = self.argument(inst, 2, ty)?;
        if condition.ty.size.width == 1 && !then.must_run && !otherwise.must_run {
            return Ok(Expression::conditional(&condition, &then, &otherwise));
        }
        let conditions = Expression::construct(Vector::of_bools(ty.size.width), &[condition]);
        Ok(Expression::call("mix", &[otherwise, then, conditions], ty))
    }

    fn is_everywhere(&self, operand: Operand, bits: u64) -> bool {
        self.splatted(operand)
            .is_some_and(|scalar| self.func.constant(scalar.reads(0)) == Some(bits))
    }

    /// The `x` of `abs(x) == infinity`.
    fn tested_for_infinity(&self, inst: &Inst) -> Option<Operand> {
        let [left, right] = inst.operands[..] else { return None };
        let absolute = &self.func[left.value];
        let bits = self.func.constant(self.splatted(right)?.reads(0))?;
        let is_test = absolute.family() == Some(Family::Fabs)
            && left.swizzle.is_identity(absolute.size.width)
            && float_value(bits, absolute.size.bits) == f64::INFINITY;
        is_test.then(|| absolute.operands[0])
    }

    fn unpack(&mut self, inst: &Inst, opcode: Opcode, ty: Vector) -> Written<Expression> {
        let word = self.argument(inst, 0, ty)?;
        let all =
            Vector { size: Size { width: word.ty.size.bits / ty.size.bits, ..ty.size }, ..ty };
        let parts = Expression::call(&format!("unpack{}", ty.size.bits), &[word], all);
        Ok(match opcode.name().rsplit_once("_split_") {
            Some((_, letter)) => parts.member(letter, ty),
            None => parts,
        })
    }
}

fn logical(sides: &[Expression], is_and: bool) -> Expression {
    let (left, right, ty) = (&sides[0], &sides[1], sides[0].ty);
    if ty.size.width > 1 {
        let arguments = match is_and {
            true => [zero(ty), right.clone(), left.clone()],
            false => [right.clone(), literal(ty, &[1]), left.clone()],
        };
        return Expression::call("mix", &arguments, ty);
    }
    if right.must_run {
        return Expression::call(
            if is_and { "all" } else { "any" },
            &[Expression::gather(sides)],
            ty,
        );
    }
    Expression::binary(left, if is_and { "&&" } else { "||" }, right, ty)
}
