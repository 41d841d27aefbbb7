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

#[derive(Clone, Copy)]
pub enum Address {
    Deref(Value),
    Bytes(Bytes),
}

impl Place {
    pub fn of_variable(builder: &mut Builder, var: Var, mode: Mode, ty: Rc<Type>) -> Self {
        Self::deref(builder, DerefStep::Var(var), mode, ty, &[])
    }

    pub fn in_buffer(bytes: Bytes, ty: Rc<Type>) -> Self {
        Self { ty, address: Address::Bytes(bytes) }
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

    pub fn to_pointer(&self, builder: &mut Builder) -> Value {
        match self.address {
            Address::Deref(deref) => deref,
            Address::Bytes(bytes) => bytes.to_pointer(builder),
        }
    }

    /// To a member, an element, a column or a component.
    pub fn step(&self, builder: &mut Builder, index: Index) -> Read<Self> {
        let name = &self.ty.name;
        match (&self.ty.shape, index) {
            (Shape::Struct { members, .. }, Index::Constant(index)) => {
                let member = usize::try_from(index).ok().and_then(|index| members.get(index));
                let member = member.ok_or_else(|| format!("{name} has no member {index}"))?;
                Ok(self.member(builder, member))
            }
            (Shape::Array { element, .. }, _) => Ok(self.element(builder, element.clone(), index)),
            (&Shape::Vector(scalar, size), _) if size.width > 1 => {
                let component = Rc::new(Type::vector(scalar, size.scalar()));
                Ok(self.element(builder, component, index))
            }
            _ => Err(format!("a {name} cannot be indexed like this")),
        }
    }

    fn member(&self, builder: &mut Builder, member: &Member) -> Self {
        let ty = member.ty.clone();
        match self.address {
            Address::Deref(parent) => {
                let step = DerefStep::Field(member.name.as_str().into());
                Self::deref(builder, step, mode_of(builder, parent), ty, &[parent])
            }
            Address::Bytes(bytes) => Self::in_buffer(bytes.member(member), ty),
        }
    }

    fn element(&self, builder: &mut Builder, ty: Rc<Type>, index: Index) -> Self {
        match self.address {
            Address::Deref(parent) => Self::indexed(builder, DerefStep::Array, ty, parent, index),
            Address::Bytes(bytes) => {
                Self::in_buffer(bytes.element(builder, &self.ty, &ty, index), ty)
            }
        }
    }

    /// Along the array that the place is an element of, as in C's `pointer + index`.
    pub fn step_along(self, builder: &mut Builder, index: Index, stride: Option<u32>) -> Self {
        match (self.address, index) {
            (_, Index::Constant(0)) => self,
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
            Address::Deref(deref) if is_handle && mode_of(builder, deref) == Mode::Uniform => deref,
            Address::Deref(deref) => builder.load_deref(deref, size),
            Address::Bytes(bytes) => bytes.load(builder, size),
        }
    }

    /// The leaves must be those of the place's type.
    pub fn store(&self, builder: &mut Builder, leaves: &[Value]) -> Read {
        if self.ty.size().is_some() {
            match self.address {
                Address::Deref(deref) => builder.store_deref(deref, leaves[0]),
                Address::Bytes(bytes) => bytes.store(builder, leaves[0]),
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
