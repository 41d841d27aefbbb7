//! What `#version` says, and the macros that follow from it.

use phiscope_core::error::Diagnostic;

use super::Token;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// As on Shadertoy, in WebGL 1, and in a snippet.
    Unstated,
    Desktop(u16),
    Es(u16),
}

/// Those whose types and functions are read. A shader may ask whether they are there.
const EXTENSIONS: &str = "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth \
    GL_ARB_gpu_shader5 GL_ARB_gpu_shader_int64 GL_ARB_texture_gather GL_ARB_shader_draw_parameters \
    GL_ARB_shading_language_420pack GL_ARB_separate_shader_objects GL_ARB_explicit_attrib_location \
    GL_EXT_control_flow_attributes GL_EXT_scalar_block_layout GL_EXT_nonuniform_qualifier \
    GL_EXT_shader_16bit_storage GL_EXT_shader_8bit_storage GL_EXT_shader_explicit_arithmetic_types \
    GL_EXT_shader_explicit_arithmetic_types_float16 GL_EXT_shader_explicit_arithmetic_types_int8 \
    GL_EXT_shader_explicit_arithmetic_types_int16 GL_EXT_shader_explicit_arithmetic_types_int64 \
    GL_KHR_shader_subgroup_basic GL_KHR_shader_subgroup_vote GL_KHR_shader_subgroup_ballot \
    GL_KHR_shader_subgroup_arithmetic GL_KHR_shader_subgroup_shuffle GL_KHR_shader_subgroup_quad \
    GL_KHR_shader_subgroup_shuffle_relative GL_KHR_shader_subgroup_clustered";

impl Version {
    /// `rest` is what follows the word `version`.
    pub fn parse(directive: &Token, rest: &[Token]) -> Result<Self, Diagnostic> {
        let number = rest.first().and_then(|number| number.text.parse().ok());
        let profile = rest.get(1).map(|profile| &*profile.text);
        match (number, profile) {
            (Some(100), None) => Ok(Self::Es(100)),
            (Some(number @ (300 | 310 | 320)), Some("es")) => Ok(Self::Es(number)),
            (
                Some(number @ (110..=150 | 330 | 400..=460)),
                None | Some("core" | "compatibility"),
            ) if number % 10 == 0 => Ok(Self::Desktop(number)),
            _ => Err(directive.error("expected a version such as `330 core`, `450` or `300 es`")),
        }
    }

    pub fn predefined_macros(self, is_shadertoy: bool) -> Vec<(&'static str, u16)> {
        let (number, is_es) = match self {
            Self::Unstated if is_shadertoy => (300, true),
            Self::Unstated => (100, true),
            Self::Desktop(number) => (number, false),
            Self::Es(number) => (number, true),
        };
        let mut macros = vec![("__VERSION__", number), ("__FILE__", 0)];
        macros.push(("GL_FRAGMENT_PRECISION_HIGH", 1));
        if is_es {
            macros.push(("GL_ES", 1));
        } else if number >= 150 {
            macros.push(("GL_core_profile", 1));
        }
        if number >= 450 {
            macros.push(("VULKAN", 100));
        }
        if is_shadertoy {
            macros.push(("HW_PERFORMANCE", 1));
        }
        macros.extend(EXTENSIONS.split(' ').map(|extension| (extension, 1)));
        macros
    }
}
