//! Fetches the operands for sampling, fetching and querying textures.

use phiscope_core::ir::{TexOp, TexRole};
use phiscope_front_shader::textures::{TextureRead, is_about_whole_texture};
use phiscope_front_shader::vectors;
use rspirv::spirv::Op;

use super::Translator;
use super::texels::OptionalOperands;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Leaves, Read};

/// What an instruction does, and which operands always follow its image.
#[derive(Clone, Copy)]
pub struct Texturing {
    op: TexOp,
    /// The component after the coordinates divides them.
    is_projective: bool,
    compares: bool,
}

impl Texturing {
    pub fn of(op: Op) -> Option<Self> {
        use Op::*;
        let plain = |op| Self { op, is_projective: false, compares: false };
        let sample = plain(TexOp::Sample);
        Some(match op {
            ImageSampleImplicitLod
            | ImageSampleExplicitLod
            | ImageSparseSampleImplicitLod
            | ImageSparseSampleExplicitLod => sample,
            ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSparseSampleDrefImplicitLod
            | ImageSparseSampleDrefExplicitLod => Self { compares: true, ..sample },
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => {
                Self { is_projective: true, ..sample }
            }
            ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => {
                Self { is_projective: true, compares: true, ..sample }
            }
            ImageFetch | ImageSparseFetch => plain(TexOp::Fetch),
            ImageGather | ImageSparseGather => plain(TexOp::Gather),
            ImageDrefGather | ImageSparseDrefGather => {
                Self { compares: true, ..plain(TexOp::Gather) }
            }
            ImageQuerySizeLod | ImageQuerySize => plain(TexOp::Size),
            ImageQueryLod => plain(TexOp::Lod),
            ImageQueryLevels => plain(TexOp::LevelCount),
            ImageQuerySamples => plain(TexOp::SampleCount),
            _ => return None,
        })
    }
}

impl Translator<'_> {
    pub fn texture(&mut self, instruction: &Instruction, texturing: Texturing) -> Read<Leaves> {
        let id = instruction.operands[0];
        let texture = self.value(id)?;
        let sampler = match self.definition(id)?.meaning {
            Meaning::SampledImage { sampler, .. } => Some(sampler),
            _ => None,
        };
        let mut read = TextureRead::new(texturing.op, self.image_of(id)?, texture, sampler);
        let rest = self.add_fixed_operands(&mut read, instruction, texturing)?;
        let optional = OptionalOperands::parse(rest)?;
        self.add_optional_operands(&mut read, &optional)?;
        let texel = self.texel_result(instruction, &optional)?;
        read.emit(&mut self.builder, texel)
    }

    /// Returns the operands after them.
    fn add_fixed_operands<'w>(
        &mut self,
        read: &mut TextureRead,
        instruction: &Instruction<'w>,
        texturing: Texturing,
    ) -> Read<&'w [u32]> {
        let operands = instruction.operands;
        if is_about_whole_texture(texturing.op) {
            if let Some(&lod) = operands.get(1) {
                read.add(TexRole::Lod, self.value(lod)?);
            }
            return Ok(&[]);
        }
        let given = self.value(operands[1])?;
        let count = read.add_coordinates(&mut self.builder, given)?;
        if texturing.is_projective {
            let projector = vectors::slice(&mut self.builder, given, count..count + 1)?;
            read.add(TexRole::Projector, projector);
        }
        if texturing.compares {
            read.add(TexRole::Comparator, self.value(operands[2])?);
        }
        if texturing.op == TexOp::Gather {
            let component =
                if texturing.compares { 0 } else { self.required_constant(operands[2])? };
            read.set_gather_component(component);
        }
        let has_third = texturing.compares || texturing.op == TexOp::Gather;
        Ok(&operands[2 + usize::from(has_third)..])
    }

    fn add_optional_operands(
        &mut self,
        read: &mut TextureRead,
        optional: &OptionalOperands,
    ) -> Read {
        for (role, id) in &optional.operands {
            if *role == TexRole::Offsets
                && let Some(offsets) = self.constant_leaves(*id)
            {
                read.set_gather_offsets(&offsets)?;
                continue;
            }
            for value in self.leaves(*id)? {
                read.add(role.clone(), value);
            }
        }
        Ok(())
    }
}
