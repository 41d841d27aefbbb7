//! GLSL does not say which stage a shader is for, but most shaders use a word that only one has.

use phiscope_core::error::Diagnostic;
use spirv::ExecutionModel;

use crate::preprocess::Token;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl Stage {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }

    pub(crate) fn execution_model(self) -> ExecutionModel {
        match self {
            Self::Vertex => ExecutionModel::Vertex,
            Self::Fragment => ExecutionModel::Fragment,
            Self::Compute => ExecutionModel::GLCompute,
        }
    }
}

/// The first that a shader has a word of wins. A word that ends in `*` stands for all that start so.
const SIGNS: [(Stage, &str); 3] = [
    (
        Stage::Compute,
        "local_size_* gl_GlobalInvocationID gl_LocalInvocation* gl_WorkGroup* gl_NumWorkGroups",
    ),
    (Stage::Vertex, "gl_Position gl_PointSize gl_Vertex* gl_Instance* gl_PerVertex"),
    (
        Stage::Fragment,
        "mainImage discard gl_Frag* gl_FrontFacing gl_PointCoord gl_Sample* dFdx* dFdy* fwidth* \
         subpassLoad early_fragment_tests",
    ),
];

const OTHER_STAGES: [(&str, &str); 4] = [
    ("mesh or task", "SetMeshOutputsEXT EmitMeshTasksEXT taskPayloadSharedEXT gl_Mesh* taskNV"),
    ("geometry", "EmitVertex EmitStreamVertex EndPrimitive"),
    ("tessellation", "gl_Tess* gl_out gl_in"),
    ("ray tracing", "gl_Launch* rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataInEXT"),
];

/// `None` if nothing tells. A shader of a stage that is not read is refused.
pub fn stage_of(tokens: &[Token], chosen: Option<Stage>) -> Result<Option<Stage>, Diagnostic> {
    for (name, signs) in OTHER_STAGES {
        if let Some(token) = find(tokens, signs) {
            let message = format!(
                "`{}` belongs to a {name} shader, and phiscope reads GLSL only for vertex, fragment \
                 and compute shaders. Compile it with `glslangValidator -V`, and open the .spv file",
                token.text
            );
            return Err(token.error(message));
        }
    }
    if chosen.is_some() {
        return Ok(chosen);
    }
    for (stage, signs) in SIGNS {
        if find(tokens, signs).is_some() {
            return Ok(Some(stage));
        }
    }
    // Elsewhere the word may be a name.
    if tokens.windows(2).any(|pair| pair[0].is("attribute") && pair[1].is_word()) {
        return Ok(Some(Stage::Vertex));
    }
    let has_only_memory =
        find(tokens, "buffer shared imageStore").is_some() && !has_interface(tokens);
    Ok(has_only_memory.then_some(Stage::Compute))
}

fn find<'a>(tokens: &'a [Token], signs: &str) -> Option<&'a Token> {
    let signs: Vec<_> = signs.split(' ').collect();
    let is_sign = |word: &str, sign: &str| match sign.strip_suffix('*') {
        Some(start) => word.starts_with(start),
        None => word == sign,
    };
    let mut words = tokens.iter().filter(|token| token.is_word());
    words.find(|word| signs.iter().any(|sign| is_sign(&word.text, sign)))
}

/// Whether an input or an output is declared. In brackets, the same words mark parameters.
fn has_interface(tokens: &[Token]) -> bool {
    let mut depth = 0;
    for token in tokens {
        match &*token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            "in" | "out" | "varying" | "attribute" if depth == 0 => return true,
            _ => {}
        }
    }
    false
}
