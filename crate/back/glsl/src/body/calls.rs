//! Results and calls.

use phiscope_core::ir::{Inst, Operand, Type, Value};

use super::{Translated, Writer};
use crate::expression::Expression;
use crate::interface::{self, Picture};
use crate::place::{Place, Root, Sharing};
use crate::refusal::{Refusal, Remedy, Written};
use crate::signatures::{Parameter, Signature, callee};
use crate::types::{Vector, without_arrays};

impl Writer<'_> {
    pub fn give_result(&mut self, inst: &Inst) -> Written<Translated> {
        let mut list = Vec::new();
        if let (Some(result), &[operand]) = (self.result, &inst.operands[..]) {
            let ty = self.type_of_result(self.function);
            let value = self.operand(operand, ty.scalar)?;
            if value.ty != ty {
                return Err(Refusal::no_form("a function with results of two sizes"));
            }
            list.push(self.assignment(result, value));
        } else if inst.has_result() || !inst.operands.is_empty() {
            return Err(Refusal::of_operation(inst));
        }
        Ok(Translated::Statements { list, variable: self.result })
    }

    pub fn call(&mut self, value: Value) -> Written<Translated> {
        let inst = &self.func[value];
        let Some(function) = callee(self.shader.module, inst) else {
            return Err(Refusal::of_variant(inst, "which has no body here,"));
        };
        let signature = &self.shader.signatures[function];
        if inst.operands.len() != signature.parameters.len() {
            return Err(Refusal::of_variant(inst, "with too few arguments"));
        }
        let mut arguments = Vec::new();
        let mut lent = Vec::new();
        for (number, &operand) in inst.operands.iter().enumerate() {
            let ty = self.type_of_parameter(function, number);
            let argument = match &signature.parameters[number] {
                Parameter::Value(_) => self.passed_value(operand, &ty)?,
                Parameter::Pointer { is_written, .. } => {
                    let place = self.pointee(operand)?;
                    let is_safe =
                        place.ty == ty && copy_is_safe(&place, *is_written, signature, &lent);
                    lent.push((place.root.clone(), *is_written));
                    is_safe.then(|| self.spell(&place)).transpose()?
                }
            };
            let refusal =
                || Refusal::of_variant(inst, "with these arguments").unless(Remedy::Inline);
            arguments.push(argument.ok_or_else(refusal)?);
        }
        let ty = if inst.has_result() { self.type_of_result(function) } else { Vector::NONE };
        let call = Expression::call(&signature.name, &arguments, ty);
        if inst.has_result() && ty.size != inst.size {
            return Err(Refusal::no_form("a function with results of two sizes"));
        }
        let is_used = self.uses[value].count > 0;
        Ok(match signature.only_gives_result() && is_used {
            true => Translated::Value(call.convergent()),
            false => Translated::Effect(call),
        })
    }

    fn passed_value(&mut self, operand: Operand, ty: &Type) -> Written<Option<Expression>> {
        let ty = Vector::of(ty);
        Ok(Some(self.operand(operand, ty.scalar)?).filter(|value| value.ty == ty))
    }
}

/// Whether the callee can do with a copy. `lent` has the variables that are passed already, and
/// whether each is written.
fn copy_is_safe(
    place: &Place,
    is_written: bool,
    callee: &Signature,
    lent: &[(Root, bool)],
) -> bool {
    // A parameter that is an image would have to repeat the qualifiers of its argument.
    let picture = Picture::of(without_arrays(&place.ty));
    let is_image = picture.is_some_and(|picture| picture.kind == interface::Kind::Image);
    let has_alias =
        lent.iter().any(|(root, written)| *root == place.root && (*written || is_written));
    match place.root {
        _ if is_image || has_alias => false,
        Root::Local(_) | Root::Parameter(_) => true,
        Root::Global(_, Sharing::ReadOnly) => !is_written,
        Root::Global(_, Sharing::Private) => !callee.uses_private_globals,
        Root::Global(_, Sharing::Common) => false,
    }
}
