//! Variable modes: which memory a variable lives in, or a pointer points into.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    /// A function's local.
    FunctionTemp,
    /// Seen by all functions, and private to a lane.
    ShaderTemp,
    ShaderIn,
    ShaderOut,
    System,
    Uniform,
    Ubo,
    Ssbo,
    Shared,
    Global,
    Generic,
    PushConst,
    Constant,
    Image,
    /// A pointer that may point into any of these: `ssbo|shared`.
    AnyOf(Arc<[Mode]>),
    /// One that we know nothing about, such as `task_payload`.
    Other(Arc<str>),
}

const NAMES: [(Mode, &str); 14] = [
    (Mode::FunctionTemp, "function_temp"),
    (Mode::ShaderTemp, "shader_temp"),
    (Mode::ShaderIn, "shader_in"),
    (Mode::ShaderOut, "shader_out"),
    (Mode::System, "system"),
    (Mode::Uniform, "uniform"),
    (Mode::Ubo, "ubo"),
    (Mode::Ssbo, "ssbo"),
    (Mode::Shared, "shared"),
    (Mode::Global, "global"),
    (Mode::Generic, "generic"),
    (Mode::PushConst, "push_const"),
    (Mode::Constant, "constant"),
    (Mode::Image, "image"),
];

impl Mode {
    pub fn parse(text: &str) -> Self {
        if text.contains('|') {
            return Self::AnyOf(text.split('|').map(Self::parse).collect());
        }
        match NAMES.iter().find(|(_, name)| *name == text) {
            Some((mode, _)) => mode.clone(),
            None => Self::Other(text.into()),
        }
    }

    /// Whether only one lane can see it, and nothing outside the shader.
    pub fn is_temporary(&self) -> bool {
        self.alternatives().iter().all(|mode| matches!(mode, Self::FunctionTemp | Self::ShaderTemp))
    }

    pub fn may_be_temporary(&self) -> bool {
        self.alternatives().iter().any(|mode| mode.is_temporary() || *mode == Self::Generic)
    }

    /// Whether it may be memory that the shader writes and its caller reads afterwards.
    pub fn may_be_storage(&self) -> bool {
        let is_storage = |mode: &Self| matches!(mode, Self::Ssbo | Self::Global | Self::Generic);
        self.alternatives().iter().any(is_storage)
    }

    /// Whether one address means the same memory in every lane.
    pub fn is_common_to_lanes(&self) -> bool {
        use Mode::*;
        matches!(self, Uniform | Ubo | Ssbo | Shared | PushConst | Image | Global | Constant)
    }

    fn alternatives(&self) -> &[Self] {
        match self {
            Self::AnyOf(modes) => modes,
            _ => std::slice::from_ref(self),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AnyOf(modes) => {
                let names: Vec<_> = modes.iter().map(Self::to_string).collect();
                f.write_str(&names.join("|"))
            }
            Self::Other(name) => f.write_str(name),
            _ => {
                let (_, name) = NAMES.iter().find(|(mode, _)| mode == self).ok_or(fmt::Error)?;
                f.write_str(name)
            }
        }
    }
}
