//! Control and memory barriers, which are one intrinsic in Mesa.

use phiscope_core::ir::{Builder, Indices, Intrinsic, IntrinsicOp, Size};
use spirv::{MemorySemantics as Semantics, Scope};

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

/// A memory barrier has no `execution` scope.
pub fn barrier(
    builder: &mut Builder,
    execution: Option<Scope>,
    memory: Scope,
    semantics: Semantics,
) {
    let execution_scope = execution.map_or(NONE, scope_name);
    let memory_scope = scope_name(memory);
    let memory = match (names(semantics, &ORDERS), names(semantics, &MODES)) {
        (Some(order), Some(modes)) => {
            format!("memory_scope={memory_scope}, mem_semantics={order}, mem_modes={modes}")
        }
        _ => format!("memory_scope={NONE}, mem_semantics={NONE}, mem_modes=none"),
    };
    let indices = Indices::parse(&format!("execution_scope={execution_scope}, {memory}"));
    builder.intrinsic_op(IntrinsicOp::new(Intrinsic::Barrier, indices), Size::NONE, &[]);
}

fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::CrossDevice | Scope::Device => "DEVICE",
        Scope::QueueFamily => "QUEUE_FAMILY",
        Scope::Workgroup => "WORKGROUP",
        Scope::ShaderCallKHR => "SHADER_CALL",
        Scope::Subgroup => "SUBGROUP",
        Scope::Invocation => "INVOCATION",
    }
}

/// Such as `ACQ|REL`, if there are any.
fn names(semantics: Semantics, table: &[(Semantics, &str)]) -> Option<String> {
    let present = table.iter().filter(|(bits, _)| semantics.intersects(*bits));
    let names: Vec<_> = present.map(|&(_, name)| name).collect();
    (!names.is_empty()).then(|| names.join("|"))
}
