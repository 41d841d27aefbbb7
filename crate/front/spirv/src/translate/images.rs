//! Sampling, fetching and querying images, as Mesa's texture instructions.

use std::sync::Arc;

use phiscope_core::ir::{self, Inst, Tex, TexOp, TexRole, Value};
use rspirv::spirv::{ImageOperands, Op};

use super::Translator;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Leaves, Read};

/// What an instruction does, and the operands that always follow its image.
pub struct Texturing {
    /// `None` for sampling, whose kind depends on its optional operands.
    op: Option<TexOp>,
    roles: &'static [TexRole],
}

impl Texturing {
    pub fn of(op: Op) -> Option<Self> {
        use Op::*;
        Some(match op {
            ImageSampleImplicitLod | ImageSampleExplicitLod => {
                Self::sampling(&[TexRole::Coordinate])
            }
            ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => {
                Self::sampling(&[TexRole::Coordinate, TexRole::Comparator])
            }
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => {
                Self::sampling(&[TexRole::ProjectiveCoordinate])
            }
            ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => {
                Self::sampling(&[TexRole::ProjectiveCoordinate, TexRole::Comparator])
            }
            ImageFetch => Self::new(TexOp::Fetch, &[TexRole::Coordinate]),
            ImageGather => Self::new(TexOp::Gather, &[TexRole::Coordinate, TexRole::Component]),
            ImageDrefGather => {
                Self::new(TexOp::Gather, &[TexRole::Coordinate, TexRole::Comparator])
            }
            ImageQuerySizeLod => Self::new(TexOp::Size, &[TexRole::Lod]),
            ImageQuerySize => Self::new(TexOp::Size, &[]),
            ImageQueryLod => Self::new(TexOp::Lod, &[TexRole::Coordinate]),
            ImageQueryLevels => Self::new(TexOp::LevelCount, &[]),
            ImageQuerySamples => Self::new(TexOp::SampleCount, &[]),
            _ => return None,
        })
    }

    fn sampling(roles: &'static [TexRole]) -> Self {
        Self { op: None, roles }
    }

    fn new(op: TexOp, roles: &'static [TexRole]) -> Self {
        Self { op: Some(op), roles }
    }

    fn op(&self, mask: ImageOperands) -> TexOp {
        match self.op {
            Some(op) => op,
            None if mask.contains(ImageOperands::BIAS) => TexOp::SampleWithBias,
            None if mask.contains(ImageOperands::LOD) => TexOp::SampleAtLod,
            None if mask.contains(ImageOperands::GRAD) => TexOp::SampleWithGradients,
            None => TexOp::Sample,
        }
    }

    /// Of all operands after the image, but for the mask itself.
    fn roles(&self, mask: ImageOperands) -> Vec<TexRole> {
        let mut roles = self.roles.to_vec();
        for (bit, brought) in OPTIONAL_OPERANDS {
            if mask.contains(bit) {
                roles.extend_from_slice(brought);
            }
        }
        roles
    }
}

/// The operands that each bit of the mask brings, in the order in which they follow it.
const OPTIONAL_OPERANDS: [(ImageOperands, &[TexRole]); 8] = [
    (ImageOperands::BIAS, &[TexRole::Bias]),
    (ImageOperands::LOD, &[TexRole::Lod]),
    (ImageOperands::GRAD, &[TexRole::Ddx, TexRole::Ddy]),
    (ImageOperands::CONST_OFFSET, &[TexRole::Offset]),
    (ImageOperands::OFFSET, &[TexRole::Offset]),
    (ImageOperands::CONST_OFFSETS, &[TexRole::Offsets]),
    (ImageOperands::SAMPLE, &[TexRole::SampleIndex]),
    (ImageOperands::MIN_LOD, &[TexRole::MinLod]),
];

struct Source {
    role: TexRole,
    value: Value,
}

impl Translator<'_> {
    pub fn texture(&mut self, instruction: &Instruction, texturing: Texturing) -> Read<Leaves> {
        let image = instruction.operands[0];
        let (fixed, rest) = instruction.operands[1..].split_at(texturing.roles.len());
        let (&mask, optional) = rest.split_first().unwrap_or((&0, &[]));
        let mask = ImageOperands::from_bits_retain(mask);

        let mut sources = vec![Source { role: TexRole::Texture, value: self.value(image)? }];
        if let Meaning::SampledImage { sampler, .. } = self.definition(image)?.meaning {
            sources.push(Source { role: TexRole::Sampler, value: sampler });
        }
        for (role, &id) in texturing.roles(mask).into_iter().zip(fixed.iter().chain(optional)) {
            for value in self.leaves(id)? {
                sources.push(Source { role: role.clone(), value });
            }
        }

        let roles = sources.iter().map(|source| source.role.clone()).collect();
        let tex = Tex::new(texturing.op(mask), roles);
        let size = self.result_size(instruction)?;
        let operands = sources.iter().map(|source| source.value.into());
        Ok([self.builder.emit(Inst::new(ir::Op::Tex(Arc::new(tex)), size, operands))].into())
    }
}
