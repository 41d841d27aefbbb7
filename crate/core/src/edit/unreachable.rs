//! Drops the blocks that no path from the entry reaches.

use crate::analysis::Cfg;
use crate::ir::{Block, Function};
use crate::recorder::{Event, Recorder};

/// For a goto body, which then needs `cleanup_cfg`. Returns whether there were any.
pub fn remove_unreachable_blocks(func: &mut Function, recorder: &mut Recorder) -> bool {
    let is_reachable = Cfg::new(func).reachable(func);
    let mut changed = false;
    for block in func.layout.extract_if(.., |block| !is_reachable[*block]) {
        recorder.note(|| Unreachable { block });
        changed = true;
    }
    changed
}

/// The decision to drop a block's code, since it cannot run.
#[derive(Clone, Debug)]
pub struct Unreachable {
    pub block: Block,
}

impl Event for Unreachable {}
