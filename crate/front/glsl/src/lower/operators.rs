//! Which types each operator takes, and its arithmetic: section 5.9 of GLSL 4.60.

use std::rc::Rc;

use glsl_lang::ast::{BinaryOpData, UnaryOpData};
use phiscope_core::ir::{self, Builder, Scalar, Size};
use phiscope_front_shader::formula::formula_of;
use phiscope_front_shader::matrices::Product;
use phiscope_front_shader::operation::Operation;
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read};
use spirv::Op;

use super::Lowering;
use super::value::Value;
use crate::types::{Component, Numeric, quoted};

impl Lowering<'_> {
    pub fn unary(&mut self, operator: &UnaryOpData, value: Value) -> Read<Value> {
        let misfit = format!("`{}` cannot take {}", unary_sign(operator), quoted(&value.ty));
        let Some(numeric) = Numeric::of(&value.ty) else { return Err(misfit) };
        let op = match (operator, numeric.component.scalar) {
            (UnaryOpData::Not, Scalar::Bool) if numeric.is_scalar() => Op::LogicalNot,
            (_, Scalar::Bool) => return Err(misfit),
            (UnaryOpData::Add, _) => return Ok(value),
            (UnaryOpData::Minus, Scalar::Float) => Op::FNegate,
            (UnaryOpData::Minus, _) => Op::SNegate,
            (UnaryOpData::Complement, Scalar::Int | Scalar::Uint) => Op::Not,
            _ => return Err(misfit),
        };
        self.by_column(op, numeric, &[&value])
    }

    pub fn binary(&mut self, operator: &BinaryOpData, left: Value, right: Value) -> Read<Value> {
        use BinaryOpData::*;
        let left_type = left.ty.clone();
        let right_type = right.ty.clone();
        let result = match operator {
            Equal | NonEqual => self.equality(operator, left, right)?,
            LShift | RShift => self.shift(operator, left, right)?,
            _ => self.arithmetic(operator, left, right)?,
        };
        result.ok_or_else(|| {
            let sign = binary_sign(operator);
            format!("`{sign}` cannot take {} and {}", quoted(&left_type), quoted(&right_type))
        })
    }

    pub fn type_of_choice(&self, first: &Value, second: &Value) -> Read<Rc<Type>> {
        self.common_type(&first.ty, &second.ty).ok_or_else(|| {
            format!("`?:` cannot choose between {} and {}", quoted(&first.ty), quoted(&second.ty))
        })
    }

    /// The one of the two that the other converts to.
    fn common_type(&self, first: &Rc<Type>, second: &Rc<Type>) -> Option<Rc<Type>> {
        if self.conversion_distance(first, second).is_some() {
            return Some(second.clone());
        }
        self.conversion_distance(second, first).map(|_| first.clone())
    }

    /// `None` if the types do not fit, as for the other kinds of operator.
    fn arithmetic(
        &mut self,
        operator: &BinaryOpData,
        left: Value,
        right: Value,
    ) -> Read<Option<Value>> {
        use BinaryOpData::*;
        let (Some(first), Some(second)) = (Numeric::of(&left.ty), Numeric::of(&right.ty)) else {
            return Ok(None);
        };
        let common = self.common_type(&first.component.ty(), &second.component.ty());
        let Some(Numeric { component, .. }) = common.and_then(|ty| Numeric::of(&ty)) else {
            return Ok(None);
        };
        let Some(op) = operation_on(component.scalar, operator) else { return Ok(None) };
        let left = self.convert(left, component)?;
        let right = self.convert(right, component)?;
        let first = Numeric { component, ..first };
        let second = Numeric { component, ..second };

        let has_scalar = first.is_scalar() || second.is_scalar();
        let result = match operator {
            Lt | Gt | Lte | Gte | And | Or | Xor if first == second && has_scalar => {
                Component::BOOL.vector(1)
            }
            Lt | Gt | Lte | Gte | And | Or | Xor => return Ok(None),
            Mult if !has_scalar && (first.is_matrix() || second.is_matrix()) => {
                return self.matrix_product([first, second], [&left, &right]);
            }
            _ if first.is_scalar() => second,
            _ if second.is_scalar() || first == second => first,
            _ => return Ok(None),
        };
        self.by_column(op, result, &[&left, &right]).map(Some)
    }

    fn matrix_product(&mut self, shapes: [Numeric; 2], values: [&Value; 2]) -> Read<Option<Value>> {
        let [left, right] = shapes;
        let (product, result) = if left.is_matrix() && left.columns == right.rows {
            (Product::MatrixTimesColumns, Numeric { columns: right.columns, ..left })
        } else if !left.is_matrix() && left.rows == right.rows {
            (Product::VectorTimesMatrix, left.component.vector(right.columns))
        } else {
            return Ok(None);
        };
        let multiply = |builder: &mut Builder, leaves: &[Leaves]| {
            product.multiply(builder, &leaves[0], &leaves[1])
        };
        self.compute(result.ty(), &values, multiply).map(Some)
    }

    /// The count keeps its own type.
    fn shift(&mut self, operator: &BinaryOpData, left: Value, right: Value) -> Read<Option<Value>> {
        let integers =
            |value: &Value| Numeric::of(&value.ty).filter(|ty| ty.component.is_integer());
        let (Some(shifted), Some(count)) = (integers(&left), integers(&right)) else {
            return Ok(None);
        };
        if !count.is_scalar() && count.rows != shifted.rows {
            return Ok(None);
        }
        let op = match (operator, shifted.component.scalar) {
            (BinaryOpData::LShift, _) => Op::ShiftLeftLogical,
            (_, Scalar::Int) => Op::ShiftRightArithmetic,
            _ => Op::ShiftRightLogical,
        };
        self.by_column(op, shifted, &[&left, &right]).map(Some)
    }

    /// Whole values are compared, however many parts they have.
    fn equality(
        &mut self,
        operator: &BinaryOpData,
        left: Value,
        right: Value,
    ) -> Read<Option<Value>> {
        let common = self.common_type(&left.ty, &right.ty);
        let Some(ty) = common.filter(|ty| ty.leaf_count > 0) else { return Ok(None) };
        let left = self.coerce(left, &ty, "the comparison")?;
        let right = self.coerce(right, &ty, "the comparison")?;
        let components = self.components_of_leaves(&ty)?;
        let [of_floats, of_others, of_vector, of_two] = match operator {
            BinaryOpData::Equal => [Op::FOrdEqual, Op::IEqual, Op::All, Op::LogicalAnd],
            _ => [Op::FUnordNotEqual, Op::INotEqual, Op::Any, Op::LogicalOr],
        };
        let result = self.compute(Component::BOOL.ty(), &[&left, &right], |builder, leaves| {
            let mut so_far = None;
            for (index, component) in components.iter().enumerate() {
                let pair = [leaves[0][index], leaves[1][index]];
                let width = builder.size_of(pair[0]).width;
                let op = if component.scalar == Scalar::Float { of_floats } else { of_others };
                let mut holds = apply(builder, op, &pair, Component::BOOL.size(width))?;
                if width > 1 {
                    holds = apply(builder, of_vector, &[holds], Size::BOOL)?;
                }
                if let Some(earlier) = so_far {
                    holds = apply(builder, of_two, &[earlier, holds], Size::BOOL)?;
                }
                so_far = Some(holds);
            }
            Ok(Leaves::from_iter(so_far))
        })?;
        Ok(Some(result))
    }

    /// A scalar operand stands for every component of every column.
    fn by_column(&mut self, op: Op, result: Numeric, operands: &[&Value]) -> Read<Value> {
        self.compute(result.ty(), operands, |builder, leaves| {
            let mut columns = Leaves::new();
            for column in 0..usize::from(result.columns) {
                let arguments: Vec<_> = leaves.iter().map(|own| own[column % own.len()]).collect();
                columns.push(apply(builder, op, &arguments, result.column_size())?);
            }
            Ok(columns)
        })
    }
}

