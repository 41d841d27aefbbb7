//! Storage classes: how the IR reaches what a pointer points at.

use phiscope_core::ir::{Mode, Size};
use spirv::StorageClass;

#[derive(Clone, PartialEq)]
pub enum Space {
    /// Reached by derefs, which have this mode.
    Variables(Mode),
    /// Reached by byte offsets.
    Bytes(Memory),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Storage,
    Uniform,
    PushConstants,
    /// No buffers: an offset is a 64-bit address.
    Physical,
}

impl Space {
    pub fn of(storage_class: u32) -> Self {
        use StorageClass::*;
        match StorageClass::from_u32(storage_class) {
            Some(StorageBuffer | CrossWorkgroup) => Self::Bytes(Memory::Storage),
            Some(Uniform) => Self::Bytes(Memory::Uniform),
            Some(PushConstant) => Self::Bytes(Memory::PushConstants),
            Some(PhysicalStorageBuffer) => Self::Bytes(Memory::Physical),
            Some(Function) => Self::Variables(Mode::FunctionTemp),
            Some(Private) => Self::Variables(Mode::ShaderTemp),
            Some(Input) => Self::Variables(Mode::ShaderIn),
            Some(Output) => Self::Variables(Mode::ShaderOut),
            Some(Workgroup) => Self::Variables(Mode::Shared),
            Some(UniformConstant) => Self::Variables(Mode::Uniform),
            Some(Generic) => Self::Variables(Mode::Generic),
            Some(TaskPayloadWorkgroupEXT) => Self::Variables(Mode::parse("task_payload")),
            _ => Self::Variables(Mode::Global),
        }
    }

    pub fn pointer_size(&self) -> Size {
        match self {
            Self::Variables(_) => Size::WORD,
            Self::Bytes(memory) => memory.pointer_size(),
        }
    }
}

/// A pointer into a buffer is its offset and then the buffer's number.
pub const BUFFER_POINTER: Size = Size { bits: 32, width: 2 };

impl Memory {
    pub fn pointer_size(self) -> Size {
        match self {
            Self::Physical => Size { bits: 64, width: 1 },
            Self::Storage | Self::Uniform | Self::PushConstants => BUFFER_POINTER,
        }
    }
}
