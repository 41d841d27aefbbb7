//! Finds, among a few chosen blocks, the nearest that dominates a given block.
//!
//! Climbing the dominator tree would do, but the tree can be as deep as the function is long. In
//! preorder, though, each subtree is a range of numbers, and the ranges nest. So the chosen blocks
//! cut the numbers into *runs* with one answer each, and a binary search finds the run.
//!
//! ```text
//! preorder number    0  1  2  3  4  5  6
//! a dominates           [-----------]
//! b dominates                 [--]
//! runs               -  a     b     a  -
//! ```

use super::dominators::Dominators;
use crate::ir::Block;

pub struct NearestDominator<'a> {
    dominators: &'a Dominators,
    /// By rising start. Each lasts until the next starts, and so may be empty.
    runs: Vec<Run>,
}

struct Run {
    start: u32,
    nearest: Option<Block>,
}

/// All that a chosen block dominates.
struct Subtree {
    root: Block,
    start: u32,
    end: u32,
}

impl<'a> NearestDominator<'a> {
    pub fn new(dominators: &'a Dominators) -> Self {
        Self { dominators, runs: vec![Run { start: 0, nearest: None }] }
    }

    /// Forgets the blocks that were chosen before. These must be reachable.
    pub fn choose_among(&mut self, blocks: &[Block]) {
        let mut subtrees: Vec<_> = blocks.iter().map(|&root| self.subtree(root)).collect();
        subtrees.sort_by_key(|subtree| subtree.start);

        self.runs.clear();
        self.runs.push(Run { start: 0, nearest: None });
        // The subtrees that hold the number which the sweep has reached, the innermost last.
        let mut open = Vec::new();
        for subtree in subtrees {
            self.close_up_to(subtree.start, &mut open);
            self.runs.push(Run { start: subtree.start, nearest: Some(subtree.root) });
            open.push(subtree);
        }
        self.close_up_to(u32::MAX, &mut open);
    }

    /// A chosen block is its own nearest. An unreachable block has none.
    pub fn of(&self, block: Block) -> Option<Block> {
        let number = self.dominators.preorder_number(block);
        let started = self.runs.partition_point(|run| run.start <= number);
        self.runs[started - 1].nearest
    }

    fn subtree(&self, root: Block) -> Subtree {
        let (start, end) = self.dominators.preorder_range(root);
        Subtree { root, start, end }
    }

    /// Where a subtree ends, the one around it is the nearest again.
    fn close_up_to(&mut self, number: u32, open: &mut Vec<Subtree>) {
        while let Some(closed) = open.pop_if(|subtree| subtree.end <= number) {
            let around = open.last().map(|subtree| subtree.root);
            self.runs.push(Run { start: closed.end, nearest: around });
        }
    }
}
