//! What an image type says, in Mesa's words.

use phiscope_core::ir::Scalar;
use spirv::Dim;

use crate::Read;

#[derive(Clone, Copy)]
pub struct Image {
    pub texel: Scalar,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// Or else it is a texture, which is read through a sampler or fetched from.
    pub is_storage: bool,
    /// A read compares the texel with a depth. Only GLSL's types tell.
    pub is_shadow: bool,
    /// By SPIR-V's number for it.
    pub format: u32,
}

/// In the order of SPIR-V's image formats.
#[rustfmt::skip]
const FORMATS: [&str; 42] = [
    "none",
    "r32g32b32a32_float", "r16g16b16a16_float", "r32_float", "r8g8b8a8_unorm", "r8g8b8a8_snorm",
    "r32g32_float", "r16g16_float", "r11g11b10_float", "r16_float",
    "r16g16b16a16_unorm", "r10g10b10a2_unorm", "r16g16_unorm", "r8g8_unorm", "r16_unorm", "r8_unorm",
    "r16g16b16a16_snorm", "r16g16_snorm", "r8g8_snorm", "r16_snorm", "r8_snorm",
    "r32g32b32a32_sint", "r16g16b16a16_sint", "r8g8b8a8_sint", "r32_sint",
    "r32g32_sint", "r16g16_sint", "r8g8_sint", "r16_sint", "r8_sint",
    "r32g32b32a32_uint", "r16g16b16a16_uint", "r8g8b8a8_uint", "r32_uint", "r10g10b10a2_uint",
    "r32g32_uint", "r16g16_uint", "r8g8_uint", "r16_uint", "r8_uint",
    "r64_uint", "r64_sint",
];

impl Image {
    /// `operands` are those of `OpTypeImage`, after the texel's type.
    pub fn new(texel: Scalar, operands: &[u32]) -> Read<Self> {
        Ok(Self {
            texel,
            dim: Dim::from_u32(operands[0]).ok_or("its dimensionality is unknown")?,
            is_arrayed: operands[2] != 0,
            is_multisampled: operands[3] != 0,
            is_storage: operands[4] != 1,
            is_shadow: false,
            format: operands[5],
        })
    }

    /// Once it is combined with a sampler.
    pub fn sampled(self) -> Self {
        Self { is_storage: false, ..self }
    }

    pub fn format(self) -> &'static str {
        FORMATS.get(self.format as usize).unwrap_or(&FORMATS[0])
    }

    /// What Mesa prints before the type of a storage image.
    pub fn qualifiers(self, is_read_only: bool, is_write_only: bool) -> Option<String> {
        let access = match (is_read_only, is_write_only) {
            (true, _) => "readonly",
            (false, true) => "writeonly",
            (false, false) => "none",
        };
        self.is_storage.then(|| format!("image INTERP_MODE_NONE {access} {}", self.format()))
    }

    /// How many coordinates address a texel of one layer.
    pub fn dimensions(self) -> u8 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// As instructions state it.
    pub fn dim_name(self) -> &'static str {
        match self.dim {
            Dim::Dim1D => "1D",
            Dim::Dim2D if self.is_multisampled => "2D-MSAA",
            Dim::Dim2D => "2D",
            Dim::Dim3D => "3D",
            Dim::DimCube => "Cube",
            Dim::DimRect => "Rect",
            Dim::DimBuffer => "Buf",
            _ if self.is_multisampled => "Subpass-MSAA",
            _ => "Subpass",
        }
    }

    /// Such as `usampler2DArray`, where `kind` is `sampler`.
    pub fn type_name(self, kind: &str) -> String {
        let prefix = match self.texel {
            Scalar::Int => "i",
            Scalar::Uint => "u",
            Scalar::Float | Scalar::Bool => "",
        };
        let samples = if self.is_multisampled { "MS" } else { "" };
        let layers = if self.is_arrayed { "Array" } else { "" };
        let shadow = if self.is_shadow { "Shadow" } else { "" };
        let dim = match self.dim {
            Dim::Dim1D => "1D",
            Dim::Dim2D => "2D",
            Dim::Dim3D => "3D",
            Dim::DimCube => "Cube",
            Dim::DimRect => "2DRect",
            Dim::DimBuffer => "Buffer",
            _ => return format!("{prefix}subpassInput{samples}"),
        };
        format!("{prefix}{kind}{dim}{samples}{layers}{shadow}")
    }
}
