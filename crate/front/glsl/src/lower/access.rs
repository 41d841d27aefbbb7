//! Names, members, swizzles and indices: the expressions that may stand for a variable.

use std::rc::Rc;

use glsl_lang::ast::{Expr, ExprData};
use phiscope_core::error::closest;
use phiscope_front_shader::Read;
use phiscope_front_shader::bytes::Index;
use phiscope_front_shader::place::Address;
use phiscope_front_shader::types::{Shape, Type};
use phiscope_front_shader::vectors::extract_dynamic;

use super::Lowering;
use super::reference::{Reference, Selection, swizzle};
use super::scopes::Symbol;
use super::value::Value;
use crate::types::{Component, Numeric, built_in_type, is_unsized, quoted};

pub enum Operand {
    Reference(Reference),
    Value(Value),
}

impl Operand {
    pub fn ty(&self) -> Rc<Type> {
        match self {
            Self::Reference(reference) => reference.ty(),
            Self::Value(value) => value.ty.clone(),
        }
    }
}

impl Lowering<'_> {
    /// Loads nothing yet.
    pub fn operand(&mut self, expr: &Expr) -> Read<Operand> {
        self.at(expr);
        match &expr.content {
            ExprData::Variable(name) => self.name(name.as_str()),
            ExprData::Dot(base, member) => {
                let base = self.nested(|this| this.operand(base))?;
                self.at(member);
                self.member(base, member.as_str())
            }
            ExprData::Bracket(base, index) => self.nested(|this| this.element(base, index)),
            _ => Ok(Operand::Value(self.expression(expr)?)),
        }
    }

    pub fn reference(&mut self, expr: &Expr) -> Read<Reference> {
        let operand = self.operand(expr)?;
        self.at(expr);
        match operand {
            Operand::Reference(reference) => Ok(reference),
            Operand::Value(value) if value.is_constant() => {
                Err("cannot assign to a constant".into())
            }
            Operand::Value(_) => {
                Err("only a variable, or a part of one, can be assigned to".into())
            }
        }
    }

    pub fn value_of(&mut self, operand: Operand) -> Read<Value> {
        match operand {
            Operand::Reference(reference) => self.load(&reference),
            Operand::Value(value) => Ok(value),
        }
    }

    pub fn name(&mut self, name: &str) -> Read<Operand> {
        let symbol = match self.scopes.find(name) {
            Some(symbol) => symbol.clone(),
            None => self.built_in_variable(name)?.ok_or_else(|| self.undeclared(name))?,
        };
        Ok(match symbol {
            Symbol::Variable(variable) => Operand::Reference(self.reference_to(&variable)),
            Symbol::Place(place, access) => Operand::Reference(Reference::whole(place, access)),
            Symbol::Constant(value) => Operand::Value(value),
            Symbol::Specialized { variable, default, ids } => match &mut self.globals.defaults_read
            {
                Some(read) => {
                    read.extend(ids.iter());
                    Operand::Value(default)
                }
                None => Operand::Reference(self.reference_to(&variable)),
            },
            Symbol::Struct(_) => return Err(format!("`{name}` is a type, and not a value")),
        })
    }

    fn undeclared(&self, name: &str) -> String {
        if built_in_type(name).is_some() {
            return format!("`{name}` is a type, and not a value");
        }
        if self.functions.has(name) {
            return format!("`{name}` is a function, so it needs brackets");
        }
        with_suggestion(format!("`{name}` is not declared"), name, self.scopes.names())
    }

    fn member(&mut self, base: Operand, name: &str) -> Read<Operand> {
        let ty = base.ty();
        if let Shape::Vector(_, size) = ty.shape {
            let picked = components_named(name, size.width, &ty)?;
            return self.pick(base, picked);
        }
        let missing = format!("{} has no member `{name}`", quoted(&ty));
        let Shape::Struct { members, .. } = &ty.shape else { return Err(missing) };
        let Some(position) = members.iter().position(|member| member.name == name) else {
            return Err(with_suggestion(missing, name, members.iter().map(|member| &*member.name)));
        };
        match base {
            Operand::Reference(reference) => self.step(reference, Index::Constant(position as i64)),
            Operand::Value(value) => {
                let (_, first) = ty.part(position as u32)?;
                Ok(Operand::Value(value.part(&members[position].ty, first)))
            }
        }
    }

    fn step(&mut self, reference: Reference, index: Index) -> Read<Operand> {
        let place = reference.place.step(&mut self.builder, index)?;
        Ok(Operand::Reference(Reference::whole(place, reference.access)))
    }

    /// Components of a vector. A scalar counts as a vector of one.
    pub fn pick(&mut self, base: Operand, picked: Vec<u8>) -> Read<Operand> {
        let vector = Numeric::of(&base.ty()).ok_or("only a vector has components")?;
        match base {
            _ if vector.is_scalar() && picked == [0] => Ok(base),
            Operand::Reference(mut reference) if !vector.is_scalar() => {
                let picked = match &reference.selection {
                    Selection::Swizzle(outer) => {
                        picked.iter().map(|&index| outer[usize::from(index)]).collect()
                    }
                    _ => picked,
                };
                reference.selection = Selection::Swizzle(picked);
                Ok(Operand::Reference(reference))
            }
            _ => {
                let value = self.value_of(base)?;
                let ty = vector.component.vector(picked.len() as u8).ty();
                let result = self.compute(ty, &[&value], |builder, leaves| {
                    Ok([swizzle(builder, leaves[0][0], &picked)].into())
                })?;
                Ok(Operand::Value(result))
            }
        }
    }

    fn element(&mut self, base_expr: &Expr, index_expr: &Expr) -> Read<Operand> {
        let base = self.operand(base_expr)?;
        let ty = base.ty();
        let length = length_of(&ty).ok_or_else(|| format!("{} cannot be indexed", quoted(&ty)))?;
        let index = self.integer(index_expr, "an index")?;
        let Some(position) = index.as_number() else {
            return self.dynamic_element(base, base_expr, index);
        };
        if position < 0 || (position >= length.into() && !is_unsized(&ty)) {
            return Err(format!("the index {position} is out of range for {}", quoted(&ty)));
        }
        match (base, &ty.shape) {
            (Operand::Value(value), Shape::Array { element, .. }) => {
                Ok(Operand::Value(value.part(element, position as usize * element.leaf_count)))
            }
            (Operand::Reference(reference), Shape::Array { .. }) => {
                self.step(reference, Index::Constant(position))
            }
            (base, _) => self.pick(base, vec![position as u8]),
        }
    }

    fn dynamic_element(&mut self, base: Operand, base_expr: &Expr, index: Value) -> Read<Operand> {
        let ty = base.ty();
        let index = self.convert(index, Component::INT)?;
        let Shape::Vector(scalar, size) = ty.shape else {
            let reference = match base {
                Operand::Reference(reference) => reference,
                Operand::Value(value) => self.indexable(&value, base_expr)?,
            };
            let index = index.emit(&mut self.builder)[0];
            return self.step(reference, Index::Variable(index));
        };
        let component = Component { scalar, bits: size.bits };
        let value = match base {
            Operand::Reference(mut reference) => {
                let index = match &reference.selection {
                    // The index picks from the swizzle, and that says which component is meant.
                    Selection::Swizzle(picked) => {
                        let numbers = picked.iter().map(|&number| number.into()).collect();
                        self.extract(
                            &Value::vector(Component::INT, numbers),
                            &index,
                            Component::INT,
                        )?
                    }
                    _ => index,
                };
                reference.selection = Selection::Dynamic(index.emit(&mut self.builder)[0]);
                return Ok(Operand::Reference(reference));
            }
            Operand::Value(value) => value,
        };
        Ok(Operand::Value(self.extract(&value, &index, component)?))
    }

    fn extract(&mut self, vector: &Value, index: &Value, component: Component) -> Read<Value> {
        self.compute(component.ty(), &[vector, index], |builder, leaves| {
            Ok([extract_dynamic(builder, leaves[0][0], leaves[1][0])].into())
        })
    }

    /// `base.length()`, which is a constant for all but the last array of a storage buffer.
    pub fn length(&mut self, base: &Expr) -> Read<Value> {
        let ty = self.discarding(|this| this.operand(base))?.ty();
        let length = length_of(&ty).ok_or_else(|| format!("{} has no length", quoted(&ty)))?;
        let Shape::Array { length: 0, stride, .. } = ty.shape else {
            return Ok(Value::scalar(Component::INT, length.into()));
        };
        let Address::Bytes(bytes) = self.reference(base)?.place.address else {
            return Err(format!("the length of this {} is not known", quoted(&ty)));
        };
        let length = bytes.array_length(&mut self.builder, stride);
        Ok(Value::computed(Component::INT.ty(), &[length]))
    }
}

fn length_of(ty: &Type) -> Option<u32> {
    match ty.shape {
        Shape::Vector(_, size) if size.width > 1 => Some(size.width.into()),
        Shape::Array { length, .. } => Some(length),
        _ => None,
    }
}

fn components_named(letters: &str, width: u8, ty: &Type) -> Read<Vec<u8>> {
    let mut alphabets = ["xyzw", "rgba", "stpq"].into_iter();
    let alphabet =
        alphabets.find(|alphabet| letters.chars().all(|letter| alphabet.contains(letter)));
    let Some(alphabet) = alphabet.filter(|_| letters.len() <= 4) else {
        return Err(format!(
            "`{letters}` is no swizzle: that has up to four of `xyzw`, of `rgba` or of `stpq`"
        ));
    };
    let mut picked = Vec::new();
    for letter in letters.chars() {
        let index = alphabet[..width.into()].find(letter);
        picked.push(index.ok_or_else(|| format!("{} has no component `{letter}`", quoted(ty)))? as u8);
    }
    Ok(picked)
}

pub fn with_suggestion<'a>(
    message: String,
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> String {
    match closest(name, candidates) {
        Some(meant) => format!("{message}. Did you mean `{meant}`?"),
        None => message,
    }
}
