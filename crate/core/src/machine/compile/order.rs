//! The order in which blocks are laid out, which is also the order in which waiting lanes go on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::analysis::Cfg;
use crate::ir::{Block, Function};

/// The reachable blocks, each after its predecessors but for back edges, and otherwise as in the
/// text. That is all that a goto body says of where lanes meet again, and compilers keep to it.
pub(super) fn block_order(func: &Function, cfg: &Cfg) -> Vec<Block> {
    let forward = cfg.forward_order(func);
    if func.is_structured() {
        return forward;
    }
    let mut ranks = func.blocks.side_table(usize::MAX);
    for (rank, &block) in forward.iter().enumerate() {
        ranks[block] = rank;
    }
    let mut unplaced_preds = func.blocks.side_table(0);
    for &block in &forward {
        unplaced_preds[block] =
            cfg.preds(block).iter().filter(|&&pred| ranks[pred] < ranks[block]).count();
    }

    let mut order = Vec::new();
    let mut ready = BinaryHeap::from([Reverse(0)]);
    while let Some(Reverse(position)) = ready.pop() {
        let block = func.layout[position];
        order.push(block);
        for &successor in cfg.succs(block) {
            if successor == Function::END || ranks[successor] <= ranks[block] {
                continue;
            }
            unplaced_preds[successor] -= 1;
            if unplaced_preds[successor] == 0 {
                ready.push(Reverse(cfg.position(successor)));
            }
        }
    }
    order
}
