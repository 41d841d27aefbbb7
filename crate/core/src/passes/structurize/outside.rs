//! Tells a loop's inside from its outside.
//!
//! ```text
//! H: goto B if %c else X       B can get back to H, so it is inside.
//! B: goto H if %d else Y       H dominates X and Y too, but they cannot, so they are outside.
//! ```
//!
//! An outside block is planted after the loop. Y is a child of B, so placing B must leave it alone,
//! however many loops lie between. The *outside set* holds such blocks.

use rustc_hash::FxHashSet;

use super::budget::OverBudget;
use super::events::GotoEvent;
use super::paths::Routes;
use super::state::Structurizer;
use crate::analysis::NearestDominator;
use crate::ir::{Block, Function};

pub struct LoopBoundary {
    /// The dominator children of inside blocks that are to be planted right after this loop.
    pub outside: Vec<Block>,
    /// The targets of the gotos that leave the loop.
    pub exits: Vec<Block>,
}

/// Walking is cheap next to emitting, and a deep nest walks its inner blocks many times.
const BLOCKS_WALKED_PER_STEP: usize = 8;

impl Structurizer<'_> {
    /// An irreducible loop has several heads, none of which dominates another.
    pub fn inside_outside(
        &mut self,
        heads: &[Block],
        routes: Routes,
    ) -> Result<LoopBoundary, OverBudget> {
        let inside = self.find_inside(heads);
        self.budget.spend(inside.blocks.len() / BLOCKS_WALKED_PER_STEP)?;
        let boundary = self.find_boundary(&inside, routes);
        if let Some(set) = &mut self.outside_set {
            for &block in &boundary.outside {
                set.contains[block] = true;
                set.listed.push(block);
            }
        }
        self.recorder.note(|| {
            let mut inside = inside.blocks;
            inside.sort_by_key(|&block| self.cfg.position(block));
            GotoEvent::Loop { heads: heads.to_vec(), inside, outside: boundary.outside.clone() }
        });
        Ok(boundary)
    }

    /// Whether the block belongs after a loop around the point that has these routes.
    pub fn is_outside(&self, block: Block, routes: Routes) -> bool {
        match &self.outside_set {
            Some(set) => set.contains[block],
            // The fault. This sees only the blocks that a `break` from here leads to directly.
            None => self.paths.leads_to(routes.on_break, block),
        }
    }

    /// The natural loop: a walk backwards from the heads, through the blocks that they dominate.
    ///
    /// A subgroup operation on the way to a `break` stays inside too, if the text has it there. After
    /// the loop, lanes that left in different iterations would run it together.
    fn find_inside(&self, heads: &[Block]) -> Inside {
        let mut dominating_head = NearestDominator::new(&self.dominators);
        dominating_head.choose_among(heads);
        let mut inside = Inside::default();
        for &head in heads {
            inside.add(head);
        }
        let mut visited = 0;
        let mut last_position = 0;
        let mut convergent = self.convergent_blocks.iter().peekable();
        while let Some(&block) = inside.blocks.get(visited) {
            for &pred in self.cfg.preds(block) {
                if dominating_head.of(pred).is_some() {
                    inside.add(pred);
                }
            }
            last_position = last_position.max(self.cfg.position(block));
            while let Some(&early) =
                convergent.next_if(|&&early| self.cfg.position(early) < last_position)
            {
                if dominating_head.of(early).is_some() {
                    inside.add(early);
                }
            }
            visited += 1;
        }
        inside
    }

    fn find_boundary(&self, inside: &Inside, routes: Routes) -> LoopBoundary {
        let mut boundary = LoopBoundary { outside: Vec::new(), exits: Vec::new() };
        for &block in &inside.blocks {
            for &succ in self.cfg.succs(block) {
                if !inside.contains(succ) && succ != Function::END {
                    boundary.exits.push(succ);
                }
            }
            for &child in &self.children[block] {
                // What is outside an enclosing loop already has its place, after that loop.
                if !inside.contains(child) && !self.is_outside(child, routes) {
                    boundary.outside.push(child);
                }
            }
        }
        boundary
    }
}

#[derive(Default)]
struct Inside {
    /// In the order in which they were found.
    blocks: Vec<Block>,
    set: FxHashSet<Block>,
}

impl Inside {
    fn add(&mut self, block: Block) {
        let is_new = self.set.insert(block);
        if is_new {
            self.blocks.push(block);
        }
    }

    fn contains(&self, block: Block) -> bool {
        self.set.contains(&block)
    }
}
