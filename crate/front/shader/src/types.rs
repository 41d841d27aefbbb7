//! Types: their leaves, and how they lie in a buffer.

use std::rc::Rc;

use phiscope_core::ir::{self, Scalar, Size};

use crate::Read;
use crate::image::Image;
use crate::space::Space;

/// A reader's own number for a type, such as SPIR-V's `<id>`.
pub type Id = u32;

pub struct Type {
    pub shape: Shape,
    /// The type of a variable that holds one.
    pub name: ir::Type,
    pub leaf_count: usize,
    /// How many parts a walk over a value of this type visits.
    pub weight: usize,
    /// As C lays it out, which is what holds where no decoration says otherwise.
    pub bytes: u64,
    alignment: u64,
    /// How deep its parts nest.
    pub depth: u8,
    /// Of a handle that is an image, with a sampler or without.
    pub image: Option<Image>,
}

pub enum Shape {
    Void,
    /// A scalar is a vector of one.
    Vector(Scalar, Size),
    /// A matrix is an array of columns. An array whose length is unknown has no leaves.
    Array {
        element: Rc<Type>,
        length: u32,
        stride: u64,
        is_matrix: bool,
    },
    Struct {
        id: Id,
        members: Vec<Member>,
        is_buffer_block: bool,
    },
    /// The pointee may be defined later.
    Pointer {
        space: Space,
        pointee: Id,
        stride: Option<u32>,
    },
    /// An image, a sampler, or anything else that only opaque instructions take.
    Handle,
}

pub struct Member {
    pub name: String,
    pub ty: Rc<Type>,
    pub offset: u64,
    /// Of the matrices in it.
    pub matrix: Option<MatrixLayout>,
    first_leaf: usize,
}

#[derive(Clone, Copy)]
pub struct MatrixLayout {
    pub stride: u64,
    pub is_row_major: bool,
}

/// A member as the module declares it, before it is laid out.
pub struct DeclaredMember {
    pub name: String,
    pub ty: Rc<Type>,
    pub offset: Option<u64>,
    pub matrix: Option<MatrixLayout>,
}

/// A struct as the module declares it.
pub struct DeclaredStruct {
    pub id: Id,
    pub name: ir::Type,
    pub members: Vec<DeclaredMember>,
    pub is_packed: bool,
    pub is_buffer_block: bool,
}

/// Making types.
impl Type {
    fn leaf(shape: Shape, name: ir::Type, bytes: u64) -> Self {
        Self {
            shape,
            name,
            leaf_count: 1,
            weight: 1,
            bytes,
            alignment: bytes.max(1),
            depth: 0,
            image: None,
        }
    }

    pub fn void() -> Self {
        Self { leaf_count: 0, ..Self::leaf(Shape::Void, ir::Type::Named("void".into()), 0) }
    }

    pub fn number(scalar: Scalar, bits: u32) -> Read<Self> {
        match bits {
            8 if scalar == Scalar::Float => Err("phiscope has no floats of 8 bits".into()),
            8 | 16 | 32 | 64 => Ok(Self::vector(scalar, Size { bits: bits as u8, width: 1 })),
            _ => Err(format!("phiscope has no numbers of {bits} bits")),
        }
    }

    pub fn vector(scalar: Scalar, size: Size) -> Self {
        let bytes = u64::from(size.bits.div_ceil(8)) * u64::from(size.width.next_power_of_two());
        Self::leaf(Shape::Vector(scalar, size), ir::Type::vector(scalar, size), bytes)
    }

    pub fn vector_of(component: &Self, width: u32) -> Read<Self> {
        let (&Shape::Vector(scalar, size), 2..=16) = (&component.shape, width) else {
            return Err("a vector holds 2 to 16 scalars".into());
        };
        Ok(Self::vector(scalar, Size { width: width as u8, ..size }))
    }

    pub fn matrix(column: Rc<Self>, columns: u32) -> Read<Self> {
        let (&Shape::Vector(Scalar::Float, size @ Size { width: 2..=4, .. }), 2..=4) =
            (&column.shape, columns)
        else {
            return Err("a matrix has 2 to 4 columns of 2 to 4 floats".into());
        };
        let name = ir::Type::matrix(Scalar::Float, size, columns);
        let element = column.clone();
        let shape =
            Shape::Array { element, length: columns, stride: column.bytes, is_matrix: true };
        Ok(Self { name, shape, ..Self::array(column, Some(columns), None) })
    }

    pub fn array(element: Rc<Self>, known_length: Option<u32>, stride: Option<u32>) -> Self {
        let length = known_length.unwrap_or(0);
        let stride = stride.map_or(element.bytes, u64::from);
        Self {
            name: element.name.array(known_length.map(u64::from)),
            leaf_count: element.leaf_count.saturating_mul(length as usize),
            weight: element.weight.saturating_mul(length as usize).saturating_add(1),
            bytes: stride.wrapping_mul(length.into()),
            alignment: element.alignment,
            depth: element.depth + 1,
            image: None,
            shape: Shape::Array { element, length, stride, is_matrix: false },
        }
    }

