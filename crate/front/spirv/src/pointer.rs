//! Pointers: where they point, how they step, and what they are when they are passed around.

use std::rc::Rc;

use phiscope_core::ir::{DerefStep, Inst, Mode, Operand, Size, Value};
use rspirv::spirv::StorageClass;

use super::translator::{Meaning, Translator};
use super::types::{MatrixLayout, Shape, Type};
use crate::{Id, Read};

/// A buffer's number is its binding, plus these for its descriptor set and its index in an array.
pub const SET_STEP: u64 = 100;
const ARRAY_STEP: u64 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Reached by derefs, which have this mode.
    Variables(&'static str),
    Storage,
    Uniform,
    PushConstants,
    /// Reached by 64-bit addresses.
    Physical,
}

#[derive(Clone)]
pub struct Place {
    pub ty: Rc<Type>,
    pub address: Address,
}

#[derive(Clone, Copy)]
pub enum Address {
    Deref(Value),
    Bytes(Bytes),
}

#[derive(Clone, Copy)]
pub struct Bytes {
    pub space: Space,
    pub buffer: Sum,
    pub offset: Sum,
    /// Of the matrices in the member that this is in.
    pub matrix: Option<MatrixLayout>,
    /// Set in a column of a row-major matrix.
    pub component_stride: Option<u64>,
    /// The place is still an array of buffers.
    pub selects_buffer: bool,
}

/// A number whose constant part is added last, so that constant steps cost no instructions.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    variable: Option<Value>,
    pub constant: u64,
}

#[derive(Clone, Copy)]
pub enum Index {
    Constant(i64),
    Variable(Value),
}

impl Space {
    pub fn of(class: Option<StorageClass>) -> Self {
        use StorageClass::*;
        Self::Variables(match class {
            Some(StorageBuffer | CrossWorkgroup) => return Self::Storage,
            Some(Uniform) => return Self::Uniform,
            Some(PushConstant) => return Self::PushConstants,
            Some(PhysicalStorageBuffer) => return Self::Physical,
            Some(Function) => "function_temp",
            Some(Private) => "shader_temp",
            Some(Input) => "shader_in",
            Some(Output) => "shader_out",
            Some(Workgroup) => "shared",
            Some(UniformConstant) => "uniform",
            Some(Generic) => "generic",
            _ => "global",
        })
    }

    /// A pointer into a buffer is its offset and then the buffer's number.
    pub fn pointer_size(self) -> Size {
        match self {
            Self::Variables(_) => Size::WORD,
            Self::Physical => Size { bits: 64, width: 1 },
            _ => Size { bits: 32, width: 2 },
        }
    }
}

impl Bytes {
    pub fn start_of(space: Space, buffer: u64) -> Self {
        let buffer = Sum { variable: None, constant: buffer };
        Self {
            space,
            buffer,
            offset: Sum::default(),
            matrix: None,
            component_stride: None,
            selects_buffer: false,
        }
    }

    pub fn offset_bits(self) -> u8 {
        self.space.pointer_size().bits
    }
}

