//! Sampling, fetching and querying textures, as Mesa's texture instructions.

use std::sync::Arc;

use phiscope_core::ir::{self, Inst, Scalar, Size, Tex, TexOp, TexRole, Value};
use phiscope_front_shader::vectors;
use rspirv::spirv::{ImageOperands, Op};

use super::Translator;
use super::texels::{OptionalOperands, type_name};
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Id, Leaves, Read};

/// What an instruction does, and which operands always follow its image.
#[derive(Clone, Copy)]
pub struct Texturing {
    /// [`TexOp::Sample`] and [`TexOp::Fetch`] are refined by the optional operands.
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

    fn is_about_whole_texture(self) -> bool {
        matches!(self.op, TexOp::Size | TexOp::LevelCount | TexOp::SampleCount)
    }

    fn needs_sampler(self) -> bool {
        matches!(self.op, TexOp::Sample | TexOp::Gather | TexOp::Lod)
    }

    fn refined(self, mask: ImageOperands) -> TexOp {
        match self.op {
            TexOp::Sample if mask.contains(ImageOperands::BIAS) => TexOp::SampleWithBias,
            TexOp::Sample if mask.contains(ImageOperands::LOD) => TexOp::SampleAtLod,
            TexOp::Sample if mask.contains(ImageOperands::GRAD) => TexOp::SampleWithGradients,
            TexOp::Fetch if mask.contains(ImageOperands::SAMPLE) => TexOp::FetchSample,
            op => op,
        }
    }
}

/// All of a texture instruction that follows its name.
#[derive(Default)]
struct Items {
    sources: Vec<(TexRole, Value)>,
    details: Vec<String>,
}

impl Translator<'_> {
    pub fn texture(&mut self, instruction: &Instruction, texturing: Texturing) -> Read<Leaves> {
        let texture = instruction.operands[0];
        let mut items = Items::default();
        self.add_handles(&mut items, texture, texturing)?;
        let rest = self.add_fixed_operands(&mut items, instruction, texturing)?;
        let optional = OptionalOperands::parse(rest)?;
        self.add_optional_operands(&mut items, &optional)?;

        let texel = self.texel_result(instruction)?;
        if texel.is_sparse {
            items.details.push("sparse".into());
        }
        items.details.push(self.image_of(texture)?.dim_name().into());

        let scalar = match texturing.is_about_whole_texture() {
            true => Scalar::Int,
            false => optional.extended(texel.scalar),
        };
        let result_type = type_name(scalar, texel.size.bits);
        let mut tex = Tex::parse(Some(&result_type), texturing.refined(optional.mask).name());
        let (roles, values): (_, Vec<_>) = items.sources.into_iter().unzip();
        tex.roles = roles;
        tex.details = items.details;
        let size = Size { width: texel.size.width + u8::from(texel.is_sparse), ..texel.size };
        let tex = Inst::new(ir::Op::Tex(Arc::new(tex)), size, ir::Operand::whole(&values));
        let result = self.builder.emit(tex);
        texel.leaves_of(&mut self.builder, result)
    }

    /// A variable that combines a texture and a sampler stands for both.
    fn add_handles(&mut self, items: &mut Items, id: Id, texturing: Texturing) -> Read {
        let texture = self.value(id)?;
        items.sources.push((TexRole::Texture, texture));
        if texturing.needs_sampler() {
            let sampler = match self.definition(id)?.meaning {
                Meaning::SampledImage { sampler, .. } => sampler,
                _ => texture,
            };
            items.sources.push((TexRole::Sampler, sampler));
        }
        Ok(())
    }

    /// Returns the operands after them.
    fn add_fixed_operands<'w>(
        &mut self,
        items: &mut Items,
        instruction: &Instruction<'w>,
        texturing: Texturing,
    ) -> Read<&'w [u32]> {
        let operands = instruction.operands;
        if texturing.is_about_whole_texture() {
            if let Some(&lod) = operands.get(1) {
                items.sources.push((TexRole::Lod, self.value(lod)?));
            }
            return Ok(&[]);
        }
        let image = self.image_of(operands[0])?;
        let has_layer = image.is_arrayed && texturing.op != TexOp::Lod;
        let count = image.dimensions() + u8::from(has_layer);
        let given = self.value(operands[1])?;
        items
            .sources
            .push((TexRole::Coordinate, vectors::slice(&mut self.builder, given, 0..count)?));
        if texturing.is_projective {
            let projector = vectors::slice(&mut self.builder, given, count..count + 1)?;
            items.sources.push((TexRole::parse("projector"), projector));
        }
        if texturing.compares {
            items.sources.push((TexRole::Comparator, self.value(operands[2])?));
        }
        if texturing.op == TexOp::Gather {
            let component =
                if texturing.compares { 0 } else { self.required_constant(operands[2])? };
            items.details.push(format!("{component} (gather_component)"));
        }
        let has_third = texturing.compares || texturing.op == TexOp::Gather;
        Ok(&operands[2 + usize::from(has_third)..])
    }

    fn add_optional_operands(&mut self, items: &mut Items, optional: &OptionalOperands) -> Read {
        for (role, id) in &optional.operands {
            if *role == TexRole::Offsets
                && let Some(offsets) = self.constant_offsets(*id)
            {
                items.details.push(offsets);
                continue;
            }
            for value in self.leaves(*id)? {
                items.sources.push((role.clone(), value));
            }
        }
        Ok(())
    }

    /// The four offsets of a gather.
    fn constant_offsets(&self, id: Id) -> Option<String> {
        let mut pairs = Vec::new();
        for offset in self.constant_leaves(id)? {
            let &[x, y] = offset else { return None };
            pairs.push(format!("({}, {})", x as i8, y as i8));
        }
        Some(format!("{{ {} }} (offsets)", pairs.join(", ")))
    }
}
