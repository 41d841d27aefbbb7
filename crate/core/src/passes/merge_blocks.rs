//! Tidies a goto body: joins two blocks where the first always goes to the second and nothing else
//! does, lets jumps skip empty blocks, and drops branches whose ways all lead to one block.
//!
//! ```text
//! A: x = 1                       A: x = 1
//!    goto B if %c else C    =>      use x
//! B: goto C
//! C: use x
//! ```
//!
//! Each of these can bring about another, so the sweeps go on until one finds nothing. Unreachable
//! blocks go first. A node of a bare graph stands for code that is not shown, so it is not empty.
//!
//! Needs valid SSA. A structured body has no two blocks that could be one, and stays as it is.
//!
//! Source: *Clean*, in Cooper and Torczon, *Engineering a Compiler*, chapter 10, but for its hoisting
//! of branches.

use std::collections::BTreeSet;

use crate::analysis::Cfg;
use crate::edit::{cleanup_cfg, join_blocks, only_target, remove_unreachable_blocks};
use crate::ir::{Block, Function, Operand, Seam, Span, Table};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "merge_blocks",
    aliases: &[],
    kind: Kind::Rewrite,
    summary: "Joins blocks that always run one after the other, and skips empty ones",
    needs: &[Need::ValidSsa],
    options: &[],
    run: merge_blocks,
};

pub fn merge_blocks(func: &mut Function, context: &mut Context) -> bool {
    if func.is_structured() {
        return false;
    }
    let is_bare_graph = func.is_bare_graph();
    let mut changed = remove_unreachable_blocks(func, context.recorder);
    if changed {
        cleanup_cfg(func);
    }
    loop {
        let mut progress = skip_empty_blocks(func, is_bare_graph, context.recorder);
        progress |= fold_branches(func, context.recorder);
        progress |= join_blocks(func, |first, second| {
            context.recorder.note(|| MergeEvent::Joined { first, second });
        });
        if !progress {
            return changed;
        }
        changed = true;
    }
}

#[derive(Clone, Debug)]
pub enum MergeEvent {
    /// What went to `block` now goes to `target`.
    Skipped {
        block: Block,
        target: Block,
    },
    Folded {
        block: Block,
        target: Block,
    },
    /// `second` becomes the end of `first`.
    Joined {
        first: Block,
        second: Block,
    },
}

impl Event for MergeEvent {}

fn skip_empty_blocks(func: &mut Function, is_bare_graph: bool, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let mut preds: Table<Block, BTreeSet<Block>> =
        func.blocks.keys().map(|block| cfg.preds(block).iter().copied().collect()).collect();
    let mut skipped = BTreeSet::new();
    // From the bottom up, so that each edge is redirected once. The entry has to stay.
    for &block in cfg.forward_order(func)[1..].iter().rev() {
        let is_node = is_bare_graph && func[block].span != Span::None;
        let Some(target) = only_target(func, block) else { continue };
        // A header with a hint stays, and takes in the block after it if it can.
        if is_node
            || func[block].header_hint.is_some()
            || !func[block].insts.is_empty()
            || is_needed_by_phis(func, block, target, &preds)
        {
            continue;
        }
        recorder.note(|| MergeEvent::Skipped { block, target });
        preds[target].remove(&block);
        let mut new_preds = Vec::new();
        for pred in std::mem::take(&mut preds[block]) {
            func.map_goto_targets(pred, |old| if old == block { target } else { old });
            if preds[target].insert(pred) {
                new_preds.push(pred);
            }
        }
        hand_on_phi_sources(func, target, block, &new_preds);
        skipped.insert(block);
    }
    func.layout.retain(|block| !skipped.contains(block));
    !skipped.is_empty()
}

/// Without the block, a phi of its target would get two values along one edge.
fn is_needed_by_phis(
    func: &Function,
    block: Block,
    target: Block,
    preds: &Table<Block, BTreeSet<Block>>,
) -> bool {
    preds[block].iter().filter(|pred| preds[target].contains(pred)).any(|&pred| {
        let mut phis = func.phis(target).iter();
        phis.any(|&phi| func[phi].source_from(pred) != func[phi].source_from(block))
    })
}

/// What the phis of `target` got from `skipped`, they now get from each of `new_preds`.
fn hand_on_phi_sources(func: &mut Function, target: Block, skipped: Block, new_preds: &[Block]) {
    for phi in func.phis(target).to_vec() {
        let Some(value) = func[phi].source_from(skipped) else { continue };
        func[phi].operands.retain(|source| source.pred != skipped);
        func[phi].operands.extend(new_preds.iter().map(|&pred| Operand::phi_source(pred, value)));
    }
}

fn fold_branches(func: &mut Function, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let mut changed = false;
    for block in func.layout.clone() {
        if let (Some(_), &[target]) = (func[block].seam.condition(), cfg.succs(block)) {
            recorder.note(|| MergeEvent::Folded { block, target });
            func[block].seam = Seam::Goto(target);
            changed = true;
        }
    }
    changed
}
