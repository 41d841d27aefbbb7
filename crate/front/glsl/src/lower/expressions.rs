//! Expressions, in the order in which they are evaluated. `operators.rs` has their arithmetic.

use glsl_lang::ast::{
    AssignmentOp, AssignmentOpData, BinaryOp, BinaryOpData, Expr, ExprData, UnaryOpData,
};
use phiscope_core::ir::Seam;
use phiscope_front_shader::Read;

use super::Lowering;
use super::value::Value;
use crate::parse::Literal;
use crate::types::{Component, Numeric, is_void, quoted};

/// Which value `++` and `--` give.
enum Gives {
    Old,
    New,
}

impl Lowering<'_> {
    pub fn expression(&mut self, expr: &Expr) -> Read<Value> {
        self.at(expr);
        self.nested(|this| this.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &Expr) -> Read<Value> {
        use BinaryOpData::{Add, Sub};
        match &expr.content {
            ExprData::BoolConst(holds) => Ok(Value::scalar(Component::BOOL, (*holds).into())),
            ExprData::IntConst(_)
            | ExprData::UIntConst(_)
            | ExprData::FloatConst(_)
            | ExprData::DoubleConst(_) => {
                let literal = Literal::parse(&self.syntax.first_token(expr).text)?;
                Ok(Value::scalar(literal.component, literal.bits))
            }
            ExprData::Variable(_) | ExprData::Dot(..) | ExprData::Bracket(..) => {
                let operand = self.operand(expr)?;
                self.at(expr);
                self.value_of(operand)
            }
            ExprData::Unary(operator, operand) => match &operator.content {
                UnaryOpData::Inc => self.step_by_one(operand, Add, Gives::New),
                UnaryOpData::Dec => self.step_by_one(operand, Sub, Gives::New),
                other => {
                    let value = self.expression(operand)?;
                    self.at(operator);
                    self.unary(other, value)
                }
            },
            ExprData::PostInc(operand) => self.step_by_one(operand, Add, Gives::Old),
            ExprData::PostDec(operand) => self.step_by_one(operand, Sub, Gives::Old),
            ExprData::Binary(..) => self.chain(expr),
            ExprData::Ternary(condition, then, otherwise) => {
                self.choice(condition, then, otherwise)
            }
            ExprData::Assignment(target, operator, source) => self.assign(target, operator, source),
            ExprData::FunCall(callee, arguments) => self.call(callee, arguments),
            ExprData::Comma(first, second) => {
                self.expression(first)?;
                self.expression(second)
            }
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Read<Value> {
        let value = self.expression(expr)?;
        self.at(expr);
        must_be_bool(&value, "a condition")?;
        Ok(value)
    }

    pub fn integer(&mut self, expr: &Expr, role: &str) -> Read<Value> {
        let value = self.expression(expr)?;
        self.at(expr);
        match Numeric::of(&value.ty) {
            Some(numeric) if numeric.is_scalar() && numeric.component.is_integer() => Ok(value),
            _ => Err(format!("{role} must be an integer, and this is {}", quoted(&value.ty))),
        }
    }

    /// `a + b + c + …` leans left, and may be too long to recurse over.
    fn chain(&mut self, expr: &Expr) -> Read<Value> {
        let mut first = expr;
        let mut links = Vec::new();
        while let ExprData::Binary(operator, left, right) = &first.content {
            links.push((operator, right));
            first = left;
        }
        let mut value = self.expression(first)?;
        for (operator, right) in links.into_iter().rev() {
            if matches!(operator.content, BinaryOpData::And | BinaryOpData::Or) {
                value = self.short_circuit(operator, value, right)?;
                continue;
            }
            let right = self.expression(right)?;
            self.at(operator);
            value = self.binary(operator, value, right)?;
        }
        Ok(value)
    }

    fn short_circuit(&mut self, operator: &BinaryOp, left: Value, right: &Expr) -> Read<Value> {
        let is_or = operator.content == BinaryOpData::Or;
        self.at(operator);
        must_be_bool(&left, if is_or { "what `||` joins" } else { "what `&&` joins" })?;
        if is_harmless(right) {
            let right = self.condition(right)?;
            self.at(operator);
            return self.binary(operator, left, right);
        }
        match left.as_number() {
            Some(known) if (known != 0) == is_or => {
                self.discarding(|this| this.condition(right))?;
                return Ok(left);
            }
            Some(_) => return self.condition(right),
            None => {}
        }
        let result = self.declare_local(if is_or { "or_tmp" } else { "and_tmp" }, left.ty.clone());
        self.write(&result, &left)?;
        self.open_if(&left)?;
        if is_or {
            self.builder.end_block(Seam::Else);
        }
        let right = self.condition(right)?;
        self.write(&result, &right)?;
        if !is_or {
            self.builder.end_block(Seam::Else);
        }
        self.close_if();
        self.read(&result)
    }

    /// `condition ? then : otherwise`
    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Read<Value> {
        let test = self.condition(condition)?;
        if let Some(known) = test.as_number() {
            let (taken, skipped) = if known != 0 { (then, otherwise) } else { (otherwise, then) };
            let skipped = self.discarding(|this| this.expression(skipped))?;
            let taken = self.expression(taken)?;
            let ty = self.type_of_choice(&taken, &skipped)?;
            return self.coerce(taken, &ty, "`?:`");
        }
        self.open_if(&test)?;
        let first = self.expression(then)?;
        let first_block = self.builder.current_block();
        self.builder.end_block(Seam::Else);
        let second = self.expression(otherwise)?;
        let ty = self.type_of_choice(&first, &second)?;
        if is_void(&ty) {
            self.close_if();
            return Ok(first);
        }
        if self.holds_opaque(&ty)? {
            return Err(format!("`?:` cannot choose a {}", quoted(&ty)));
        }
        // The type is known only now, so the first arm gets its store afterwards.
        let result = self.declare_local("conditional_tmp", ty.clone());
        let second_block = self.builder.current_block();
        for (block, value, arm) in [(first_block, first, then), (second_block, second, otherwise)] {
            self.builder.reopen(Some(block));
            self.at(arm);
            let value = self.coerce(value, &ty, "`?:`")?;
            self.write(&result, &value)?;
        }
        self.at(condition);
        self.close_if();
        self.read(&result)
    }

    fn assign(&mut self, target: &Expr, operator: &AssignmentOp, source: &Expr) -> Read<Value> {
        let reference = self.reference(target)?;
        let mut value = self.expression(source)?;
        if let Some(arithmetic) = arithmetic_of(operator) {
            self.at(target);
            let old = self.load(&reference)?;
            self.at(operator);
            value = self.binary(&arithmetic, old, value)?;
        }
        self.at(operator);
        let value = self.coerce(value, &reference.ty(), "the assignment")?;
        self.at(target);
        self.store(&reference, &value)?;
        Ok(value)
    }

    fn step_by_one(&mut self, target: &Expr, operator: BinaryOpData, gives: Gives) -> Read<Value> {
        let reference = self.reference(target)?;
        let old = self.load(&reference)?;
        let numeric = Numeric::of(&old.ty).filter(|numeric| numeric.component != Component::BOOL);
        let numeric = numeric.ok_or_else(|| format!("{} cannot count", quoted(&old.ty)))?;
        let one = self.convert(Value::scalar(Component::INT, 1), numeric.component)?;
        let new = self.binary(&operator, old.clone(), one)?;
        self.store(&reference, &new)?;
        Ok(match gives {
            Gives::Old => old,
            Gives::New => new,
        })
    }
}

pub fn must_be_bool(value: &Value, role: &str) -> Read {
    if Numeric::of(&value.ty) != Some(Component::BOOL.vector(1)) {
        return Err(format!("{role} must be a `bool`, and this is {}", quoted(&value.ty)));
    }
    Ok(())
}

fn arithmetic_of(operator: &AssignmentOpData) -> Option<BinaryOpData> {
    Some(match operator {
        AssignmentOpData::Equal => return None,
        AssignmentOpData::Mult => BinaryOpData::Mult,
        AssignmentOpData::Div => BinaryOpData::Div,
        AssignmentOpData::Mod => BinaryOpData::Mod,
        AssignmentOpData::Add => BinaryOpData::Add,
        AssignmentOpData::Sub => BinaryOpData::Sub,
        AssignmentOpData::LShift => BinaryOpData::LShift,
        AssignmentOpData::RShift => BinaryOpData::RShift,
        AssignmentOpData::And => BinaryOpData::BitAnd,
        AssignmentOpData::Xor => BinaryOpData::BitXor,
        AssignmentOpData::Or => BinaryOpData::BitOr,
    })
}

/// Whether evaluating it when the source would not changes nothing: it only compares names and
/// numbers. Then `&&` and `||` need no branch.
fn is_harmless(expr: &Expr) -> bool {
    use BinaryOpData::{Equal, Gt, Gte, Lt, Lte, NonEqual};
    let is_plain = |mut expr: &Expr| {
        while let ExprData::Dot(base, _) = &expr.content {
            expr = base;
        }
        matches!(
            expr.content,
            ExprData::Variable(_) | ExprData::IntConst(_) | ExprData::BoolConst(_)
        )
    };
    match &expr.content {
        ExprData::Binary(operator, left, right) => {
            matches!(operator.content, Equal | NonEqual | Lt | Gt | Lte | Gte)
                && is_plain(left)
                && is_plain(right)
        }
        ExprData::Unary(operator, operand) => {
            operator.content == UnaryOpData::Not && is_plain(operand)
        }
        _ => is_plain(expr),
    }
}