    pub fn structure(declared: DeclaredStruct) -> Self {
        let mut whole = Self { name: declared.name, ..Self::void() };
        let mut members = Vec::new();
        for DeclaredMember { name, ty, offset, matrix } in declared.members {
            let alignment = if declared.is_packed { 1 } else { ty.alignment };
            let offset = offset.unwrap_or(aligned(whole.bytes, alignment));
            let first_leaf = whole.leaf_count;
            whole.leaf_count = whole.leaf_count.saturating_add(ty.leaf_count);
            whole.weight = whole.weight.saturating_add(ty.weight);
            whole.bytes = offset.wrapping_add(ty.bytes);
            whole.alignment = whole.alignment.max(alignment);
            whole.depth = whole.depth.max(ty.depth + 1);
            members.push(Member { name, ty, offset, matrix, first_leaf });
        }
        whole.bytes = aligned(whole.bytes, whole.alignment);
        whole.shape =
            Shape::Struct { id: declared.id, members, is_buffer_block: declared.is_buffer_block };
        whole
    }

    pub fn pointer(space: Space, pointee: Id, stride: Option<u32>) -> Self {
        let name = ir::Type::vector(Scalar::Uint, space.pointer_size());
        Self::leaf(Shape::Pointer { space, pointee, stride }, name, 8)
    }

    pub fn handle(name: &str) -> Self {
        Self::leaf(Shape::Handle, ir::Type::Named(name.into()), 8)
    }

    /// `kind` is `sampler`, `texture` or `image`.
    pub fn of_image(image: Image, kind: &str) -> Self {
        Self { image: Some(image), ..Self::handle(&image.type_name(kind)) }
    }
}

/// Asking about them.
impl Type {
    pub fn is_pointer(&self) -> bool {
        matches!(self.shape, Shape::Pointer { .. })
    }

    /// The innermost element. A matrix counts as one.
    pub fn without_arrays(&self) -> &Self {
        match &self.shape {
            Shape::Array { element, is_matrix: false, .. } => element.without_arrays(),
            _ => self,
        }
    }

    /// Of a uniform of this type that is in no block.
    pub fn uniform_mode(&self) -> ir::Mode {
        match self.without_arrays().image {
            Some(image) if image.is_storage => ir::Mode::Image,
            _ => ir::Mode::Uniform,
        }
    }

    /// The size of a value that is a single leaf.
    pub fn size(&self) -> Option<Size> {
        match &self.shape {
            Shape::Vector(_, size) => Some(*size),
            Shape::Pointer { space, .. } => Some(space.pointer_size()),
            Shape::Handle => Some(Size::WORD),
            Shape::Void | Shape::Array { .. } | Shape::Struct { .. } => None,
        }
    }

    pub fn leaf_sizes(&self) -> Vec<Size> {
        match &self.shape {
            // An array with no elements weighs nothing, however large its element is.
            Shape::Array { length: 0, .. } => Vec::new(),
            Shape::Array { element, length, .. } => element.leaf_sizes().repeat(*length as usize),
            Shape::Struct { members, .. } => {
                members.iter().flat_map(|member| member.ty.leaf_sizes()).collect()
            }
            _ => Vec::from_iter(self.size()),
        }
    }

    pub fn part_count(&self) -> u32 {
        match &self.shape {
            Shape::Array { length, .. } => *length,
            Shape::Struct { members, .. } => members.len() as u32,
            _ => 0,
        }
    }

    /// An element or a member, and the index of its first leaf.
    pub fn part(&self, index: u32) -> Read<(&Self, usize)> {
        match &self.shape {
            Shape::Array { element, length, .. } if index < *length => {
                Ok((element, index as usize * element.leaf_count))
            }
            Shape::Struct { members, .. } if let Some(member) = members.get(index as usize) => {
                Ok((&member.ty, member.first_leaf))
            }
            _ => Err(format!("{} has no part {index}", self.name)),
        }
    }

    /// How many steps to a first part lead to a `wanted`, if any do.
    pub fn steps_to_first(&self, wanted: &Self) -> Option<usize> {
        if self.name == wanted.name {
            return Some(0);
        }
        let (first, _) = self.part(0).ok()?;
        Some(first.steps_to_first(wanted)? + 1)
    }

    /// Before SPIR-V 1.3, a storage buffer is a uniform one with a mark on its type.
    pub fn is_buffer_block(&self) -> bool {
        match &self.shape {
            Shape::Array { element, .. } => element.is_buffer_block(),
            Shape::Struct { is_buffer_block, .. } => *is_buffer_block,
            _ => false,
        }
    }
}

fn aligned(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment).unwrap_or(offset)
}
