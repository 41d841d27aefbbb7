//! Which values are the same in every iteration of a loop.
//!
//! A value that varies in a loop varies in all loops around it, so it is enough to know for each
//! value the innermost loop in which it does. That is worked out on request, since a pass often
//! asks about a few values only, and most of those soon lead to a header's phi.

use super::{Cfg, Loops};
use crate::ir::{Block, Effect, Function, Loop, Seam, Table, Value};

#[derive(Debug)]
pub struct Invariance {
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
        let (all, def_blocks) = (func.placed().map(|(_, value)| value), func.def_blocks());
        let home = |value| def_blocks[value].unwrap_or(Function::END);
        Self::of(all, func, cfg, loops, home, varies_anyway)
    }

    /// Judges the wanted values, and no others than these depend on.
    pub fn of(
        wanted: impl Iterator<Item = Value>,
        func: &Function,
        cfg: &Cfg,
        loops: &Loops,
        home: impl Fn(Value) -> Block,
        varies_anyway: impl Fn(Value, Block) -> Option<Loop>,
    ) -> Self {
        let (mut varies_in, mut met) = (func.insts.side_table(None), func.insts.side_table(false));
        // Each value that is being judged, and how many of its sources have been counted.
        let mut path = Vec::new();
        for value in wanted {
            let mut next = (!met[value]).then_some((value, 0));
            while let Some((value, counted)) = next.take().or_else(|| path.pop()) {
                met[value] = true;
                let (inst, block) = (&func[value], home(value));
                let innermost = loops.innermost(block);
                let condition = inst.is_phi().then(|| merged_condition(func, cfg, block));
                if innermost.is_none() || condition == Some(None) || inst.effect() != Effect::Pure {
                    varies_in[value] = innermost;
                    continue;
                }
                let operands = inst.operands[counted..].iter().map(|operand| operand.value);
                for (source, index) in operands.chain(condition.flatten()).zip(counted..) {
                    if !met[source] {
                        path.push((value, index));
                        next = Some((source, 0));
                        break;
                    }
                    let varying = varies_anyway(source, block).max(varies_in[source]);
                    let seen_from_here =
                        loops.outwards(varying).find(|&id| loops.contains(id, block));
                    // Among the loops around one block, a later one is a deeper one.
                    varies_in[value] = varies_in[value].max(seen_from_here);
                    if seen_from_here == innermost {
                        break;
                    }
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

/// The condition of the `if` that ends right before this block.
fn merged_condition(func: &Function, cfg: &Cfg, block: Block) -> Option<Value> {
    let previous = cfg.position(block).checked_sub(1)?;
    let span =
        (func[func.layout[previous]].seam == Seam::EndIf).then(|| cfg.structure.if_at(previous));
    func[func.layout[span?.before]].seam.condition()
}
