//! Types: their leaves, and how they lie in a buffer.

use std::rc::Rc;

use phiscope_core::ir::{self, Scalar, Size};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::binary::Instruction;
use super::pointer::Space;
use super::translator::Translator;
use crate::{Id, Read};

/// Types are walked by recursion, so their nesting is limited.
const DEPTH: u8 = 64;

pub struct Type {
    pub shape: Shape,
    pub name: ir::Type,
    pub leaf_count: usize,
    /// How many parts a walk over a value of this type visits.
    pub weight: usize,
    /// As C lays it out, which is what holds where no decoration says otherwise.
    pub bytes: u64,
    alignment: u64,
    depth: u8,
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
    pub first_leaf: usize,
    pub offset: u64,
    pub matrix: Option<MatrixLayout>,
}

#[derive(Clone, Copy)]
pub struct MatrixLayout {
    pub stride: u64,
    pub is_row_major: bool,
}

impl Type {
    fn leaf(shape: Shape, name: ir::Type, bytes: u64) -> Self {
        let leaf_count = usize::from(!matches!(shape, Shape::Void));
        Self { shape, name, leaf_count, weight: 1, bytes, alignment: bytes.max(1), depth: 0 }
    }

    pub fn vector(scalar: Scalar, size: Size) -> Self {
        let bytes = u64::from(size.bits.div_ceil(8)) * u64::from(size.width.next_power_of_two());
        Self::leaf(Shape::Vector(scalar, size), ir::Type::vector(scalar, size), bytes)
    }

