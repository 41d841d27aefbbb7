//! The edits by which two programs are cut down together. Each sweeps away what it leaves dead.
//!
//! None folds arithmetic, which would hide a faulty instruction in a constant.

use std::sync::Arc;

use super::block_cuts::BlockCut;
use super::value_cuts::ValueCut;
use crate::analysis::Cfg;
use crate::edit::cleanup_cfg;
use crate::ir::{Block, DerefStep, Effect, Function, Inst, InstId, Jump, Module, Op, Value, Var};
use crate::passes::{copy_prop, dce, dead_cf, remove_phis, vars_to_ssa};
use crate::pipeline::Pipeline;

/// The stores, calls and other side effects whose result, if any, nothing reads.
pub fn droppable_effects(module: &Module) -> Vec<InstId> {
    let mut effects = Vec::new();
    for (function, func) in module.functions.iter().enumerate() {
        let mut is_read = func.insts.side_table(false);
        for (_, value) in func.placed() {
            for operand in &func[value].operands {
                is_read[operand.value] = true;
            }
        }
        for condition in func.layout.iter().filter_map(|&block| func[block].seam.condition()) {
            is_read[condition] = true;
        }
        for (_, value) in func.placed() {
            if func[value].effect() == Effect::Writes && !is_read[value] {
                effects.push(InstId { function, value });
            }
        }
    }
    effects
}

pub fn drop_effects(module: &mut Module, effects: &[InstId]) {
    for (index, func) in module.functions.iter_mut().enumerate() {
        let own = effects.iter().filter(|effect| effect.function == index);
        let values: Vec<_> = own.map(|effect| effect.value).collect();
        ValueCut::Effect.apply(func, &values);
    }
    sweep(module);
}

/// Each instruction becomes the constant with these components.
pub fn make_constant(module: &mut Module, constants: &[(InstId, &[u64])]) {
    for &(InstId { function, value }, components) in constants {
        let inst = &mut module.functions[function][value];
        inst.turn_into(Inst::constant(inst.size, components.iter().copied()));
    }
    for func in &mut module.functions {
        for block in func.layout.clone() {
            func.bring_phis_to_front(block);
        }
    }
    sweep(module);
}

/// Turns variables into values, and removes copies.
pub fn simplify(module: &mut Module) {
    Pipeline::of(&[&vars_to_ssa::PASS, &copy_prop::PASS]).run(module);
    sweep(module);
}

/// Removes the loops that have no side effect, and compute nothing that is read after them.
pub fn drop_idle_loops(module: &mut Module) {
    for func in &mut module.functions {
        while let Some(preheader) = idle_loop(func) {
            BlockCut::Loop.apply(func, &[preheader]);
            cleanup_cfg(func);
        }
    }
    sweep(module);
}

/// Removes the functions that nothing calls. Those that stay get other indices.
pub fn drop_unused_functions(module: &mut Module) {
    let mut called = vec![module.functions[module.entry()].name.clone()];
    let mut visited = 0;
    while let Some(name) = called.get(visited) {
        visited += 1;
        let Some(index) = module.function_named(name) else { continue };
        let func = &module.functions[index];
        for (_, value) in func.placed() {
            if let Op::Call(callee) = &func[value].op
                && !called.iter().any(|name| **name == **callee)
            {
                called.push(callee.to_string());
            }
        }
    }
    module.functions.retain(|func| called.contains(&func.name));
    module.declarations.retain(|declaration| called.contains(&declaration.name));
}

/// Removes the global variables that no deref names.
pub fn drop_unused_globals(module: &mut Module) {
    let mut used = Vec::new();
    for func in &module.functions {
        used.extend(func.placed().filter_map(|(_, value)| global_named_by(&func[value])));
    }
    used.sort_unstable();
    used.dedup();
    module.globals = used.iter().map(|&index| module.globals[index as usize].clone()).collect();
    for inst in module.functions.iter_mut().flat_map(|func| func.insts.values_mut()) {
        let Some(old_index) = global_named_by(inst) else { continue };
        if let Ok(new_index) = used.binary_search(&old_index)
            && let Op::Deref(deref) = &mut inst.op
        {
            Arc::make_mut(deref).step = DerefStep::Var(Var::Global(new_index as u32));
        }
    }
}

fn global_named_by(inst: &Inst) -> Option<u32> {
    match inst.as_deref()?.step {
        DerefStep::Var(Var::Global(index)) => Some(index),
        _ => None,
    }
}

fn sweep(module: &mut Module) {
    Pipeline::of(&[&dce::PASS, &dead_cf::PASS, &remove_phis::PASS]).repeated().run(module);
}

/// The block before such a loop.
fn idle_loop(func: &Function) -> Option<Block> {
    let cfg = Cfg::new(func);
    BlockCut::Loop.sites(func).find(|&preheader| {
        let id = cfg.structure.loop_at(cfg.position(preheader));
        is_idle(func, &func.layout[cfg.structure.loops[id].positions()])
    })
}

fn is_idle(func: &Function, body: &[Block]) -> bool {
    let mut is_inside = func.insts.side_table(false);
    for &block in body {
        if func[block].jump.is_some_and(|jump| !matches!(jump, Jump::Break | Jump::Continue)) {
            return false;
        }
        for &value in &func[block].insts {
            if func[value].effect() == Effect::Writes {
                return false;
            }
            is_inside[value] = true;
        }
    }
    for &block in func.layout.iter().filter(|block| !body.contains(block)) {
        let mut operands = func[block].insts.iter().flat_map(|&value| &func[value].operands);
        // A phi after the loop depends on the way out, whatever its sources are.
        let is_exit_phi =
            |phi: &Value| func[*phi].operands.iter().any(|from| body.contains(&from.pred));
        if operands.any(|operand| is_inside[operand.value])
            || func.phis(block).iter().any(is_exit_phi)
            || func[block].seam.condition().is_some_and(|condition| is_inside[condition])
        {
            return false;
        }
    }
    true
}