impl Translator<'_> {
    pub fn pointee(&self, pointer: &Type) -> Read<(Space, Rc<Type>)> {
        match pointer.shape {
            Shape::Pointer { space, pointee, .. } => Ok((space, self.ty(pointee)?)),
            _ => Err(format!("a {} stands where a pointer should", pointer.name)),
        }
    }

    pub fn place(&mut self, id: Id) -> Read<Place> {
        let (pointer, meaning) = self.meaning(id)?.clone();
        let (space, ty) = self.pointee(&pointer)?;
        let value = match meaning {
            Meaning::Place(place) => return Ok(place),
            Meaning::Variable(var) => return Ok(self.variable_place(var, ty)),
            _ => self.value(id)?,
        };
        let sum = |value| Sum { variable: Some(value), constant: 0 };
        let bytes = match space {
            Space::Variables(mode) => return Ok(self.cast(value, Mode::parse(mode), ty)),
            Space::Physical => Bytes { offset: sum(value), ..Bytes::start_of(space, 0) },
            _ => {
                let [offset, buffer] =
                    [0, 1].map(|at| sum(self.whole(Operand::component(value, at))));
                Bytes { offset, buffer, ..Bytes::start_of(space, 0) }
            }
        };
        Ok(Place { ty, address: Address::Bytes(bytes) })
    }

    pub fn pointer_value(&mut self, place: &Place) -> Value {
        let bytes = match place.address {
            Address::Deref(deref) => return deref,
            Address::Bytes(bytes) => bytes,
        };
        let offset = self.total(bytes.offset, bytes.offset_bits());
        if bytes.space == Space::Physical {
            return offset;
        }
        let buffer = self.total(bytes.buffer, 32);
        self.emit(Inst::vector(32, [offset.into(), buffer.into()]))
    }

    pub fn cast(&mut self, pointer: Value, mode: Mode, ty: Rc<Type>) -> Place {
        self.deref(DerefStep::Cast("".into()), mode, ty, &[pointer])
    }

    pub fn deref(
        &mut self,
        step: DerefStep,
        mode: Mode,
        ty: Rc<Type>,
        operands: &[Value],
    ) -> Place {
        let deref = self.emit(Inst::deref(step, mode, ty.name.clone(), operands));
        Place { ty, address: Address::Deref(deref) }
    }

    fn deref_from(&mut self, step: DerefStep, ty: Rc<Type>, operands: &[Value]) -> Place {
        let mode = self.func[operands[0]].as_deref().map(|parent| parent.mode.clone());
        self.deref(step, mode.unwrap_or(Mode::Generic), ty, operands)
    }

    pub fn index(&mut self, id: Id) -> Read<Index> {
        self.constant(id)
            .map_or_else(|| self.value(id).map(Index::Variable), |at| Ok(Index::Constant(at)))
    }

    /// To a member, an element, a column or a component.
    pub fn step(&mut self, from: &Place, index: Index) -> Read<Place> {
        let (ty, member) = match (&from.ty.shape, index) {
            (Shape::Struct { members, .. }, Index::Constant(at)) => {
                let member = usize::try_from(at).ok().and_then(|at| members.get(at));
                let member =
                    member.ok_or_else(|| format!("{} has no member {at}", from.ty.name))?;
                (member.ty.clone(), Some(member))
            }
            (Shape::Array { element, .. }, _) => (element.clone(), None),
            (&Shape::Vector(scalar, size), _) if size.width > 1 => {
                (Rc::new(Type::vector(scalar, size.scalar())), None)
            }
            _ => return Err(format!("a {} cannot be indexed like this", from.ty.name)),
        };
        let mut bytes = match (from.address, member) {
            (Address::Deref(parent), Some(member)) => {
                return Ok(self.deref_from(
                    DerefStep::Field(member.name.as_str().into()),
                    ty,
                    &[parent],
                ));
            }
            (Address::Deref(parent), None) => {
                let index = self.index_value(index, 32);
                return Ok(self.deref_from(DerefStep::Array, ty, &[parent, index]));
            }
            (Address::Bytes(bytes), _) => bytes,
        };
        let (index, stride) = match (&from.ty.shape, member, bytes.matrix) {
            (_, Some(member), _) => {
                (bytes.matrix, bytes.selects_buffer) = (member.matrix, false);
                (Index::Constant(1), member.offset)
            }
            _ if bytes.selects_buffer => {
                let inner =
                    if let Shape::Array { length, .. } = ty.shape { length.into() } else { 1 };
                bytes.buffer = self.advanced(bytes.buffer, index, ARRAY_STEP * inner, 32);
                (Index::Constant(0), 0)
            }
            (
                Shape::Array { is_matrix: true, .. },
                _,
                Some(MatrixLayout { stride, is_row_major }),
            ) => {
                bytes.component_stride = is_row_major.then_some(stride);
                (
                    index,
                    ty.size()
                        .filter(|_| is_row_major)
                        .map_or(stride, |column| (column.bits / 8).into()),
                )
            }
            (Shape::Array { stride, .. }, ..) => (index, *stride),
            _ => (index, bytes.component_stride.take().unwrap_or(ty.bytes)),
        };
        bytes.offset = self.advanced(bytes.offset, index, stride, bytes.offset_bits());
        Ok(Place { ty, address: Address::Bytes(bytes) })
    }

    /// Along the array that the place is an element of, as in C's `pointer + index`.
    pub fn step_along(&mut self, from: Place, index: Index, stride: Option<u64>) -> Place {
        match (from.address, index) {
            (_, Index::Constant(0)) => from,
            (Address::Deref(parent), _) => {
                let index = self.index_value(index, 32);
                self.deref_from(DerefStep::PointerAsArray, from.ty, &[parent, index])
            }
            (Address::Bytes(bytes), _) => {
                let offset = self.advanced(
                    bytes.offset,
                    index,
                    stride.unwrap_or(from.ty.bytes),
                    bytes.offset_bits(),
                );
                Place { address: Address::Bytes(Bytes { offset, ..bytes }), ..from }
            }
        }
    }

    fn index_value(&mut self, index: Index, bits: u8) -> Value {
        match index {
            Index::Constant(index) => self.number(bits, index as u64),
            Index::Variable(index) => self.resized("i2i", index.into(), bits).value,
        }
    }

    fn advanced(&mut self, sum: Sum, index: Index, stride: u64, bits: u8) -> Sum {
        if let Index::Constant(index) = index {
            return Sum {
                constant: sum.constant.wrapping_add(stride.wrapping_mul(index as u64)),
                ..sum
            };
        }
        let size = Size { bits, width: 1 };
        let factors = [self.index_value(index, bits), self.number(bits, stride)];
        let product = self.alu("imul", size, &factors);
        Sum {
            variable: Some(
                sum.variable.map_or(product, |earlier| self.alu("iadd", size, &[earlier, product])),
            ),
            ..sum
        }
    }

    pub fn total(&mut self, sum: Sum, bits: u8) -> Value {
        match sum.variable {
            Some(variable) if sum.constant == 0 => variable,
            Some(variable) => {
                let constant = self.number(bits, sum.constant);
                self.alu("iadd", Size { bits, width: 1 }, &[variable, constant])
            }
            None => self.number(bits, sum.constant),
        }
    }
}