    /// The size of a value that is a single leaf.
    pub fn size(&self) -> Option<Size> {
        match self.shape {
            Shape::Vector(_, size) => Some(size),
            Shape::Pointer { space, .. } => Some(space.pointer_size()),
            Shape::Handle => Some(Size::WORD),
            _ => None,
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
    pub fn part(&self, index: u32) -> Read<(&Rc<Self>, usize)> {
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

    pub fn leaf_sizes(&self) -> Vec<Size> {
        let parts = (0..self.part_count()).flat_map(|index| self.part(index));
        self.size().into_iter().chain(parts.flat_map(|(part, _)| part.leaf_sizes())).collect()
    }
}

impl Translator<'_> {
    pub fn ty(&self, id: Id) -> Read<Rc<Type>> {
        self.types.get(&id).cloned().ok_or_else(|| format!("%{id} is not a type"))
    }

    pub fn define_type(&mut self, instruction: &Instruction) -> Read {
        let (mut id, operands) = (instruction.result, instruction.operands);
        let stride = self.annotations.decoration((id, None), Decoration::ArrayStride);
        let pointer = |class, pointee| {
            let space = Space::of(StorageClass::from_u32(class));
            let name = ir::Type::vector(Scalar::Uint, space.pointer_size());
            Type::leaf(Shape::Pointer { space, pointee, stride }, name, 8)
        };
        let ty = match instruction.op() {
            Op::TypeVoid | Op::TypeFunction => Type::leaf(Shape::Void, ir::Type::parse("void"), 0),
            Op::TypeBool => Type::vector(Scalar::Bool, Size::BOOL),
            Op::TypeInt => {
                scalar(if operands[1] == 0 { Scalar::Uint } else { Scalar::Int }, operands[0])?
            }
            Op::TypeFloat => scalar(Scalar::Float, operands[0])?,
            Op::TypeVector => match (&self.ty(operands[0])?.shape, operands[1]) {
                (&Shape::Vector(scalar, size), width @ 2..=16) => {
                    Type::vector(scalar, Size { width: width as u8, ..size })
                }
                _ => return Err("a vector holds 2 to 16 scalars".into()),
            },
            Op::TypeMatrix => matrix(self.ty(operands[0])?, operands[1])?,
            Op::TypeArray => {
                let length =
                    self.constant(operands[1]).and_then(|length| u32::try_from(length).ok());
                array(self.ty(operands[0])?, length, stride)
            }
            Op::TypeRuntimeArray => array(self.ty(operands[0])?, None, stride),
            Op::TypeStruct => self.structure(id, operands)?,
            Op::TypePointer => pointer(operands[0], operands[1]),
            Op::TypeForwardPointer => {
                id = operands[0];
                pointer(operands[1], 0)
            }
            op => {
                let name = match op {
                    Op::TypeImage if operands[5] == 1 => "texture",
                    Op::TypeImage => "image",
                    Op::TypeSampler | Op::TypeSampledImage => "sampler",
                    _ => &instruction.grammar.opname["Type".len()..],
                };
                Type::leaf(Shape::Handle, ir::Type::parse(name), 8)
            }
        };
        if ty.depth > DEPTH {
            return Err(format!("types nest more than {DEPTH} deep, which is the limit"));
        }
        self.types.insert(id, Rc::new(ty));
        Ok(())
    }

    fn structure(&mut self, id: Id, member_types: &[Id]) -> Read<Type> {
        let annotations = self.annotations;
        let wanted =
            annotations.name((id, None)).filter(|name| ir::Type::parse(name).as_vector().is_none());
        let name = ir::Type::parse(&self.type_names.unique(wanted.unwrap_or("Struct")));
        let is_packed = annotations.decoration((id, None), Decoration::CPacked).is_some();
        let (mut whole, mut members, mut names) =
            (Type::leaf(Shape::Void, name, 0), Vec::new(), phiscope_core::front::Names::default());
        for (index, &ty) in (0..).zip(member_types) {
            let (ty, subject) = (self.ty(ty)?, (id, Some(index)));
            let stated = |decoration| annotations.decoration(subject, decoration).map(u64::from);
            let alignment = if is_packed { 1 } else { ty.alignment };
            let offset = stated(Decoration::Offset).unwrap_or(aligned(whole.bytes, alignment));
            let is_row_major = stated(Decoration::RowMajor).is_some();
            let matrix = stated(Decoration::MatrixStride)
                .map(|stride| MatrixLayout { stride, is_row_major });
            let name = names.unique(annotations.name(subject).unwrap_or(&format!("field{index}")));
            let first_leaf = whole.leaf_count;
            whole.leaf_count = whole.leaf_count.saturating_add(ty.leaf_count);
            whole.weight = whole.weight.saturating_add(ty.weight);
            whole.bytes = offset.wrapping_add(ty.bytes);
            (whole.alignment, whole.depth) =
                (whole.alignment.max(alignment), whole.depth.max(ty.depth + 1));
            members.push(Member { name, ty, first_leaf, offset, matrix });
        }
        let is_buffer_block = annotations.decoration((id, None), Decoration::BufferBlock).is_some();
        Ok(Type {
            shape: Shape::Struct { members, is_buffer_block },
            bytes: aligned(whole.bytes, whole.alignment),
            ..whole
        })
    }
}

fn scalar(scalar: Scalar, bits: u32) -> Read<Type> {
    match bits {
        8 if scalar == Scalar::Float => Err("phiscope has no floats of 8 bits".into()),
        8 | 16 | 32 | 64 => Ok(Type::vector(scalar, Size { bits: bits as u8, width: 1 })),
        _ => Err(format!("phiscope has no numbers of {bits} bits")),
    }
}

fn array(element: Rc<Type>, known_length: Option<u32>, stride: Option<u32>) -> Type {
    let (length, stride) = (known_length.unwrap_or(0), stride.map_or(element.bytes, u64::from));
    Type {
        name: element.name.array(known_length.map(u64::from)),
        leaf_count: element.leaf_count.saturating_mul(length as usize),
        weight: element.weight.saturating_mul(length as usize).saturating_add(1),
        bytes: stride.wrapping_mul(length.into()),
        alignment: element.alignment,
        depth: element.depth + 1,
        shape: Shape::Array { element, length, stride, is_matrix: false },
    }
}

fn matrix(column: Rc<Type>, columns: u32) -> Read<Type> {
    let (Shape::Vector(Scalar::Float, Size { width: 2..=4, .. }), 2..=4) = (&column.shape, columns)
    else {
        return Err("a matrix has 2 to 4 columns of 2 to 4 floats".into());
    };
    let name = ir::Type::parse(&column.name.to_string().replace("vec", &format!("mat{columns}x")));
    let shape = Shape::Array {
        element: column.clone(),
        length: columns,
        stride: column.bytes,
        is_matrix: true,
    };
    Ok(Type { name, shape, ..array(column, Some(columns), None) })
}

fn aligned(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment).unwrap_or(offset)
}
