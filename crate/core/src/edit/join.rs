//! Joins two blocks where the first always goes to the second, and nothing else does.

use super::cleanup_cfg;
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Seam};

/// In a goto body. `on_join` hears of each block that becomes the end of another.
pub fn join_blocks(func: &mut Function, mut on_join: impl FnMut(Block, Block)) -> bool {
    let cfg = Cfg::new(func);
    let mut followers = func.blocks.side_table(None);
    let mut is_follower = func.blocks.side_table(false);
    let added_entry = func.added_entry();
    for &block in func.layout.iter().filter(|&&block| Some(block) != added_entry) {
        if let Some(target) = only_target(func, block)
            && target != Function::END
            && cfg.preds(target).len() == 1
        {
            followers[block] = Some(target);
            is_follower[target] = true;
        }
    }
    if !is_follower.values().any(|&follows| follows) {
        return false;
    }

    // Each run of blocks is put together in the text, with nothing between them.
    let mut firsts = std::mem::take(&mut func.layout);
    firsts.retain(|&block| !is_follower[block]);
    for first in firsts {
        func.layout.push(first);
        let mut last = first;
        while let Some(second) = followers[last] {
            on_join(first, second);
            func[last].seam = Seam::Join;
            func.layout.push(second);
            last = second;
        }
    }
    cleanup_cfg(func);
    true
}

/// Where the block goes, if it has no choice.
pub fn only_target(func: &Function, block: Block) -> Option<Block> {
    match func[block].seam {
        Seam::Goto(target) if func[block].jump.is_none() && target != block => Some(target),
        _ => None,
    }
}
