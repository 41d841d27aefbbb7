//! Sampling, fetching and querying images, as Mesa's texture instructions.

use std::sync::Arc;

use phiscope_core::ir::{self, Inst, Tex, Value};
use rspirv::spirv::{ImageOperands, Op};

use super::Translator;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Leaves, Read};

/// Mesa's names for an instruction and for the operands that always follow its image.
pub struct Texturing {
    /// `None` for sampling, whose name depends on its optional operands.
    name: Option<&'static str>,
    roles: &'static [&'static str],
}

impl Texturing {
    pub fn of(op: Op) -> Option<Self> {
        use Op::*;
        Some(match op {
            ImageSampleImplicitLod | ImageSampleExplicitLod => Self::sampling(&["coord"]),
            ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod => {
                Self::sampling(&["coord", "comparator"])
            }
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => {
                Self::sampling(&["projective_coord"])
            }
            ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => {
                Self::sampling(&["projective_coord", "comparator"])
            }
            ImageFetch => Self::named("txf", &["coord"]),
            ImageGather => Self::named("tg4", &["coord", "component"]),
            ImageDrefGather => Self::named("tg4", &["coord", "comparator"]),
            ImageQuerySizeLod => Self::named("txs", &["lod"]),
            ImageQuerySize => Self::named("txs", &[]),
            ImageQueryLod => Self::named("lod", &["coord"]),
            ImageQueryLevels => Self::named("query_levels", &[]),
            ImageQuerySamples => Self::named("texture_samples", &[]),
            _ => return None,
        })
    }

    fn sampling(roles: &'static [&'static str]) -> Self {
        Self { name: None, roles }
    }

    fn named(name: &'static str, roles: &'static [&'static str]) -> Self {
        Self { name: Some(name), roles }
    }

    fn name(&self, mask: ImageOperands) -> &'static str {
        match self.name {
            Some(name) => name,
            None if mask.contains(ImageOperands::BIAS) => "txb",
            None if mask.contains(ImageOperands::LOD) => "txl",
            None if mask.contains(ImageOperands::GRAD) => "txd",
            None => "tex",
        }
    }

    /// Of all operands after the image, but for the mask itself.
    fn roles(&self, mask: ImageOperands) -> Vec<&'static str> {
        let mut roles = self.roles.to_vec();
        for (bit, brought) in OPTIONAL_OPERANDS {
            if mask.contains(bit) {
                roles.extend(brought);
            }
        }
        roles
    }
}

/// The operands that each bit of the mask brings, in the order in which they follow it.
const OPTIONAL_OPERANDS: [(ImageOperands, &[&str]); 8] = [
    (ImageOperands::BIAS, &["bias"]),
    (ImageOperands::LOD, &["lod"]),
    (ImageOperands::GRAD, &["ddx", "ddy"]),
    (ImageOperands::CONST_OFFSET, &["offset"]),
    (ImageOperands::OFFSET, &["offset"]),
    (ImageOperands::CONST_OFFSETS, &["offsets"]),
    (ImageOperands::SAMPLE, &["ms_index"]),
    (ImageOperands::MIN_LOD, &["min_lod"]),
];

struct Source {
    role: &'static str,
    value: Value,
}

impl Translator<'_> {
    pub fn texture(&mut self, instruction: &Instruction, texturing: Texturing) -> Read<Leaves> {
        let image = instruction.operands[0];
        let (fixed, rest) = instruction.operands[1..].split_at(texturing.roles.len());
        let (&mask, optional) = rest.split_first().unwrap_or((&0, &[]));
        let mask = ImageOperands::from_bits_retain(mask);

        let mut sources = vec![Source { role: "texture_deref", value: self.value(image)? }];
        if let Meaning::SampledImage { sampler, .. } = self.definition(image)?.meaning {
            sources.push(Source { role: "sampler_deref", value: sampler });
        }
        for (role, &id) in texturing.roles(mask).into_iter().zip(fixed.iter().chain(optional)) {
            for value in self.leaves(id)? {
                sources.push(Source { role, value });
            }
        }

        let tex = Tex {
            name: texturing.name(mask).into(),
            roles: sources.iter().map(|source| source.role.into()).collect(),
            details: Vec::new(),
        };
        let size = self.result_size(instruction)?;
        let operands = sources.iter().map(|source| source.value.into());
        Ok([self.builder.emit(Inst::new(ir::Op::Tex(Arc::new(tex)), size, operands))].into())
    }
}
