//! A block's type as core's [`Layout`], by which its members can be set by name.

use phiscope_core::ir::{Layout, LayoutMember, Scalar, Size};

use crate::bytes::BOOL_BITS;
use crate::types::{MatrixLayout, Shape, Type};

/// A few words can declare a type with billions of parts, so each part is paid for from `budget`.
/// `None` once that is spent.
pub fn layout_of(ty: &Type, matrix: Option<MatrixLayout>, budget: &mut usize) -> Option<Layout> {
    *budget = budget.checked_sub(1)?;
    Some(match &ty.shape {
        &Shape::Vector(Scalar::Bool, size) => {
            adjacent(Scalar::Uint, Size { bits: BOOL_BITS, ..size })
        }
        &Shape::Vector(scalar, size) => adjacent(scalar, size),
        Shape::Array { element, length, is_matrix: true, .. }
            if let Some(matrix) = matrix
                && let Shape::Vector(scalar, size) = element.shape =>
        {
            let component_bytes = u64::from(size.bits / 8);
            let (between_rows, between_columns) = match matrix.is_row_major {
                true => (matrix.stride, component_bytes),
                false => (component_bytes, matrix.stride),
            };
            let element = Box::new(Layout::Vector { scalar, size, stride: between_rows });
            Layout::Array {
                element,
                stride: between_columns,
                length: Some(*length),
                is_matrix: true,
            }
        }
        Shape::Array { element, length, stride, .. } => Layout::Array {
            element: Box::new(layout_of(element, matrix, budget)?),
            stride: *stride,
            length: Some(*length).filter(|&length| length != 0),
            is_matrix: false,
        },
        Shape::Struct { members, .. } => {
            let mut laid_out = Vec::new();
            for member in members {
                let layout = layout_of(&member.ty, member.matrix, budget)?;
                let name = member.name.clone();
                laid_out.push(LayoutMember { name, offset: member.offset, layout });
            }
            Layout::Struct(laid_out)
        }
        Shape::Pointer { .. } | Shape::Handle | Shape::Void => {
            adjacent(Scalar::Uint, Size { bits: 64, width: 1 })
        }
    })
}

fn adjacent(scalar: Scalar, size: Size) -> Layout {
    Layout::Vector { scalar, size, stride: size.bits.div_ceil(8).into() }
}
