//! Names each `if` by the block that ended in it when the pass began.
//!
//! Cleaning up merges blocks, so an `if` can pass from one block to another between two sweeps. A
//! decision is shown on the graph from before the pass, and must name the block as it is there.

use rustc_hash::FxHashMap;

use super::cleanup_cfg::cleanup_cfg;
use crate::ir::{Block, Function, Seam};

#[derive(Default)]
pub struct BranchOrigins(FxHashMap<Block, Block>);

impl BranchOrigins {
    pub fn of(&self, block: Block) -> Block {
        self.0.get(&block).copied().unwrap_or(block)
    }

    /// [`cleanup_cfg`], noting which blocks take over the end of another.
    pub fn cleanup_cfg(&mut self, func: &mut Function) {
        for pair in func.layout.windows(2).rev() {
            if func[pair[0]].seam == Seam::Join {
                self.0.insert(pair[0], self.of(pair[1]));
            }
        }
        cleanup_cfg(func);
    }
}
