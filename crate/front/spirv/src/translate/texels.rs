//! What the instructions on textures and on storage images have in common.

use phiscope_core::ir::{Scalar, TexRole};
use phiscope_front_shader::image::Image;
use phiscope_front_shader::texels::TexelResult;
use phiscope_front_shader::types::Shape;
use rspirv::spirv::ImageOperands;

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Read};

/// The operands that each bit of the mask brings, in the order in which they follow it. A scope
/// has no role.
const BROUGHT: [(ImageOperands, &[Option<TexRole>]); 11] = [
    (ImageOperands::BIAS, &[Some(TexRole::Bias)]),
    (ImageOperands::LOD, &[Some(TexRole::Lod)]),
    (ImageOperands::GRAD, &[Some(TexRole::Ddx), Some(TexRole::Ddy)]),
    (ImageOperands::CONST_OFFSET, &[Some(TexRole::Offset)]),
    (ImageOperands::OFFSET, &[Some(TexRole::Offset)]),
    (ImageOperands::CONST_OFFSETS, &[Some(TexRole::Offsets)]),
    (ImageOperands::SAMPLE, &[Some(TexRole::SampleIndex)]),
    (ImageOperands::MIN_LOD, &[Some(TexRole::MinLod)]),
    (ImageOperands::MAKE_TEXEL_AVAILABLE, &[None]),
    (ImageOperands::MAKE_TEXEL_VISIBLE, &[None]),
    (ImageOperands::OFFSETS, &[Some(TexRole::Offsets)]),
];

pub struct OptionalOperands {
    mask: ImageOperands,
    pub operands: Vec<(TexRole, Id)>,
}

impl OptionalOperands {
    /// `words` are the mask and what follows it, or none.
    pub fn parse(words: &[u32]) -> Read<Self> {
        let mut words = words.iter().copied();
        let mask = ImageOperands::from_bits_retain(words.next().unwrap_or(0));
        let mut operands = Vec::new();
        for (_, roles) in BROUGHT.iter().filter(|(bit, _)| mask.contains(*bit)) {
            for role in *roles {
                let id = words.next().ok_or("it has fewer image operands than its mask says")?;
                operands.extend(role.clone().map(|role| (role, id)));
            }
        }
        Ok(Self { mask, operands })
    }

    pub fn get(&self, wanted: TexRole) -> Option<Id> {
        self.operands.iter().find(|(role, _)| *role == wanted).map(|&(_, id)| id)
    }

    /// The mask may overrule the signedness of a texel's type.
    pub fn extended(&self, scalar: Scalar) -> Scalar {
        if self.mask.contains(ImageOperands::SIGN_EXTEND) {
            Scalar::Int
        } else if self.mask.contains(ImageOperands::ZERO_EXTEND) {
            Scalar::Uint
        } else {
            scalar
        }
    }
}

impl Translator<'_> {
    pub fn image_of(&self, id: Id) -> Read<Image> {
        self.definition(id)?.ty.image.ok_or_else(|| format!("%{id} is not an image"))
    }

    pub fn texel_result(
        &self,
        instruction: &Instruction,
        optional: &OptionalOperands,
    ) -> Read<TexelResult> {
        let ty = self.ty(instruction.ty)?;
        let is_sparse = matches!(ty.shape, Shape::Struct { .. });
        let texel = if is_sparse { ty.part(1)?.0 } else { &ty };
        match texel.shape {
            Shape::Vector(scalar, size) if size.width <= 4 => {
                Ok(TexelResult { scalar: optional.extended(scalar), size, is_sparse })
            }
            _ => Err("its result is not a texel".into()),
        }
    }
}
