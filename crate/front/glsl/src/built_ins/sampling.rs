//! What the name of a texture function says, word by word, as in `texture` `Proj` `Lod` `Offset`.

use phiscope_core::ir::TexOp;
use phiscope_front_shader::image::Image;
use spirv::Dim;

use super::opaque::{take, take_dim};

#[derive(Clone, Copy)]
pub struct Sampling {
    pub op: TexOp,
    pub is_projective: bool,
    pub level: Level,
    pub offsets: Offsets,
    /// It takes a least level of detail.
    pub is_clamped: bool,
    pub is_sparse: bool,
    /// A name from before GLSL 1.30 fits one type of sampler.
    pub old: Option<OldName>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Implicit,
    Stated,
    ByGradients,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Offsets {
    None,
    One,
    Four,
}

#[derive(Clone, Copy)]
pub struct OldName {
    dim: Dim,
    is_shadow: bool,
    /// `shadow2D` gives its one number four times.
    pub repeats_result: bool,
}

impl Sampling {
    pub fn named(name: &str) -> Option<Self> {
        let plain = |op| Self {
            op,
            is_projective: false,
            level: Level::Implicit,
            offsets: Offsets::None,
            is_clamped: false,
            is_sparse: false,
            old: None,
        };
        match name {
            "textureSize" => return Some(plain(TexOp::Size)),
            "textureQueryLod" | "textureQueryLOD" => return Some(plain(TexOp::Lod)),
            "textureQueryLevels" => return Some(plain(TexOp::LevelCount)),
            "textureSamples" => return Some(plain(TexOp::SampleCount)),
            _ => {}
        }
        let starts = [
            ("textureGather", "sparseTextureGather", TexOp::Gather),
            ("texelFetch", "sparseTexelFetch", TexOp::Fetch),
            ("texture", "sparseTexture", TexOp::Sample),
        ];
        let mut rest = name;
        for (start, sparse_start, op) in starts {
            let is_sparse = take(&mut rest, sparse_start);
            if is_sparse || take(&mut rest, start) {
                return Self { is_sparse, ..plain(op) }.with_words(rest, false);
            }
        }
        plain(TexOp::Sample).with_words(name.strip_prefix("shadow")?, true)
    }

    fn with_words(mut self, mut rest: &str, is_shadow: bool) -> Option<Self> {
        if self.op == TexOp::Sample {
            let repeats_result = is_shadow && !rest.ends_with("EXT");
            self.old = take_dim(&mut rest).map(|dim| OldName { dim, is_shadow, repeats_result });
            self.is_projective = take(&mut rest, "Proj");
            if take(&mut rest, "Lod") {
                self.level = Level::Stated;
            } else if take(&mut rest, "Grad") {
                self.level = Level::ByGradients;
            }
        }
        if self.op == TexOp::Gather && take(&mut rest, "Offsets") {
            self.offsets = Offsets::Four;
        } else if take(&mut rest, "Offset") {
            self.offsets = Offsets::One;
        }
        self.is_clamped = self.op == TexOp::Sample && take(&mut rest, "Clamp");
        let is_whole_name = match self.old {
            Some(_) => matches!(rest, "" | "EXT" | "ARB"),
            None if is_shadow => false,
            None if self.is_sparse || self.is_clamped => rest == "ARB",
            None => rest.is_empty(),
        };
        is_whole_name.then_some(self)
    }

    /// Whether the function has an overload for such a texture.
    pub fn fits(self, image: Image) -> bool {
        let is_cube = image.dim == Dim::DimCube;
        let is_filtered = !image.is_multisampled && image.dim != Dim::DimBuffer;
        let fits_op = match self.op {
            TexOp::Sample => is_filtered,
            TexOp::Gather => is_filtered && !matches!(image.dim, Dim::Dim1D | Dim::Dim3D),
            TexOp::Fetch => !is_cube && !image.is_shadow,
            TexOp::Lod | TexOp::LevelCount => has_levels(image),
            TexOp::SampleCount => image.is_multisampled,
            _ => true,
        };
        let fits_old_name = self.old.is_none_or(|old| {
            old.dim == image.dim && old.is_shadow == image.is_shadow && !image.is_arrayed
        });
        fits_op
            && fits_old_name
            && !image.is_storage
            && (!self.is_projective || !is_cube && !image.is_arrayed)
            && (self.offsets == Offsets::None || !is_cube && is_filtered)
            && (self.level != Level::Stated || has_levels(image))
    }
}

pub fn has_levels(image: Image) -> bool {
    !image.is_multisampled && !matches!(image.dim, Dim::DimRect | Dim::DimBuffer)
}

/// How many numbers tell its size. The faces of a cube are squares.
pub fn size_width(image: Image) -> u8 {
    let sides = if image.dim == Dim::DimCube { 2 } else { image.dimensions() };
    sides + u8::from(image.is_arrayed)
}
