//! What must be known of the whole module before its first instruction is translated.

use std::collections::BTreeMap;

use phiscope_front_shader::bindings::{Binding, number_bindings};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::annotations::{Annotations, Subject};
use crate::binary::Instruction;

pub struct Survey {
    /// The `SpecId`s of the specialization constants that cannot be inputs, and what each decides.
    pub frozen: FxHashMap<u32, &'static str>,
    pub binding_numbers: BTreeMap<Binding, u64>,
    /// Then a generic pointer can be a pointer into a buffer throughout.
    pub generic_means_buffer: bool,
}

type Definitions<'m> = FxHashMap<Id, &'m Instruction<'m>>;

impl Survey {
    pub fn of<'m>(instructions: &'m [Instruction<'m>], annotations: &Annotations) -> Self {
        let definitions: Definitions =
            instructions.iter().map(|instruction| (instruction.result, instruction)).collect();
        Self {
            frozen: frozen_constants(instructions, &definitions, annotations),
            binding_numbers: number_bindings(&bindings(instructions, &definitions, annotations)),
            generic_means_buffer: only_buffers_become_generic(instructions, &definitions),
        }
    }
}

fn frozen_constants(
    instructions: &[Instruction],
    definitions: &Definitions,
    annotations: &Annotations,
) -> FxHashMap<u32, &'static str> {
    let mut frozen = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for instruction in instructions {
        let Some((ids, what)) = needed_before_a_run(instruction, annotations) else { continue };
        let mut worklist = ids.to_vec();
        while let Some(id) = worklist.pop() {
            if !seen.insert(id) {
                continue;
            }
            if let Some(spec_id) = annotations.decoration(Subject::Id(id), Decoration::SpecId) {
                frozen.entry(spec_id).or_insert(what);
            }
            if let Some(definition) = definitions.get(&id) {
                worklist.extend(definition.constituents());
            }
        }
    }
    frozen
}

/// The constants that become a part of a type, of the header or of an intrinsic's indices.
fn needed_before_a_run<'i>(
    instruction: &'i Instruction,
    annotations: &Annotations,
) -> Option<(&'i [Id], &'static str)> {
    const SETTING: &str = "a setting of an instruction";
    let operands = instruction.operands;
    let built_in = annotations.decoration(Subject::Id(instruction.result), Decoration::BuiltIn);
    Some(match instruction.op() {
        Op::TypeArray => (&operands[1..], "an array's length"),
        Op::ExecutionModeId if operands[1] == ExecutionMode::LocalSizeId as u32 => {
            (&operands[2..], "the workgroup size")
        }
        _ if built_in == Some(BuiltIn::WorkgroupSize as u32) => {
            (instruction.constituents(), "the workgroup size")
        }
        Op::ControlBarrier | Op::MemoryBarrier | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            (operands, SETTING)
        }
        Op::ImageGather | Op::ImageSparseGather | Op::GroupNonUniformQuadSwap => {
            (&operands[2..3], SETTING)
        }
        // A fourth operand is the size of a cluster.
        _ if instruction.name().starts_with("GroupNonUniform") => (operands.get(3..)?, SETTING),
        _ => return None,
    })
}

/// Each with whether it is an array of buffers or textures.
fn bindings(
    instructions: &[Instruction],
    definitions: &Definitions,
    annotations: &Annotations,
) -> BTreeMap<Binding, bool> {
    let mut bindings = BTreeMap::new();
    for variable in instructions.iter().filter(|instruction| instruction.op() == Op::Variable) {
        let Some(binding) = annotations.binding(variable.result) else { continue };
        let pointee = definitions.get(&variable.ty).and_then(|pointer| pointer.operands.get(1));
        let pointee = pointee.and_then(|pointee| definitions.get(pointee));
        let is_array =
            pointee.is_some_and(|ty| matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray));
        *bindings.entry(binding).or_default() |= is_array;
    }
    bindings
}

fn only_buffers_become_generic(instructions: &[Instruction], definitions: &Definitions) -> bool {
    let storage_class = |pointer: Id| {
        let ty = definitions.get(&definitions.get(&pointer)?.ty)?;
        StorageClass::from_u32(*ty.operands.first()?)
    };
    for instruction in instructions {
        let source = match (instruction.op(), instruction.operands) {
            (Op::PtrCastToGeneric, &[source, ..]) => source,
            (Op::SpecConstantOp, &[op, source]) if op == Op::PtrCastToGeneric as u32 => source,
            _ => continue,
        };
        if storage_class(source) != Some(StorageClass::CrossWorkgroup) {
            return false;
        }
    }
    true
}
