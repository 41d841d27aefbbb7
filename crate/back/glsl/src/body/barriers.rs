//! Barriers. GLSL has only a few, so one may order more memory than the intrinsic asks for.

use phiscope_core::ir::{Inst, Intrinsic};

use crate::interface::Stage;
use crate::refusal::{Refusal, Written};

/// The functions to call, in order. `None` if it is no barrier.
pub fn calls(inst: &Inst, stage: Stage) -> Option<Written<Vec<&'static str>>> {
    let intrinsic = inst.as_intrinsic()?;
    let indices = intrinsic.indices();
    let calls = match intrinsic.known()? {
        Intrinsic::ControlBarrier => vec!["barrier"],
        Intrinsic::MemoryBarrier => vec!["memoryBarrier"],
        Intrinsic::MemoryBarrierBuffer => vec!["memoryBarrierBuffer"],
        Intrinsic::MemoryBarrierImage => vec!["memoryBarrierImage"],
        Intrinsic::MemoryBarrierShared => vec!["memoryBarrierShared"],
        Intrinsic::GroupMemoryBarrier => vec!["groupMemoryBarrier"],
        Intrinsic::Barrier | Intrinsic::ScopedBarrier => {
            let modes = indices.value_of("mem_modes").unwrap_or_default();
            let memory = indices.value_of("memory_scope").unwrap_or_default();
            match indices.value_of("execution_scope") {
                Some("NONE" | "INVOCATION" | "0" | "1") => {
                    Vec::from_iter(for_memory(memory, modes))
                }
                Some("SUBGROUP") if memory == "SUBGROUP" => vec!["subgroupBarrier"],
                Some("SUBGROUP") => {
                    for_memory(memory, modes).into_iter().chain(["subgroupBarrier"]).collect()
                }
                // It orders shared memory by itself.
                Some("WORKGROUP") | None if modes == "shared" => vec!["barrier"],
                Some("WORKGROUP") | None => {
                    for_memory(memory, modes).into_iter().chain(["barrier"]).collect()
                }
                Some(scope) => {
                    return Some(Err(Refusal::of_variant(inst, format_args!("across `{scope}`"))));
                }
            }
        }
        _ => return None,
    };
    let needs_workgroup =
        |call: &&str| matches!(*call, "barrier" | "groupMemoryBarrier" | "memoryBarrierShared");
    if stage != Stage::Compute && calls.iter().any(needs_workgroup) {
        return Some(Err(Refusal::of_variant(inst, format_args!("in a {} shader", stage.name()))));
    }
    Some(Ok(calls))
}

fn for_memory(scope: &str, modes: &str) -> Option<&'static str> {
    Some(match (scope, modes) {
        ("" | "NONE" | "INVOCATION", _) | (_, "" | "none") => return None,
        ("SUBGROUP", _) => "subgroupMemoryBarrier",
        (_, "shared") => "memoryBarrierShared",
        ("WORKGROUP", _) => "groupMemoryBarrier",
        (_, "image") => "memoryBarrierImage",
        (_, "ssbo" | "ssbo|global") => "memoryBarrierBuffer",
        _ => "memoryBarrier",
    })
}
