//! Which values are the same in every iteration of a loop.
//!
//! A value that varies in a loop varies in all loops around it, so one sweep finds for each value
//! the innermost loop in which it does.

use super::{Cfg, Loops};
use crate::ir::{Block, Effect, Function, Loop, Seam, Table, Value};

#[derive(Debug)]
pub struct Invariance {
    varies_in: Table<Value, Option<Loop>>,
}

impl Invariance {
    /// `varies_anyway(value, user)` lets the caller count an operand as varying in its user's block.
    pub fn new(
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        varies_anyway: impl Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let mut varies_in = func.insts.side_table(None);
        for block in cfg.forward_order(func) {
            let Some(innermost) = loops.innermost(block) else { continue };
            for &value in &func[block].insts {
                let inst = &func[value];
                let seen_from_here = |operand: Value| {
                    let source = varies_anyway(operand, block).max(varies_in[operand]);
                    loops.outwards(source).find(|&id| loops.contains(id, block))
                };
                // Among the loops around one block, a later one is a deeper one.
                let operands = || inst.operands.iter().map(|o| seen_from_here(o.value)).max();
                varies_in[value] = match (inst.is_phi(), inst.effect()) {
                    (true, _) => match merged_condition(func, cfg, block) {
                        Some(condition) => operands().flatten().max(seen_from_here(condition)),
                        None => Some(innermost),
                    },
                    (false, Effect::Pure) => operands().flatten(),
                    (false, _) => Some(innermost),
                };
            }
        }
        Self { varies_in }
    }

    /// The innermost loop around the value's definition in which it varies.
    pub fn varies_in(&self, value: Value) -> Option<Loop> {
        self.varies_in[value]
    }

    /// For a loop around the value's definition.
    pub fn is_invariant(&self, value: Value, id: Loop) -> bool {
        self.varies_in[value] < Some(id)
    }
}

/// The condition of the `if` that ends right before this block.
fn merged_condition(func: &Function, cfg: &Cfg, block: Block) -> Option<Value> {
    let previous = cfg.position(block).checked_sub(1)?;
    let span =
        (func[func.layout[previous]].seam == Seam::EndIf).then(|| cfg.structure.if_at(previous));
    func[func.layout[span?.before]].seam.condition()
}
