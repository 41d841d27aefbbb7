//! The instructions that take or give pointers.

use phiscope_core::ir::{Mode, Value};
use phiscope_front_shader::bytes::Index;
use phiscope_front_shader::place::{Address, Place};
use phiscope_front_shader::space::Space;
use phiscope_front_shader::types::Shape;

use super::Translator;
use super::body::Definition;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    /// What a pointer points at.
    pub fn place(&mut self, pointer: Id) -> Read<Place> {
        let Definition { ty, meaning } = self.definition(pointer)?.clone();
        let (space, pointee) = self.pointee(&ty)?;
        Ok(match meaning {
            Meaning::Place(place) | Meaning::BufferAsDeref(place) => place,
            Meaning::Variable { var, mode, ty } => {
                Place::of_variable(&mut self.builder, var, mode, ty)
            }
            _ => {
                let value = self.value(pointer)?;
                Place::from_pointer(&mut self.builder, value, space, pointee)
            }
        })
    }

    pub fn access_chain(&mut self, base: Place, indices: &[Id]) -> Read<Place> {
        let mut place = base;
        for &index in indices {
            let index = self.index(index)?;
            place = place.step(&mut self.builder, index)?;
        }
        Ok(place)
    }

    /// The first step of an `OpPtrAccessChain`.
    pub fn step_along(&mut self, pointer: Id, element: Id) -> Read<Place> {
        let place = self.place(pointer)?;
        let stride = match self.definition(pointer)?.ty.shape {
            Shape::Pointer { stride, .. } => stride,
            _ => None,
        };
        let element = self.index(element)?;
        Ok(place.step_along(&mut self.builder, element, stride))
    }

    fn index(&mut self, id: Id) -> Read<Index> {
        match self.constant(id) {
            Some(index) => Ok(Index::Constant(index)),
            None => Ok(Index::Variable(self.value(id)?)),
        }
    }

    /// Whether it both takes and gives a pointer.
    pub fn is_pointer_cast(&self, instruction: &Instruction) -> bool {
        let takes_pointer = self.type_of(instruction.operands[0]).is_some_and(|ty| ty.is_pointer());
        takes_pointer && self.types.get(&instruction.ty).is_some_and(|ty| ty.is_pointer())
    }

    /// `None` between a variable and a buffer, which no place can express.
    pub fn cast_pointer(&mut self, instruction: &Instruction) -> Read<Option<Place>> {
        let (space, ty) = self.pointee(&*self.ty(instruction.ty)?)?;
        let mut place = self.place(instruction.operands[0])?;
        match (&space, place.address.clone()) {
            (_, Address::Split { .. }) => {}
            (Space::Bytes(_), Address::Deref(_)) => return Ok(None),
            (
                Space::Bytes(_) | Space::Variables(Mode::Generic | Mode::Uniform),
                Address::Bytes(bytes),
            ) => place = Place::in_buffer(bytes, ty),
            (Space::Variables(_), Address::Bytes(_)) => return Ok(None),
            // A variable has no bytes to look at anew, but its first part may have the wanted type.
            (Space::Variables(_), Address::Deref(_))
                if let Some(steps) = place.ty.steps_to_first(&ty) =>
            {
                for _ in 0..steps {
                    place = place.step(&mut self.builder, Index::Constant(0))?;
                }
            }
            (Space::Variables(_), Address::Deref(_)) => {
                let pointer = place.to_pointer(&mut self.builder);
                place = Place::from_pointer(&mut self.builder, pointer, space, ty);
            }
        }
        Ok(Some(place))
    }

    pub fn load_id(&mut self, pointer: Id) -> Read<Leaves> {
        let place = self.place(pointer)?;
        self.load(&place)
    }

    pub fn load(&mut self, place: &Place) -> Read<Leaves> {
        self.spend(&place.ty)?;
        let mut leaves = Leaves::new();
        place.load(&mut self.builder, &mut leaves)?;
        Ok(leaves)
    }

    pub fn store_ids(&mut self, pointer: Id, value: Id) -> Read {
        let leaves = self.leaves(value)?;
        let place = self.place(pointer)?;
        self.store(&place, &leaves)
    }

    pub fn store(&mut self, place: &Place, leaves: &[Value]) -> Read {
        self.spend(&place.ty)?;
        let sizes = leaves.iter().map(|&leaf| self.builder.size_of(leaf));
        if !sizes.eq(place.ty.leaf_sizes()) {
            return Err(format!("what it stores is not a {}", place.ty.name));
        }
        place.store(&mut self.builder, leaves)
    }

    pub fn copy_memory(&mut self, target: Id, source: Id) -> Read {
        let target = self.place(target)?;
        let leaves = self.load_id(source)?;
        self.store(&target, &leaves)
    }

    /// Of the array that ends a buffer.
    pub fn array_length(&mut self, block: Id, member: u32) -> Read<Leaves> {
        let block = self.place(block)?;
        let array = block.step(&mut self.builder, Index::Constant(member.into()))?;
        match (array.address, &array.ty.shape) {
            (Address::Bytes(bytes), &Shape::Array { stride, .. }) => {
                Ok([bytes.array_length(&mut self.builder, stride)].into())
            }
            _ => Err("it is not given an array in a buffer".into()),
        }
    }
}
