//! Where the members of a uniform or a storage block lie: section 7.6.2.2 of OpenGL 4.6.

use std::rc::Rc;

use phiscope_core::ir;
use phiscope_front_shader::Read;
use phiscope_front_shader::bytes::BOOL_BITS;
use phiscope_front_shader::types::{DeclaredMember, DeclaredStruct, MatrixLayout, Shape, Type};

use crate::types::{Component, Numeric};

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Std140,
    Std430,
    /// Everything is aligned as its components are.
    Scalar,
}

pub struct Field {
    pub name: String,
    pub ty: Rc<Type>,
    pub is_row_major: bool,
    /// From `layout(offset = …)` and `layout(align = …)`.
    pub offset: Option<u64>,
    pub alignment: Option<u64>,
}

/// A type whose strides and offsets are set.
struct LaidOut {
    ty: Rc<Type>,
    size: u64,
    alignment: u64,
    matrix: Option<MatrixLayout>,
}

/// Of a `vec4`, to which std140 rounds arrays and structs up.
const VEC4_BYTES: u64 = 16;

impl Packing {
    pub fn block(self, name: ir::Type, fields: Vec<Field>) -> Read<Rc<Type>> {
        Ok(self.structure(name, fields)?.ty)
    }

    fn lay_out(self, ty: &Rc<Type>, is_row_major: bool) -> Read<LaidOut> {
        if let Some(numeric) = Numeric::of(ty) {
            return Ok(self.numeric(numeric, is_row_major));
        }
        match &ty.shape {
            Shape::Array { element, length, .. } => {
                let element = self.lay_out(element, is_row_major)?;
                let alignment = self.of_aggregate(element.alignment);
                let stride = element.size.next_multiple_of(alignment);
                let short_stride = u32::try_from(stride).map_err(|_| "the block is too large")?;
                let known_length = Some(*length).filter(|&length| length != 0);
                let ty = Rc::new(Type::array(element.ty, known_length, Some(short_stride)));
                let size = match self {
                    // The last element needs no padding.
                    Self::Scalar => stride * u64::from(length.saturating_sub(1)) + element.size,
                    _ => stride * u64::from(*length),
                };
                Ok(LaidOut { ty, size, alignment, matrix: element.matrix })
            }
            Shape::Struct { members, .. } => {
                let mut fields = Vec::new();
                for member in members {
                    let name = member.name.clone();
                    let ty = member.ty.clone();
                    fields.push(Field { name, ty, is_row_major, offset: None, alignment: None });
                }
                self.structure(ty.name.clone(), fields)
            }
            _ => Err(format!("a block cannot hold a `{}`", ty.name)),
        }
    }

    /// A matrix lies as an array of its columns, or of its rows.
    fn numeric(self, numeric: Numeric, is_row_major: bool) -> LaidOut {
        let ty = numeric.ty();
        if !numeric.is_matrix() {
            let (size, alignment) = self.vector(numeric.component, numeric.rows);
            return LaidOut { ty, size, alignment, matrix: None };
        }
        let (width, count) = match is_row_major {
            true => (numeric.columns, numeric.rows),
            false => (numeric.rows, numeric.columns),
        };
        let (size, alignment) = self.vector(numeric.component, width);
        let alignment = self.of_aggregate(alignment);
        let stride = size.next_multiple_of(alignment);
        let matrix = Some(MatrixLayout { stride, is_row_major });
        LaidOut { ty, size: stride * u64::from(count), alignment, matrix }
    }

    /// Its size and its alignment.
    fn vector(self, component: Component, width: u8) -> (u64, u64) {
        let bits = if component == Component::BOOL { BOOL_BITS } else { component.bits };
        let bytes = u64::from(bits / 8);
        let aligned_width = if self == Self::Scalar { 1 } else { width.next_power_of_two() };
        (bytes * u64::from(width), bytes * u64::from(aligned_width))
    }

    fn of_aggregate(self, alignment: u64) -> u64 {
        if self == Self::Std140 { alignment.max(VEC4_BYTES) } else { alignment }
    }

    fn structure(self, name: ir::Type, fields: Vec<Field>) -> Read<LaidOut> {
        let mut members = Vec::new();
        let mut end: u64 = 0;
        let mut alignment = self.of_aggregate(1);
        for field in fields {
            let laid_out = self.lay_out(&field.ty, field.is_row_major)?;
            let start = match field.offset {
                Some(offset) => offset,
                None => end.next_multiple_of(laid_out.alignment),
            };
            let offset = start.next_multiple_of(field.alignment.unwrap_or(1).max(1));
            end = offset.saturating_add(laid_out.size);
            if end > u32::MAX.into() {
                return Err("the block is too large".into());
            }
            alignment = alignment.max(laid_out.alignment);
            let LaidOut { ty, matrix, .. } = laid_out;
            members.push(DeclaredMember { name: field.name, ty, offset: Some(offset), matrix });
        }
        let size = if self == Self::Scalar { end } else { end.next_multiple_of(alignment) };
        let declared =
            DeclaredStruct { id: 0, name, members, is_packed: false, is_buffer_block: false };
        Ok(LaidOut { ty: Rc::new(Type::structure(declared)), size, alignment, matrix: None })
    }
}
