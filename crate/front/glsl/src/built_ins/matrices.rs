//! The functions of matrices.

use std::rc::Rc;

use phiscope_core::ir::{Scalar, Size};
use phiscope_core::opcode::Family;
use phiscope_front_shader::matrices::{Product, transpose};
use phiscope_front_shader::types::{Shape, Type};
use phiscope_front_shader::{Leaves, Read, determinants};

use super::{Call, Overload, Signature};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    MultiplyComponents,
    OuterProduct,
    Transpose,
    Determinant,
    Inverse,
}

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    let action = match name {
        "matrixCompMult" => Action::MultiplyComponents,
        "outerProduct" => Action::OuterProduct,
        "transpose" => Action::Transpose,
        "determinant" => Action::Determinant,
        "inverse" => Action::Inverse,
        _ => return None,
    };
    let signature = action.signature(arguments);
    Some(Vec::from_iter(signature.map(|signature| (signature, super::Action::Matrix(action)))))
}

impl Action {
    fn signature(self, arguments: &[Rc<Type>]) -> Option<Signature> {
        let bits = arguments.iter().filter_map(|ty| float_bits(ty)).max().unwrap_or(32);
        let vector = |width| Rc::new(Type::vector(Scalar::Float, Size { bits, width }));
        let matrix =
            |columns: u8, rows| Type::matrix(vector(rows), columns.into()).ok().map(Rc::new);
        let (columns, rows) = match &arguments.first()?.shape {
            Shape::Vector(_, size) if self == Self::OuterProduct => {
                (arguments.get(1)?.size()?.width, size.width)
            }
            Shape::Array { element, length, is_matrix: true, .. } => {
                (*length as u8, element.size()?.width)
            }
            _ => return None,
        };
        let own = matrix(columns, rows)?;
        Some(match self {
            Self::MultiplyComponents => Signature::new([own.clone(), own.clone()], own),
            Self::OuterProduct => Signature::new([vector(rows), vector(columns)], own),
            Self::Transpose => Signature::new([own], matrix(rows, columns)?),
            Self::Determinant | Self::Inverse if columns != rows => return None,
            Self::Determinant => Signature::new([own], vector(1)),
            Self::Inverse => Signature::new([own.clone()], own),
        })
    }

    pub fn emit(self, call: Call) -> Read<Leaves> {
        let Call { builder, values, signature, .. } = call;
        let (left, right) = values.split_at(values.len() / 2);
        match self {
            Self::MultiplyComponents => {
                let size = builder.size_of(left[0]);
                let multiply = |(&left, &right)| builder.alu(Family::Fmul, size, &[left, right]);
                Ok(left.iter().zip(right).map(multiply).collect())
            }
            Self::OuterProduct => Product::Outer.multiply(builder, left, right),
            Self::Transpose => transpose(builder, &values, signature.result.part_count() as u8),
            Self::Determinant => determinants::determinant(builder, &values),
            Self::Inverse => determinants::inverse(builder, &values),
        }
    }
}

/// Of a vector or a matrix of floats.
fn float_bits(ty: &Type) -> Option<u8> {
    let column = ty.part(0).map_or(ty, |(column, _)| column);
    match column.shape {
        Shape::Vector(Scalar::Float, size) => Some(size.bits),
        _ => None,
    }
}
