//! Phi placement. A variable's *sites* are the blocks that define it, and the iterated dominance
//! frontier of those: the candidates for a phi, which is a definition too.

use std::ops::{Index, IndexMut};

use super::events::PhiEvent;
use crate::analysis::Frontiers;
use crate::ir::{Block, Function, Table, Value};
use crate::recorder::Recorder;

pub struct Sites {
    /// In the order in which they were found.
    blocks: Vec<Block>,
    /// Empty for every other block. One table serves all variables in turn.
    table: Table<Block, Site>,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    /// What the block's last write stores.
    pub last_def: Option<Value>,
    /// The first site in whose frontier this block was found.
    pub in_frontier_of: Option<Block>,
    pub phi: Option<Value>,
}

impl Sites {
    pub fn new(func: &Function) -> Self {
        Self { blocks: Vec::new(), table: func.blocks.side_table(Site::default()) }
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn add_definition(&mut self, block: Block, value: Value) {
        self.list(block);
        self.table[block].last_def = Some(value);
    }

    /// The list of sites is the worklist: each is visited once, and new ones join at the end.
    pub fn add_iterated_frontier(&mut self, frontiers: &Frontiers, recorder: &mut Recorder) {
        let mut visited = 0;
        while let Some(&from) = self.blocks.get(visited) {
            let known = self.blocks.len();
            for &block in frontiers.of(from) {
                self.add_candidate(block, from);
            }
            recorder.note(|| PhiEvent::Visited {
                from,
                frontier: frontiers.of(from).to_vec(),
                added: self.blocks[known..].to_vec(),
            });
            visited += 1;
        }
    }

    /// Makes way for the next variable, without touching the blocks that were no sites.
    pub fn clear(&mut self) {
        for block in self.blocks.drain(..) {
            self.table[block] = Site::default();
        }
    }

    fn add_candidate(&mut self, block: Block, from: Block) {
        if !self.table[block].is_candidate() {
            self.list(block);
            self.table[block].in_frontier_of = Some(from);
        }
    }

    fn list(&mut self, block: Block) {
        let site = &self.table[block];
        let is_listed = site.last_def.is_some() || site.is_candidate();
        if !is_listed {
            self.blocks.push(block);
        }
    }
}

impl Site {
    pub fn is_candidate(&self) -> bool {
        self.in_frontier_of.is_some()
    }
}

impl Index<Block> for Sites {
    type Output = Site;

    fn index(&self, block: Block) -> &Site {
        &self.table[block]
    }
}

impl IndexMut<Block> for Sites {
    fn index_mut(&mut self, block: Block) -> &mut Site {
        &mut self.table[block]
    }
}
