//! Fetches the operands for the instructions on storage images.

use phiscope_core::ir::{TexRole, Value};
use phiscope_front_shader::atomics::atomic_of;
use phiscope_front_shader::texels::{Texel, image_size, sample_count};
use phiscope_front_shader::types::Shape;
use rspirv::spirv::Op;

use super::Translator;
use super::texels::OptionalOperands;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    pub fn read_image(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let optional = OptionalOperands::parse(&instruction.operands[2..])?;
        let texel = self.addressed_texel(instruction, &optional)?;
        let result = self.texel_result(instruction, &optional)?;
        let level = self.value_if_given(optional.get(TexRole::Lod))?;
        texel.load(&mut self.builder, level, result)
    }

    pub fn write_image(&mut self, instruction: &Instruction) -> Read {
        let optional = OptionalOperands::parse(&instruction.operands[3..])?;
        let texel = self.addressed_texel(instruction, &optional)?;
        self.store_texel(texel, instruction.operands[2], &optional)
    }

    pub fn texel_pointer(&mut self, instruction: &Instruction) -> Read<Texel> {
        let operands = instruction.operands;
        let variable = self.place(operands[0])?;
        let image = variable.ty.image.ok_or("it is not given an image")?;
        let handle = self.load(&variable)?[0];
        let coordinates = self.value(operands[1])?;
        let sample = self.value(operands[2])?;
        Ok(Texel::new(&mut self.builder, image, handle, coordinates, Some(sample)))
    }

    /// What an atomic's pointer points at, if that is in an image.
    pub fn texel_behind(&self, pointer: Id) -> Option<Texel> {
        match self.definition(pointer).ok()?.meaning {
            Meaning::Texel(texel) => Some(texel),
            _ => None,
        }
    }

    /// Any atomic instruction, loads and stores included.
    pub fn image_atomic(&mut self, instruction: &Instruction, texel: Texel) -> Read<Leaves> {
        let none = OptionalOperands::parse(&[])?;
        if instruction.op() == Op::AtomicStore {
            self.store_texel(texel, instruction.operands[3], &none)?;
            return Ok(Leaves::new());
        }
        let result = self.texel_result(instruction, &none)?;
        let Some(atomic) = atomic_of(instruction.op()) else {
            return texel.load(&mut self.builder, None, result);
        };
        let data = self.atomic_data(instruction, result.size)?;
        Ok([texel.update(&mut self.builder, atomic, result.size, &data)].into())
    }

    pub fn is_storage_image(&self, id: Id) -> bool {
        self.image_of(id).is_ok_and(|image| image.is_storage)
    }

    /// Its size, or its number of samples.
    pub fn query_image(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let image = self.image_of(instruction.operands[0])?;
        let handle = self.value(instruction.operands[0])?;
        let size = self.result_size(instruction)?;
        if instruction.op() == Op::ImageQuerySamples {
            return Ok([sample_count(&mut self.builder, image, handle, size)].into());
        }
        let level = self.value_if_given(instruction.operands.get(1).copied())?;
        Ok([image_size(&mut self.builder, image, handle, level, size)].into())
    }

    fn addressed_texel(
        &mut self,
        instruction: &Instruction,
        optional: &OptionalOperands,
    ) -> Read<Texel> {
        let image = self.image_of(instruction.operands[0])?;
        let handle = self.value(instruction.operands[0])?;
        let coordinates = self.value(instruction.operands[1])?;
        let sample = self.value_if_given(optional.get(TexRole::SampleIndex))?;
        Ok(Texel::new(&mut self.builder, image, handle, coordinates, sample))
    }

    pub fn value_if_given(&mut self, id: Option<Id>) -> Read<Option<Value>> {
        id.map(|id| self.value(id)).transpose()
    }

    fn store_texel(&mut self, texel: Texel, stored: Id, optional: &OptionalOperands) -> Read {
        let Shape::Vector(scalar, _) = self.definition(stored)?.ty.shape else {
            return Err("what it stores is not a texel".into());
        };
        let value = self.value(stored)?;
        let level = self.value_if_given(optional.get(TexRole::Lod))?;
        texel.store(&mut self.builder, level, value, optional.extended(scalar));
        Ok(())
    }
}
