//! What a pointer points at: a part of a variable, or some bytes of a buffer.

use std::rc::Rc;

use phiscope_core::ir::{Builder, DerefStep, Mode, Size, Value, Var};

use crate::bytes::{Bytes, Index};
use crate::space::Space;
use crate::types::{Member, Shape, Type};
use crate::{Leaves, Read};

#[derive(Clone)]
pub struct Place {
    pub ty: Rc<Type>,
    pub address: Address,
}

#[derive(Clone)]
pub enum Address {
    Deref(Value),
    Bytes(Bytes),
    /// A block of inputs or outputs, whose members are variables of their own. Where there is a
    /// block for each vertex they are arrays, so the vertex waits until a member is picked.
    Split {
        members: Rc<[MemberVariable]>,
        vertex: Option<Index>,
    },
}

pub struct MemberVariable {
    pub var: Var,
    pub mode: Mode,
    pub ty: Rc<Type>,
}

impl Place {
    pub fn of_variable(builder: &mut Builder, var: Var, mode: Mode, ty: Rc<Type>) -> Self {
        Self::deref(builder, DerefStep::Var(var), mode, ty, &[])
    }

    pub fn in_buffer(bytes: Bytes, ty: Rc<Type>) -> Self {
        Self { ty, address: Address::Bytes(bytes) }
    }

    pub fn of_split_block(members: Rc<[MemberVariable]>, ty: Rc<Type>) -> Self {
        Self { ty, address: Address::Split { members, vertex: None } }
    }

    /// For a pointer that has been passed around as a value. `ty` is what it points at.
    pub fn from_pointer(builder: &mut Builder, pointer: Value, space: Space, ty: Rc<Type>) -> Self {
        match space {
            Space::Variables(mode) => {
                Self::deref(builder, DerefStep::Cast("".into()), mode, ty, &[pointer])
            }
            Space::Bytes(memory) => {
                Self::in_buffer(Bytes::from_pointer(builder, memory, pointer), ty)
            }
        }
    }

    /// No value can point at a split block.
    pub fn to_pointer(&self, builder: &mut Builder) -> Value {
        match self.address {
            Address::Deref(deref) => deref,
            Address::Bytes(bytes) => bytes.to_pointer(builder),
            Address::Split { .. } => builder.undef(Size::WORD),
        }
    }

    /// To a member, an element, a column or a component.
    pub fn step(&self, builder: &mut Builder, index: Index) -> Read<Self> {
        let name = &self.ty.name;
        match (&self.ty.shape, index) {
            (Shape::Struct { members, .. }, Index::Constant(index)) => {
                let position = usize::try_from(index).ok().filter(|&index| index < members.len());
                let position = position.ok_or_else(|| format!("{name} has no member {index}"))?;
                self.member(builder, &members[position], position)
            }
            (Shape::Array { element, .. }, _) => Ok(self.element(builder, element.clone(), index)),
            (&Shape::Vector(scalar, size), _) if size.width > 1 => {
                let component = Rc::new(Type::vector(scalar, size.scalar()));
                Ok(self.element(builder, component, index))
            }
            _ => Err(format!("a {name} cannot be indexed like this")),
        }
    }

    fn member(&self, builder: &mut Builder, member: &Member, position: usize) -> Read<Self> {
        let ty = member.ty.clone();
        Ok(match self.address {
            Address::Deref(parent) => {
                let step = DerefStep::Field(member.name.as_str().into());
                Self::deref(builder, step, mode_of(builder, parent), ty, &[parent])
            }
            Address::Bytes(bytes) => Self::in_buffer(bytes.member(member), ty),
            Address::Split { ref members, vertex } => {
                let MemberVariable { var, mode, ty } = &members[position];
                let variable = Self::of_variable(builder, *var, mode.clone(), ty.clone());
                match vertex {
                    Some(vertex) => variable.step(builder, vertex)?,
                    None => variable,
                }
            }
        })
    }

    fn element(&self, builder: &mut Builder, ty: Rc<Type>, index: Index) -> Self {
        match self.address {
            Address::Deref(parent) => Self::indexed(builder, DerefStep::Array, ty, parent, index),
            Address::Bytes(bytes) => {
                Self::in_buffer(bytes.element(builder, &self.ty, &ty, index), ty)
            }
            Address::Split { ref members, .. } => Self {
                ty,
                address: Address::Split { members: members.clone(), vertex: Some(index) },
            },
        }
    }

    /// Along the array that the place is an element of, as in C's `pointer + index`.
    pub fn step_along(self, builder: &mut Builder, index: Index, stride: Option<u32>) -> Self {
        match (self.address.clone(), index) {
            // A split block is no element of an array that a pointer could walk along.
            (_, Index::Constant(0)) | (Address::Split { .. }, _) => self,
            (Address::Deref(parent), _) => {
                Self::indexed(builder, DerefStep::PointerAsArray, self.ty, parent, index)
            }
            (Address::Bytes(bytes), _) => {
                let stride = stride.map_or(self.ty.bytes, u64::from);
                Self::in_buffer(bytes.advanced(builder, index, stride), self.ty)
            }
        }
    }

    fn indexed(
        builder: &mut Builder,
        step: DerefStep,
        ty: Rc<Type>,
        parent: Value,
        index: Index,
    ) -> Self {
        let index = index.value(builder, Size::WORD);
        Self::deref(builder, step, mode_of(builder, parent), ty, &[parent, index])
    }

    fn deref(
        builder: &mut Builder,
        step: DerefStep,
        mode: Mode,
        ty: Rc<Type>,
        operands: &[Value],
    ) -> Self {
        let deref = builder.deref(step, mode, ty.name.clone(), operands);
        Self { ty, address: Address::Deref(deref) }
    }

    /// Appends each leaf to `leaves`.
    pub fn load(&self, builder: &mut Builder, leaves: &mut Leaves) -> Read {
        if let Some(size) = self.ty.size() {
            leaves.push(self.load_leaf(builder, size));
        }
        for index in 0..self.ty.part_count() {
            let part = self.step(builder, Index::Constant(index.into()))?;
            part.load(builder, leaves)?;
        }
        Ok(())
    }

    fn load_leaf(&self, builder: &mut Builder, size: Size) -> Value {
        let is_handle = matches!(self.ty.shape, Shape::Handle);
        match self.address {
            // As in Mesa, texture instructions take the deref of an image, not a load from it.
            Address::Deref(deref)
                if is_handle && matches!(mode_of(builder, deref), Mode::Uniform | Mode::Image) =>
            {
                deref
            }
            Address::Deref(deref) => builder.load_deref(deref, size),
            Address::Bytes(bytes) => bytes.load(builder, size),
            Address::Split { .. } => unreachable!("a block is no leaf"),
        }
    }

    /// The leaves must be those of the place's type.
    pub fn store(&self, builder: &mut Builder, leaves: &[Value]) -> Read {
        if self.ty.size().is_some() {
            match self.address {
                Address::Deref(deref) => builder.store_deref(deref, leaves[0]),
                Address::Bytes(bytes) => bytes.store(builder, leaves[0]),
                Address::Split { .. } => unreachable!("a block is no leaf"),
            }
        }
        let mut rest = leaves;
        for index in 0..self.ty.part_count() {
            let part = self.step(builder, Index::Constant(index.into()))?;
            let (own, later) = rest.split_at(part.ty.leaf_count);
            part.store(builder, own)?;
            rest = later;
        }
        Ok(())
    }
}

fn mode_of(builder: &Builder, deref: Value) -> Mode {
    builder.func[deref].as_deref().map_or(Mode::Generic, |deref| deref.mode.clone())
}
