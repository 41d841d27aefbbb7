//! Counts and loop facts, as JSON.

use phiscope_core::analysis::{Cfg, loop_facts};
use phiscope_core::ir::{Function, Module};
use phiscope_core::recorder::Recorder;
use serde::Serialize;

#[derive(Serialize)]
struct ModuleStats<'a> {
    functions: Vec<FunctionStats<'a>>,
}

#[derive(Serialize)]
struct FunctionStats<'a> {
    name: &'a str,
    structured: bool,
    blocks: usize,
    instructions: usize,
    phis: usize,
    loops: Vec<LoopStats>,
}

#[derive(Serialize)]
struct LoopStats {
    header: String,
    complex: bool,
    terminators: usize,
    max_trip_count: Option<u64>,
    exact: bool,
}

pub fn stats(module: &Module) -> String {
    let functions = module.functions.iter().map(function_stats).collect();
    serde_json::to_string_pretty(&ModuleStats { functions }).expect("stats are plain data")
}

pub fn phi_count(func: &Function) -> usize {
    func.layout.iter().map(|&block| func.phis(block).len()).sum()
}

fn function_stats(func: &Function) -> FunctionStats<'_> {
    let cfg = Cfg::new(func);
    let facts = loop_facts(func, &cfg, &mut Recorder::off());
    let loops = facts.iter().map(|(id, facts)| LoopStats {
        header: format!("b{}", cfg.structure.loops[id].header()),
        complex: facts.complexity.is_some(),
        terminators: facts.terminators.len(),
        max_trip_count: facts.max_trip_count(),
        exact: facts.is_exact(),
    });
    // Mesa counts a jump or a goto as an instruction.
    let jumps = func
        .layout
        .iter()
        .filter(|&&block| func[block].jump.is_some() || !func.is_structured())
        .count();
    FunctionStats {
        name: &func.name,
        structured: func.is_structured(),
        blocks: func.layout.len(),
        instructions: func.instruction_count() + jumps,
        phis: phi_count(func),
        loops: loops.collect(),
    }
}
