//! How much a module holds, for comparing it with another.

use std::collections::BTreeMap;

use phiscope_core::ir::{Inst, Module, Op};

use super::stats::module_stats;

/// Over all functions, and counted as `phiscope stats` does.
#[derive(Default)]
pub struct Sizes {
    pub instructions: usize,
    pub blocks: usize,
    pub loops: usize,
    pub phis: usize,
    /// By Mesa's name for the operation. Phis are left out.
    pub operations: BTreeMap<String, usize>,
}

impl Sizes {
    pub fn of(module: &Module) -> Self {
        let mut sizes = Self::default();
        for stats in module_stats(module).functions {
            sizes.instructions += stats.instructions;
            sizes.blocks += stats.blocks;
            sizes.loops += stats.loops.len();
            sizes.phis += stats.phis;
        }
        for func in &module.functions {
            for (_, value) in func.placed().filter(|&(_, value)| !func[value].is_phi()) {
                *sizes.operations.entry(operation_name(&func[value]).into()).or_default() += 1;
            }
        }
        sizes
    }
}

pub fn operation_name(inst: &Inst) -> &str {
    match &inst.op {
        Op::Const(_) => "load_const",
        Op::Undef => "undefined",
        Op::Phi => "phi",
        Op::Alu(opcode, _) => opcode.name(),
        Op::UnknownAlu(name) => name,
        Op::Deref(_) => "deref",
        Op::Load { .. } => "load_deref",
        Op::Store { .. } => "store_deref",
        Op::Intrinsic(intrinsic) => intrinsic.name(),
        Op::Tex(tex) => tex.name(),
        Op::Call(_) => "call",
    }
}