fn apply(builder: &mut Builder, op: Op, arguments: &[ir::Value], size: Size) -> Read<ir::Value> {
    let formula = formula_of(Operation::Core(op)).expect("each operator has a formula");
    Ok(formula.expand(builder, arguments, &[size])?[0])
}

fn operation_on(scalar: Scalar, operator: &BinaryOpData) -> Option<Op> {
    use BinaryOpData::*;
    use Scalar::{Bool, Float, Int, Uint};
    Some(match (operator, scalar) {
        (And, Bool) => Op::LogicalAnd,
        (Or, Bool) => Op::LogicalOr,
        (Xor, Bool) => Op::LogicalNotEqual,
        (Add, Float) => Op::FAdd,
        (Sub, Float) => Op::FSub,
        (Mult, Float) => Op::FMul,
        (Div, Float) => Op::FDiv,
        (Add, Int | Uint) => Op::IAdd,
        (Sub, Int | Uint) => Op::ISub,
        (Mult, Int | Uint) => Op::IMul,
        (Div, Int) => Op::SDiv,
        (Div, Uint) => Op::UDiv,
        // It is undefined for a negative operand. This is glslang's choice.
        (Mod, Int) => Op::SMod,
        (Mod, Uint) => Op::UMod,
        (BitAnd, Int | Uint) => Op::BitwiseAnd,
        (BitOr, Int | Uint) => Op::BitwiseOr,
        (BitXor, Int | Uint) => Op::BitwiseXor,
        (Lt, Float) => Op::FOrdLessThan,
        (Gt, Float) => Op::FOrdGreaterThan,
        (Lte, Float) => Op::FOrdLessThanEqual,
        (Gte, Float) => Op::FOrdGreaterThanEqual,
        (Lt, Int) => Op::SLessThan,
        (Gt, Int) => Op::SGreaterThan,
        (Lte, Int) => Op::SLessThanEqual,
        (Gte, Int) => Op::SGreaterThanEqual,
        (Lt, Uint) => Op::ULessThan,
        (Gt, Uint) => Op::UGreaterThan,
        (Lte, Uint) => Op::ULessThanEqual,
        (Gte, Uint) => Op::UGreaterThanEqual,
        _ => return None,
    })
}

fn unary_sign(operator: &UnaryOpData) -> &'static str {
    match operator {
        UnaryOpData::Inc => "++",
        UnaryOpData::Dec => "--",
        UnaryOpData::Add => "+",
        UnaryOpData::Minus => "-",
        UnaryOpData::Not => "!",
        UnaryOpData::Complement => "~",
    }
}

fn binary_sign(operator: &BinaryOpData) -> &'static str {
    use BinaryOpData::*;
    match operator {
        Or => "||",
        Xor => "^^",
        And => "&&",
        BitOr => "|",
        BitXor => "^",
        BitAnd => "&",
        Equal => "==",
        NonEqual => "!=",
        Lt => "<",
        Gt => ">",
        Lte => "<=",
        Gte => ">=",
        LShift => "<<",
        RShift => ">>",
        Add => "+",
        Sub => "-",
        Mult => "*",
        Div => "/",
        Mod => "%",
    }
}
