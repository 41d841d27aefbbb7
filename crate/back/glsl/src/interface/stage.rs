//! The shader's stage, and what its header says of that.

use phiscope_core::ir::{Intrinsic, Mode, Module};
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, Written};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// As the machines run a program whose header does not say.
const USUAL_WORKGROUP: [u32; 3] = [8, 1, 1];

impl Stage {
    pub(crate) fn of(module: &Module) -> Written<Self> {
        if module.is_c() {
            return Err(Refusal::new("only a shader can be written as GLSL, and this is C"));
        }
        let Some(name) = module.header_value("shader") else { return Ok(Self::guess(module)) };
        match name.trim_start_matches("MESA_SHADER_") {
            "VERTEX" => Ok(Self::Vertex),
            "FRAGMENT" => Ok(Self::Fragment),
            "COMPUTE" => Ok(Self::Compute),
            _ => Err(Refusal::new(format!(
                "only vertex, fragment and compute shaders can be written as GLSL, not `{name}`"
            ))),
        }
    }

    fn guess(module: &Module) -> Self {
        use Intrinsic::{Demote, DemoteIf, Discard, DiscardIf, Terminate, TerminateIf};
        let discards = [Demote, DemoteIf, Discard, DiscardIf, Terminate, TerminateIf];
        let mut insts =
            module.functions.iter().flat_map(|func| func.placed().map(|(_, it)| &func[it]));
        let has_discard = insts.any(|inst| discards.iter().any(|&one| inst.is_intrinsic(one)));
        let mut modes = module.globals.iter().map(|global| &global.mode);
        let has_varying = modes.any(|mode| matches!(mode, Mode::ShaderIn | Mode::ShaderOut));
        if has_discard || has_varying { Self::Fragment } else { Self::Compute }
    }

    /// By which glslang tells the stage of a file.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vertex => "vert",
            Self::Fragment => "frag",
            Self::Compute => "comp",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }

    pub(super) fn layout(self, module: &Module) -> Written<String> {
        Ok(match self {
            Self::Compute => {
                let mut qualifiers = Vec::new();
                for (axis, length) in ['x', 'y', 'z'].into_iter().zip(workgroup_size(module)?) {
                    if axis == 'x' || length != 1 {
                        qualifiers.push(format!("local_size_{axis} = {length}"));
                    }
                }
                format!("layout({}) in;\n", qualifiers.join(", "))
            }
            Self::Fragment if module.header_value("early_fragment_tests") == Some("true") => {
                "layout(early_fragment_tests) in;\n".into()
            }
            _ => String::new(),
        })
    }
}

fn workgroup_size(module: &Module) -> Written<[u32; 3]> {
    let keys = ["workgroup_size", "workgroup-size", "local-size"];
    let Some(text) = keys.into_iter().find_map(|key| module.header_value(key)) else {
        return Ok(USUAL_WORKGROUP);
    };
    let mut size = [1; 3];
    for (length, number) in size.iter_mut().zip(text.split(',')) {
        let stated = number.trim().parse().ok().filter(|&length| length != 0);
        *length = stated.ok_or_else(|| Refusal::no_form("a workgroup size that is left open"))?;
    }
    Ok(size)
}
