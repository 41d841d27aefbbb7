//! Extended instruction sets, and the names of their operations.

use phiscope_front_shader::operation::Operation;
use rspirv::grammar::{
    GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE,
};
use rspirv::spirv::{GlslStd450Op, OpenclStd100Op};

#[derive(Clone, Copy, PartialEq)]
pub enum InstructionSet {
    Glsl,
    OpenCl,
    /// Debug information and the like, which a program means the same without.
    NonSemantic,
    Unknown,
}

/// As the grammars spell it.
pub fn name_of(operation: Operation) -> &'static str {
    let name = match operation {
        Operation::Core(op) => INSTRUCTION_TABLE.lookup_opcode(op as u32).map(|row| row.opname),
        Operation::Glsl(op) => {
            GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(op as u32).map(|row| row.opname)
        }
        Operation::OpenCl(op) => {
            OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(op as u32).map(|row| row.opname)
        }
        Operation::UnknownExtended(_) => None,
    };
    name.unwrap_or("ExtInst")
}

impl InstructionSet {
    pub fn named(name: &str) -> Self {
        match name {
            "GLSL.std.450" => Self::Glsl,
            "OpenCL.std" => Self::OpenCl,
            _ if name.contains("DebugInfo") || name.starts_with("NonSemantic.") => {
                Self::NonSemantic
            }
            _ => Self::Unknown,
        }
    }

    pub fn operation(self, number: u32) -> Operation {
        let known = match self {
            Self::Glsl => GlslStd450Op::from_u32(number).map(Operation::Glsl),
            Self::OpenCl => OpenclStd100Op::from_u32(number).map(Operation::OpenCl),
            Self::NonSemantic | Self::Unknown => None,
        };
        known.unwrap_or(Operation::UnknownExtended(number))
    }
}
