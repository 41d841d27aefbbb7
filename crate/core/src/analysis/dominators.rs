//! The dominator tree, by the iteration of Cooper, Harvey and Kennedy ("A Simple, Fast Dominance
//! Algorithm"). Unreachable blocks and the end block are not in it.

use super::Cfg;
use crate::ir::{Block, Function, Table};
use crate::recorder::{Event, Recorder};

#[derive(Debug)]
pub struct Dominators {
    /// The reachable blocks, each after its dominators.
    pub order: Vec<Block>,
    /// The end block stands for none.
    parents: Table<Block, Block>,
    /// A block dominates those whose preorder number lies in its own `start..end`.
    spans: Table<Block, (u32, u32)>,
}

impl Dominators {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        Self::recorded(func, cfg, &mut Recorder::off())
    }

    pub fn recorded(func: &Function, cfg: &Cfg, recorder: &mut Recorder) -> Self {
        let order = cfg.forward_order(func);
        let mut ranks = func.blocks.side_table(UNKNOWN);
        order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank as u32);
        let mut parent_ranks = vec![UNKNOWN; order.len()];
        parent_ranks[0] = 0;
        for round in 1.. {
            recorder.note(|| DominatorEvent::Round { round });
            let mut changed = false;
            for (rank, &block) in order.iter().enumerate().skip(1) {
                let known = |pred: &Block| {
                    parent_ranks.get(ranks[*pred] as usize).is_some_and(|&rank| rank != UNKNOWN)
                };
                // Later predecessors lie deeper, so starting with them keeps each walk short.
                let preds = cfg.preds(block).iter().rev().copied().filter(known);
                let meet = |a, b| common_ancestor(&parent_ranks, a, b);
                let parent = preds.clone().map(|pred| ranks[pred]).reduce(meet).unwrap_or(0);
                let has_changed = parent != parent_ranks[rank];
                recorder.note(|| {
                    let (preds, dominator) = (preds.rev().collect(), order[parent as usize]);
                    DominatorEvent::Met { block, preds, dominator, has_changed }
                });
                parent_ranks[rank] = parent;
                changed |= has_changed;
            }
            // One round settles a structured body; a reader still wants to see the next confirm it.
            if !changed || (func.is_structured() && !recorder.is_on()) {
                recorder.note(|| DominatorEvent::Settled { rounds: round });
                break;
            }
        }
        Self::numbered(func, order, &parent_ranks)
    }

    fn numbered(func: &Function, order: Vec<Block>, parent_ranks: &[u32]) -> Self {
        let mut sizes = vec![1; order.len()];
        (1..order.len()).rev().for_each(|rank| sizes[parent_ranks[rank] as usize] += sizes[rank]);
        let mut parents = func.blocks.side_table(Function::END);
        let mut spans = func.blocks.side_table((UNKNOWN, 0));
        let mut next_child = vec![1; order.len()];
        spans[order[0]] = (0, sizes[0]);
        for (rank, &block) in order.iter().enumerate().skip(1) {
            let parent = parent_ranks[rank] as usize;
            let start = next_child[parent];
            (next_child[parent], next_child[rank]) = (start + sizes[rank], start + 1);
            (parents[block], spans[block]) = (order[parent], (start, start + sizes[rank]));
        }
        Self { order, parents, spans }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.spans[block].0 != UNKNOWN
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        Some(self.parents[block]).filter(|&parent| parent != Function::END)
    }

    /// The block itself, then its dominators up to the entry.
    pub fn ancestors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        std::iter::successors(Some(block), |&block| self.parent(block))
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, end) = self.spans[above];
        (start..end).contains(&self.spans[below].0)
    }

    /// The preorder numbers of the block's subtree: its own, and one past the last.
    pub fn span(&self, block: Block) -> (u32, u32) {
        self.spans[block]
    }
}

const UNKNOWN: u32 = u32::MAX;

fn common_ancestor(parent_ranks: &[u32], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        let later = if a > b { &mut a } else { &mut b };
        *later = parent_ranks[*later as usize];
    }
    a
}

#[derive(Clone, Debug)]
pub enum DominatorEvent {
    Round { round: u32 },
    Met { block: Block, preds: Vec<Block>, dominator: Block, has_changed: bool },
    Settled { rounds: u32 },
}

impl Event for DominatorEvent {}
