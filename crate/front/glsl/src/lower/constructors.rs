//! `vec3(…)`, `mat2(…)`, `float[](…)`, a struct's constructor, and lists in braces.

use std::rc::Rc;

use glsl_lang::ast::{Initializer, InitializerData};
use phiscope_core::ir::{self, Builder, Operand};
use phiscope_core::scalar::float_bits;
use phiscope_front_shader::types::{Shape, Type};
use phiscope_front_shader::{Leaves, Read};

use super::Lowering;
use super::reference::swizzle;
use super::value::{Leaf, Value};
use crate::types::{Numeric, is_unsized, quoted};

impl Lowering<'_> {
    pub fn construct(&mut self, ty: &Rc<Type>, arguments: Vec<Value>) -> Read<Value> {
        match Numeric::of(ty) {
            Some(numeric) => self.construct_numeric(numeric, &arguments),
            None => self.construct_from_parts(ty, arguments),
        }
    }

    /// The result has the type `ty`, with each length that this leaves open filled in.
    pub fn initial_value(
        &mut self,
        initializer: &Initializer,
        ty: &Rc<Type>,
        role: &str,
    ) -> Read<Value> {
        let items = match &initializer.content {
            // From GL_EXT_null_initializer.
            InitializerData::List(items) if items.is_empty() && ty.leaf_count > 0 => {
                self.spend(ty.weight)?;
                return Ok(Value::zero(ty.clone()));
            }
            InitializerData::List(items) => items,
            InitializerData::Simple(expr) => {
                let value = self.expression(expr)?;
                self.at(expr);
                let ty = with_lengths_of(ty, &value.ty);
                return self.coerce(value, &ty, role);
            }
        };
        let mut parts = Vec::new();
        for (index, item) in items.iter().enumerate() {
            self.at(item);
            let part = part_type(ty, index)?;
            parts.push(self.nested(|this| this.initial_value(item, &part, role))?);
        }
        self.at(initializer);
        match Numeric::of(ty) {
            Some(vector) if !vector.is_matrix() && parts.len() == usize::from(vector.rows) => {
                self.construct_numeric(vector, &parts)
            }
            _ => self.construct_from_parts(ty, parts),
        }
    }

    /// One argument for each element, column or member.
    fn construct_from_parts(&mut self, ty: &Rc<Type>, parts: Vec<Value>) -> Read<Value> {
        let first = parts.first().ok_or_else(|| format!("{} needs arguments", quoted(ty)))?;
        let given = Rc::new(Type::array(first.ty.clone(), Some(parts.len() as u32), None));
        let ty = with_lengths_of(ty, &given);
        let wanted = ty.size().map_or(ty.part_count(), |size| size.width.into());
        if parts.len() != wanted as usize {
            return Err(format!("{} needs {wanted} values, and has {}", quoted(&ty), parts.len()));
        }
        self.spend(ty.weight)?;
        let mut leaves: Vec<Leaf> = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let role = format!("value {} of {}", index + 1, quoted(&ty));
            leaves.extend_from_slice(&self.coerce(part, &part_type(&ty, index)?, &role)?.leaves);
        }
        Ok(Value { ty, leaves: leaves.into() })
    }

    /// The arguments' components, converted and in order. The last argument may have some to spare.
    fn construct_numeric(&mut self, target: Numeric, arguments: &[Value]) -> Read<Value> {
        let name = quoted(&target.ty());
        let wanted = target.component_count();
        let mut columns = Vec::new();
        let mut count = 0;
        for argument in arguments {
            let Some(numeric) = Numeric::of(&argument.ty) else {
                return Err(format!("{name} cannot be made from {}", quoted(&argument.ty)));
            };
            if count >= wanted {
                return Err(format!("{name} has too many arguments"));
            }
            if numeric.is_matrix() && target.is_matrix() && arguments.len() == 1 {
                let matrix = self.convert(argument.clone(), target.component)?;
                return self.compute(target.ty(), &[&matrix], |builder, leaves| {
                    Ok(resized(builder, &leaves[0], target))
                });
            }
            count += numeric.component_count();
            let column_type = numeric.component.vector(numeric.rows).ty();
            for column in 0..usize::from(numeric.columns) {
                columns.push(self.convert(argument.part(&column_type, column), target.component)?);
            }
        }
        if count < wanted && count != 1 {
            return Err(format!("{name} needs {wanted} components, and has {count}"));
        }
        self.compute(target.ty(), &Vec::from_iter(&columns), |builder, leaves| {
            let sources: Vec<_> = leaves.iter().map(|column| column[0]).collect();
            Ok(match count {
                1 => from_scalar(builder, sources[0], target),
                _ => gathered(builder, &sources, target),
            })
        })
    }
}

fn gathered(builder: &mut Builder, sources: &[ir::Value], target: Numeric) -> Leaves {
    let components: Vec<_> =
        sources.iter().flat_map(|&source| builder.components(source)).collect();
    let columns = components[..target.component_count()].chunks(target.rows.into());
    columns.map(|column| builder.vector(column)).collect()
}

/// A vector has the scalar everywhere, and a matrix on its diagonal.
fn from_scalar(builder: &mut Builder, scalar: ir::Value, target: Numeric) -> Leaves {
    if !target.is_matrix() {
        return [swizzle(builder, scalar, &vec![0; target.rows.into()])].into();
    }
    let zero = builder.constant(target.component.size(1), 0);
    matrix_of(builder, target, |_, column, row| if column == row { scalar } else { zero }.into())
}

/// What a smaller matrix lacks comes from the identity.
fn resized(builder: &mut Builder, columns: &[ir::Value], target: Numeric) -> Leaves {
    let rows = builder.size_of(columns[0]).width;
    matrix_of(builder, target, |builder, column, row| match columns.get(usize::from(column)) {
        Some(&source) if row < rows => Operand::component(source, row),
        _ => {
            let number = if column == row { 1.0 } else { 0.0 };
            let bits = float_bits(number, target.component.bits);
            builder.constant(target.component.size(1), bits).into()
        }
    })
}

/// `entry` is given a column and a row.
fn matrix_of(
    builder: &mut Builder,
    shape: Numeric,
    entry: impl Fn(&mut Builder, u8, u8) -> Operand,
) -> Leaves {
    let mut columns = Leaves::new();
    for column in 0..shape.columns {
        let components: Vec<_> = (0..shape.rows).map(|row| entry(builder, column, row)).collect();
        columns.push(builder.vector(&components));
    }
    columns
}

fn part_type(ty: &Type, index: usize) -> Read<Rc<Type>> {
    match (&ty.shape, Numeric::of(ty)) {
        (Shape::Array { element, .. }, _) => Ok(element.clone()),
        (Shape::Struct { members, .. }, _) => match members.get(index) {
            Some(member) => Ok(member.ty.clone()),
            None => Err(format!("{} has only {} members", quoted(ty), members.len())),
        },
        (_, Some(vector)) if !vector.is_scalar() => Ok(vector.component.ty()),
        _ => Err(format!("{} cannot be made from a list", quoted(ty))),
    }
}

/// Takes from `model` each length that `ty` leaves open, as `float[]` does.
fn with_lengths_of(ty: &Rc<Type>, model: &Type) -> Rc<Type> {
    let (
        Shape::Array { element, length, is_matrix: false, .. },
        Shape::Array { element: model_element, length: model_length, .. },
    ) = (&ty.shape, &model.shape)
    else {
        return ty.clone();
    };
    let length = if is_unsized(ty) { model_length } else { length };
    Rc::new(Type::array(with_lengths_of(element, model_element), Some(*length), None))
}
