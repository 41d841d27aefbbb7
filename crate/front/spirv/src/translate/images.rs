//! Storage images, as Mesa's intrinsics. Each takes the image, four coordinates and a sample.

use phiscope_core::ir::{Index, Indices, Intrinsic, IntrinsicOp, Size, TexRole, Value};
use phiscope_front_shader::image::Image;
use phiscope_front_shader::types::Shape;
use phiscope_front_shader::vectors;
use rspirv::spirv::Op;

use super::Translator;
use super::atomics::atomic_of;
use super::texels::{OptionalOperands, TexelResult, type_name};
use crate::binary::Instruction;
use crate::meaning::{Meaning, Texel};
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    pub fn read_image(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let optional = OptionalOperands::parse(&instruction.operands[2..])?;
        let texel = self.addressed_texel(instruction, &optional)?;
        let result = self.texel_result(instruction)?;
        self.load_texel(texel, result, &optional)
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
        let coordinates = self.coordinates(operands[1])?;
        Ok(Texel { image, address: [handle, coordinates, self.value(operands[2])?] })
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
        let result = self.texel_result(instruction)?;
        let Some(atomic) = atomic_of(instruction.op()) else {
            return self.load_texel(texel, result, &none);
        };
        let data = self.atomic_data(instruction, result.size)?;
        let intrinsic = match data.len() {
            1 => Intrinsic::ImageDerefAtomic,
            _ => Intrinsic::ImageDerefAtomicSwap,
        };
        let op = image_op(intrinsic, texel.image, Some(Index::Atomic(atomic).to_string()));
        let operands = [&texel.address[..], &data].concat();
        Ok([self.builder.intrinsic_op(op, result.size, &operands)].into())
    }

    pub fn is_storage_image(&self, id: Id) -> bool {
        self.image_of(id).is_ok_and(|image| image.is_storage)
    }

    /// Its size, or its number of samples.
    pub fn query_image(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let image = self.image_of(instruction.operands[0])?;
        let mut operands = vec![self.value(instruction.operands[0])?];
        let mut intrinsic = Intrinsic::ImageDerefSamples;
        if instruction.op() != Op::ImageQuerySamples {
            intrinsic = Intrinsic::ImageDerefSize;
            operands.push(self.level(instruction.operands.get(1).copied())?);
        }
        let size = self.result_size(instruction)?;
        Ok([self.builder.intrinsic_op(image_op(intrinsic, image, None), size, &operands)].into())
    }

    fn addressed_texel(
        &mut self,
        instruction: &Instruction,
        optional: &OptionalOperands,
    ) -> Read<Texel> {
        let image = self.image_of(instruction.operands[0])?;
        let handle = self.value(instruction.operands[0])?;
        let coordinates = self.coordinates(instruction.operands[1])?;
        let sample = match optional.get(TexRole::SampleIndex) {
            Some(sample) => self.value(sample)?,
            None => self.builder.undef(Size::WORD),
        };
        Ok(Texel { image, address: [handle, coordinates, sample] })
    }

    fn coordinates(&mut self, id: Id) -> Read<Value> {
        let given = self.value(id)?;
        Ok(vectors::pad_to_four(&mut self.builder, given))
    }

    fn level(&mut self, given: Option<Id>) -> Read<Value> {
        match given {
            Some(level) => self.value(level),
            None => Ok(self.builder.constant(Size::WORD, 0)),
        }
    }

    fn load_texel(
        &mut self,
        texel: Texel,
        result: TexelResult,
        optional: &OptionalOperands,
    ) -> Read<Leaves> {
        let mut operands = texel.address.to_vec();
        operands.push(self.level(optional.get(TexRole::Lod))?);
        let intrinsic = match result.is_sparse {
            true => Intrinsic::ImageDerefSparseLoad,
            false => Intrinsic::ImageDerefLoad,
        };
        let ty = type_name(optional.extended(result.scalar), result.size.bits);
        let op = image_op(intrinsic, texel.image, Some(format!("dest_type={ty}")));
        let size = Size { width: result.size.width + u8::from(result.is_sparse), ..result.size };
        let loaded = self.builder.intrinsic_op(op, size, &operands);
        result.leaves_of(&mut self.builder, loaded)
    }

    fn store_texel(&mut self, texel: Texel, stored: Id, optional: &OptionalOperands) -> Read {
        let Shape::Vector(scalar, size) = self.definition(stored)?.ty.shape else {
            return Err("what it stores is not a texel".into());
        };
        let value = self.value(stored)?;
        let mut operands = texel.address.to_vec();
        operands.push(vectors::pad_to_four(&mut self.builder, value));
        operands.push(self.level(optional.get(TexRole::Lod))?);
        let ty = type_name(optional.extended(scalar), size.bits);
        let op = image_op(Intrinsic::ImageDerefStore, texel.image, Some(format!("src_type={ty}")));
        self.builder.intrinsic_op(op, Size::NONE, &operands);
        Ok(())
    }
}

fn image_op(intrinsic: Intrinsic, image: Image, last_index: Option<String>) -> IntrinsicOp {
    let mut indices = vec![
        format!("image_dim={}", image.dim_name()),
        format!("image_array={}", image.is_arrayed),
        format!("format={}", image.format()),
    ];
    indices.extend(last_index);
    IntrinsicOp::new(intrinsic, Indices::parse(&indices.join(", ")))
}
