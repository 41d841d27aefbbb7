//! Has naga write SPIR-V, and mends in it what no option of naga's settles.

use naga::back::spv::{DebugInfo, Options, WriterFlags, ZeroInitializeWorkgroupMemoryMode};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use phiscope_core::error::Diagnostic;
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{Op, StorageClass};

use crate::errors;
use crate::markers::Markers;

const HEADER_WORDS: usize = 5;

struct Instruction {
    op: Op,
    operands: Vec<u32>,
}

pub fn write(
    module: &naga::Module,
    info: &ModuleInfo,
    markers: &Markers,
) -> Result<Vec<u8>, Diagnostic> {
    let source = markers.made_up_source();
    let words = naga::back::spv::write_vec(module, info, &options(&source), None)
        .map_err(|error| errors::of_cause(&error))?;
    let (header, rest) = words.split_at(HEADER_WORDS);
    let mut instructions = split(rest);
    instructions.retain(|instruction| !matches!(instruction.op, Op::Source | Op::SourceContinued));
    number_lines_by_markers(&mut instructions);
    declare_locals_in_order(&mut instructions);
    let mut names = names_of_lets(&instructions, markers);
    names.extend(names_of_outputs(&instructions));
    // They go first, so that naga's own names overrule them.
    instructions.splice(0..0, names);

    let mut words = header.to_vec();
    for Instruction { op, operands } in instructions {
        words.push((operands.len() as u32 + 1) << 16 | op as u32);
        words.extend(operands);
    }
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// Without the code that guards a driver. WGSL leaves open what an index out of bounds gives.
fn options(source: &str) -> Options<'_> {
    let unchecked = BoundsCheckPolicy::Unchecked;
    Options {
        lang_version: (1, 6),
        flags: WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS,
        debug_info: Some(DebugInfo {
            source_code: source,
            file_name: "source",
            language: naga::back::spv::SourceLanguage::WGSL,
        }),
        bounds_check_policies: BoundsCheckPolicies {
            index: unchecked,
            buffer: unchecked,
            image_load: unchecked,
            binding_array: unchecked,
        },
        zero_initialize_workgroup_memory: ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ray_query_initialization_tracking: false,
        emit_int_div_checks: false,
        ..Options::default()
    }
}

fn split(mut words: &[u32]) -> Vec<Instruction> {
    let mut instructions = Vec::new();
    while let Some(first) = words.first() {
        let (own, rest) = words.split_at((first >> 16) as usize);
        let op = Op::from_u32(first & 0xffff).expect("naga knows the same opcodes");
        instructions.push(Instruction { op, operands: own[1..].to_vec() });
        words = rest;
    }
    instructions
}

/// The operands of an `OpLine` are a file, a line and a column.
fn number_lines_by_markers(instructions: &mut [Instruction]) {
    for line in instructions.iter_mut().filter(|instruction| instruction.op == Op::Line) {
        line.operands[1] = line.operands[2];
    }
}

/// naga shuffles them, and starts each as zero. But `statements` has stored their first values.
fn declare_locals_in_order(instructions: &mut [Instruction]) {
    let is_local = |instruction: &Instruction| instruction.is_variable(StorageClass::Function);
    for run in instructions.chunk_by_mut(|first, second| is_local(first) && is_local(second)) {
        if !is_local(&run[0]) {
            continue;
        }
        run.sort_by_key(Instruction::result);
        for local in run {
            local.operands.truncate(3);
        }
    }
}

/// A statement's value is the last one under its marker.
fn names_of_lets(instructions: &[Instruction], markers: &Markers) -> Vec<Instruction> {
    let mut names = Vec::new();
    for statement in
        instructions.chunk_by(|_, next| !matches!(next.op, Op::Line | Op::Label | Op::FunctionEnd))
    {
        if statement[0].op == Op::Line
            && let Some(name) = markers.name(statement[0].operands[1])
            && let Some(value) = statement.iter().rev().find_map(Instruction::result)
        {
            names.push(Instruction::naming(value, name));
        }
    }
    names
}

/// For what an entry point returns, unless that is a struct with names of its own.
fn names_of_outputs(instructions: &[Instruction]) -> Vec<Instruction> {
    let outputs = instructions.iter().filter(|found| found.is_variable(StorageClass::Output));
    outputs.filter_map(Instruction::result).map(|id| Instruction::naming(id, "result")).collect()
}

impl Instruction {
    fn naming(id: u32, name: &str) -> Self {
        let mut bytes = name.as_bytes().to_vec();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let mut operands = vec![id];
        operands.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        Self { op: Op::Name, operands }
    }

    fn is_variable(&self, class: StorageClass) -> bool {
        self.op == Op::Variable && self.operands[2] == class as u32
    }

    /// The id of its value, if it gives one.
    fn result(&self) -> Option<u32> {
        let first = INSTRUCTION_TABLE.get(self.op).operands.first()?;
        (first.kind == OperandKind::IdResultType).then(|| self.operands[1])
    }
}
