//! An operation on numbers, by the name that SPIR-V or one of its instruction sets gives it.

use spirv::{GlslStd450Op, Op, OpenclStd100Op};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Core(Op),
    Glsl(GlslStd450Op),
    OpenCl(OpenclStd100Op),
    /// With its number in its set.
    UnknownExtended(u32),
}
