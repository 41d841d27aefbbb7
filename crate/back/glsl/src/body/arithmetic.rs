//! ALU instructions. Most take their form from the table in `forms`.

use phiscope_core::ir::{AluFlags, Inst, Op, Operand, Scalar, Size, SpecialValue, Swizzle, Value};
use phiscope_core::opcode::{Family, Opcode};
use phiscope_core::scalar::signed_value;

use super::Writer;
use crate::expression::Expression;
use crate::forms::{
    Form, Sizes, Typing, form_of, form_that_keeps_nan, operand_typing, result_typing,
};
use crate::literal::literal;
use crate::refusal::{Refusal, Written};
use crate::types::Vector;

/// Whether its result has to go to a `precise` variable.
pub fn is_precise(inst: &Inst) -> bool {
    let Op::Alu(opcode, flags) = inst.op else { return false };
    let is_restricted = flags.exact || flags.restriction.is_some() || flags.keeps_special_values;
    is_restricted && opcode.rounds() && opcode.result().scalar == Scalar::Float
}

impl Writer<'_> {
    pub fn arithmetic(
        &mut self,
        value: Value,
        opcode: Opcode,
        flags: AluFlags,
    ) -> Written<Expression> {
        let inst = &self.func[value];
        if self.func.may_fail(inst) {
            return Err(Refusal::of_variant(inst, "that fails on a divisor of 0"));
        }
        if let Some(length) = self.array_length(inst)? {
            return Ok(length);
        }
        let ty = match result_typing(opcode) {
            Typing::Fixed(Scalar::Bool) => Vector::of_bools(inst.size.width),
            Typing::Fixed(scalar) => Vector::new(scalar, inst.size),
            _ => self.type_of(value),
        };
        let result = match self.special(inst, opcode, flags, ty)? {
            Some(result) => result,
            None => self.by_table(inst, opcode, flags, ty)?,
        };
        Ok(if ty.size.bits == inst.size.bits { result } else { wide_boolean(result, inst.size) })
    }

    /// With the type that the opcode's form takes there. `ty` is the result's.
    pub fn argument(&mut self, inst: &Inst, position: usize, ty: Vector) -> Written<Expression> {
        self.argument_from(inst, position, inst.operands[position], ty)
    }

    fn argument_from(
        &mut self,
        inst: &Inst,
        position: usize,
        operand: Operand,
        ty: Vector,
    ) -> Written<Expression> {
        let opcode = inst.opcode().ok_or_else(|| Refusal::of_operation(inst))?;
        match operand_typing(opcode, position) {
            Typing::Fixed(Scalar::Bool) => self.truth(operand),
            Typing::Fixed(scalar) => self.operand(operand, scalar),
            typing if typing == result_typing(opcode) => self.operand(operand, ty.scalar),
            Typing::Count => self.integer(operand),
            _ => self.operand(operand, self.integer_type(inst.operands.iter().copied())),
        }
    }

    pub fn arguments(&mut self, inst: &Inst, ty: Vector) -> Written<Vec<Expression>> {
        (0..inst.operands.len()).map(|position| self.argument(inst, position, ty)).collect()
    }

    fn by_table(
        &mut self,
        inst: &Inst,
        opcode: Opcode,
        flags: AluFlags,
        ty: Vector,
    ) -> Written<Expression> {
        let family = opcode.family();
        let keeps_nan = flags.exact || flags.keeps(SpecialValue::Nan);
        let careful = form_that_keeps_nan(family).filter(|_| keeps_nan);
        let found = careful.map(|form| (form, Sizes::All)).or_else(|| form_of(family));
        let (form, sizes) = found.ok_or_else(|| Refusal::of_operation(inst))?;
        self.check_sizes(inst, opcode, sizes)?;

        Ok(match form {
            Form::Prefix(operator) => Expression::prefix(operator, &self.argument(inst, 0, ty)?),
            Form::Infix(operator) => self.infix(inst, operator, ty)?,
            Form::Shift(operator) => {
                let shifted = self.argument(inst, 0, ty)?;
                Expression::binary(&shifted, operator, &self.shift_count(inst)?, ty)
            }
            Form::Comparison(operator) => {
                let mut sides = self.arguments(inst, ty)?;
                let is_mirrored =
                    flags.is_mirrored || self.func[inst.operands[0].value].is_literal();
                if is_mirrored {
                    sides.reverse();
                }
                comparison(&sides, if is_mirrored { mirrored(operator) } else { operator }, ty)
            }
            Form::Call(function) if family == Family::Fdot => {
                let product =
                    Expression::call(function, &self.arguments(inst, ty)?, ty.with_width(1));
                Expression::construct(ty, &[product])
            }
            Form::Call(function) => Expression::call(function, &self.arguments(inst, ty)?, ty),
            Form::Constructor => Expression::construct(ty, &self.arguments(inst, ty)?),
            Form::ScalarCall(function) if ty.size.width == 1 => {
                Expression::call(function, &self.arguments(inst, ty)?, ty)
            }
            Form::ScalarCall(function) => {
                let parameters = ["a", "b", "c", "d"][..inst.operands.len()].join(", ");
                let arguments = self.arguments(inst, ty)?;
                self.helpers.call(
                    opcode.name(),
                    &format!("return {function}({parameters});"),
                    &arguments,
                    ty,
                )
            }
            Form::Helper(body) => {
                let arguments = self.arguments(inst, ty)?;
                self.helpers.call(opcode.name(), body, &arguments, ty)
            }
        })
    }

    fn check_sizes(&self, inst: &Inst, opcode: Opcode, sizes: Sizes) -> Written {
        let operand_bits = inst.operands.iter().map(|operand| self.func[operand.value].size.bits);
        let operands = operand_bits.zip(opcode.inputs());
        for (bits, slot) in operands.chain([(inst.size.bits, &opcode.result())]) {
            let fits = match sizes {
                _ if slot.scalar == Scalar::Bool => true,
                Sizes::All => bits > 1,
                Sizes::NoDoubles => bits == 16 || bits == 32,
                Sizes::Words => bits == 32,
            };
            if !fits {
                return Err(Refusal::of_variant(inst, format_args!("on {bits}-bit values")));
            }
        }
        Ok(())
    }

    /// One side may be a scalar, where it is the same for all components.
    fn infix(
        &mut self,
        inst: &Inst,
        mut operator: &'static str,
        ty: Vector,
    ) -> Written<Expression> {
        let [mut left, mut right] = [inst.operands[0], inst.operands[1]];
        if let Some(scalar) = self.splatted(right) {
            right = scalar;
        } else if let Some(scalar) = self.splatted(left) {
            left = scalar;
        }
        let left = self.argument_from(inst, 0, left, ty)?;
        let mut right_side = self.argument_from(inst, 1, right, ty)?;
        let number = self.func.constant(right.reads(0)).filter(|_| right_side.ty.size.width == 1);
        if inst.family() == Some(Family::Iadd)
            && let Some(negative @ -65_535..0) = number.map(|bits| signed_value(bits, ty.size.bits))
        {
            operator = "-";
            right_side = literal(right_side.ty, &[negative.unsigned_abs()]);
        }
        Ok(Expression::binary(&left, operator, &right_side, ty))
    }

    /// The one component that an operand has everywhere.
    pub fn splatted(&self, operand: Operand) -> Option<Operand> {
        let first = operand.reads(0);
        let is_same = |position| {
            let other = operand.reads(position);
            other == first
                || self.func.constant(first).is_some_and(|it| self.func.constant(other) == Some(it))
        };
        let is_splat = (1..self.func.operand_size(operand).width).all(is_same);
        is_splat.then(|| Operand::swizzled(first.value, Swizzle::from_iter([first.index])))
    }

    /// NIR's count wraps at the size of what is shifted. In GLSL a larger one is undefined.
    fn shift_count(&mut self, inst: &Inst) -> Written<Expression> {
        let highest = u64::from(inst.size.bits - 1);
        let count = self.splatted(inst.operands[1]).unwrap_or(inst.operands[1]);
        let positions = 0..self.func.operand_size(count).width;
        let constants: Option<Vec<_>> = positions
            .clone()
            .map(|it| Some(self.func.constant(count.reads(it))? & highest))
            .collect();
        if let Some(constants) = constants {
            return Ok(literal(Vector::INT.with_width(constants.len() as u8), &constants));
        }
        let source = &self.func[count.value];
        let is_masked = source.family() == Some(Family::Iand)
            && positions.map(|position| count.reads(position).index).all(|index| {
                let mut masks =
                    source.operands.iter().filter_map(|it| self.func.constant(it.reads(index)));
                masks.any(|mask| mask <= highest)
            });
        let count = self.integer(count)?;
        let mask = literal(count.ty.with_width(1), &[highest]);
        Ok(if is_masked { count } else { Expression::binary(&count, "&", &mask, count.ty) })
    }
}

/// All ones where it holds.
pub fn wide_boolean(truth: Expression, size: Size) -> Expression {
    Expression::prefix("-", &Expression::construct(Vector::new(Scalar::Int, size), &[truth]))
}

fn mirrored(operator: &'static str) -> &'static str {
    match operator {
        "<" => ">",
        ">=" => "<=",
        same => same,
    }
}

pub fn comparison(sides: &[Expression], operator: &'static str, ty: Vector) -> Expression {
    let function = match operator {
        _ if ty.size.width == 1 => return Expression::binary(&sides[0], operator, &sides[1], ty),
        "==" => "equal",
        "!=" => "notEqual",
        "<" => "lessThan",
        ">" => "greaterThan",
        "<=" => "lessThanEqual",
        _ => "greaterThanEqual",
    };
    Expression::call(function, sides, ty)
}
