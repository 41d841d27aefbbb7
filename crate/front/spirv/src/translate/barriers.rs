//! Control and memory barriers, which are one intrinsic in Mesa.

use phiscope_core::ir::{Indices, Intrinsic, IntrinsicOp, Size};
use rspirv::spirv::{ExecutionModel, MemorySemantics as Semantics, Scope};

use super::Translator;
use crate::{Id, Read};

const NONE: &str = "NONE";

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);

const ORDERS: [(Semantics, &str); 4] = [
    (Semantics::ACQUIRE.union(BOTH_WAYS), "ACQ"),
    (Semantics::RELEASE.union(BOTH_WAYS), "REL"),
    (Semantics::MAKE_AVAILABLE, "AVAILABLE"),
    (Semantics::MAKE_VISIBLE, "VISIBLE"),
];

const MODES: [(Semantics, &str); 5] = [
    (Semantics::OUTPUT_MEMORY, "shader_out"),
    (Semantics::IMAGE_MEMORY, "image"),
    // A kernel's global memory is buffers here.
    (Semantics::UNIFORM_MEMORY.union(Semantics::CROSS_WORKGROUP_MEMORY), "ssbo"),
    (Semantics::WORKGROUP_MEMORY, "shared"),
    (Semantics::UNIFORM_MEMORY.union(Semantics::CROSS_WORKGROUP_MEMORY), "global"),
];

impl Translator<'_> {
    /// A memory barrier has no `execution` scope.
    pub fn barrier(&mut self, execution: Option<Id>, memory: Id, semantics: Id) -> Read {
        let execution_scope = match execution {
            Some(scope) => self.scope_name(scope)?,
            None => NONE,
        };
        let mut semantics = Semantics::from_bits_retain(self.required_constant(semantics)? as u32);
        let mut memory_scope = self.scope_name(memory)?;
        // There, a control barrier orders the outputs without saying so.
        if execution.is_some()
            && self.annotations.stage() == Some(ExecutionModel::TessellationControl)
        {
            semantics |= Semantics::ACQUIRE_RELEASE | Semantics::OUTPUT_MEMORY;
            memory_scope = execution_scope;
        }
        let memory = match (names(semantics, &ORDERS), names(semantics, &MODES)) {
            (Some(order), Some(modes)) => {
                format!("memory_scope={memory_scope}, mem_semantics={order}, mem_modes={modes}")
            }
            _ => format!("memory_scope={NONE}, mem_semantics={NONE}, mem_modes=none"),
        };
        let indices = Indices::parse(&format!("execution_scope={execution_scope}, {memory}"));
        self.builder.intrinsic_op(IntrinsicOp::new(Intrinsic::Barrier, indices), Size::NONE, &[]);
        Ok(())
    }

    fn scope_name(&self, id: Id) -> Read<&'static str> {
        let scope = Scope::from_u32(self.required_constant(id)? as u32);
        Ok(match scope.ok_or("its scope is unknown")? {
            Scope::CrossDevice | Scope::Device => "DEVICE",
            Scope::QueueFamily => "QUEUE_FAMILY",
            Scope::Workgroup => "WORKGROUP",
            Scope::ShaderCallKHR => "SHADER_CALL",
            Scope::Subgroup => "SUBGROUP",
            Scope::Invocation => "INVOCATION",
        })
    }
}

/// Such as `ACQ|REL`, if there are any.
fn names(semantics: Semantics, table: &[(Semantics, &str)]) -> Option<String> {
    let present = table.iter().filter(|(bits, _)| semantics.intersects(*bits));
    let names: Vec<_> = present.map(|&(_, name)| name).collect();
    (!names.is_empty()).then(|| names.join("|"))
}
