//! Which values are the same in every iteration of a loop.
//!
//! ```text
//! loop {
//!   %i = phi ...            varies: it is a header's phi
//!   %a = imul %n, 4         invariant: it is pure, and %n is defined outside
//!   %b = iadd %a, %i        varies: one of its inputs does
//! }
//! ```
//!
//! A pure instruction varies where one of its *inputs* does. These are its operands, and for a phi
//! after an `if` the condition as well. Any other phi, and all that touches memory, just varies.
//!
//! A value that varies in a loop varies in all loops around it, so it is enough to know for each
//! value the innermost loop in which it does. Inputs come before their users, so one sweep finds
//! it.
//!
//! Needs SSA, in either form. Source: `instr_is_invariant` in Mesa's `nir_to_lcssa.c`.

use super::cfg::Cfg;
use super::loops::Loops;
use crate::ir::{Block, Effect, Function, Loop, Table, Value};

#[derive(Debug)]
pub struct Invariance {
    /// Among the loops around one block a deeper one has a greater id, and `None` is least of all.
    varies_in: Table<Value, Option<Loop>>,
}

impl Invariance {
    /// Judges every value. `varies_anyway(value, user)` lets the caller count an operand as varying
    /// in some loop, as seen from its user's block.
    pub fn new(
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        varies_anyway: impl Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let mut varies_in = func.insts.side_table(None);
        let order =
            if func.is_structured() { func.layout.clone() } else { cfg.forward_order(func) };
        for block in order {
            let Some(innermost) = loops.innermost(block) else { continue };
            for &value in &func[block].insts {
                let Some(inputs) = inputs(func, cfg, value, block) else {
                    varies_in[value] = Some(innermost);
                    continue;
                };
                for input in inputs {
                    let of_input = varies_anyway(input, block).max(varies_in[input]);
                    let seen_here = loops.outwards(of_input).find(|&id| loops.contains(id, block));
                    varies_in[value] = varies_in[value].max(seen_here);
                }
            }
        }
        Self { varies_in }
    }

    /// For a loop around the value's definition.
    pub fn is_invariant(&self, value: Value, id: Loop) -> bool {
        self.varies_in[value] < Some(id)
    }
}

/// All that decides what an instruction gives. `None` if that can change even when no input does.
fn inputs(
    func: &Function,
    cfg: &Cfg,
    value: Value,
    block: Block,
) -> Option<impl Iterator<Item = Value>> {
    let inst = &func[value];
    if inst.effect() != Effect::Pure {
        return None;
    }
    let condition = if inst.is_phi() { Some(cfg.condition_merged_at(func, block)?) } else { None };
    Some(inst.operands.iter().map(|operand| operand.value).chain(condition))
}
