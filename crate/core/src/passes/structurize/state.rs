//! What the steps of the structurizer share.

use super::body::Body;
use super::budget::Budget;
use super::paths::Paths;
use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::ir::{Block, Function, Table};
use crate::recorder::Recorder;

pub struct Structurizer<'a> {
    // The goto graph, as it was before the first block was placed.
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub frontiers: Frontiers,
    /// Each block's children in the dominator tree, in text order.
    pub children: Table<Block, Vec<Block>>,
    /// Those with an instruction that depends on which lanes run it together, in text order.
    pub convergent_blocks: Vec<Block>,

    // What has been built so far.
    pub body: Body<'a>,
    pub paths: Paths,
    pub is_placed: Table<Block, bool>,
    /// `None` with the fault `no_outside_set`.
    pub outside_set: Option<OutsideSet>,

    pub budget: Budget,
    pub recorder: &'a mut Recorder,
}

/// The blocks that wait to be planted after some loop.
pub struct OutsideSet {
    /// A block may stay in the set once it is placed, as nothing asks about it again.
    pub contains: Table<Block, bool>,
    /// In the order in which they were added, for the events.
    pub listed: Vec<Block>,
}

impl<'a> Structurizer<'a> {
    /// All of the function's blocks must be reachable.
    pub fn new(
        func: &'a mut Function,
        keeps_outside_set: bool,
        recorder: &'a mut Recorder,
    ) -> Self {
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(func, &cfg);
        let frontiers = Frontiers::new(func, &cfg, &dominators);
        let children = dominator_children(func, &dominators);
        let mut convergent_blocks = func.layout.clone();
        convergent_blocks
            .retain(|&block| func[block].insts.iter().any(|&value| func[value].is_cross_lane()));
        let is_placed = func.blocks.side_table(false);
        let outside_set = keeps_outside_set
            .then(|| OutsideSet { contains: func.blocks.side_table(false), listed: Vec::new() });
        Self {
            cfg,
            dominators,
            frontiers,
            children,
            convergent_blocks,
            body: Body::new(func),
            paths: Paths::new(),
            is_placed,
            outside_set,
            budget: Budget::full(),
            recorder,
        }
    }
}

fn dominator_children(func: &Function, dominators: &Dominators) -> Table<Block, Vec<Block>> {
    let mut children = func.blocks.side_table(Vec::new());
    for &block in &func.layout {
        if let Some(parent) = dominators.idom(block) {
            children[parent].push(block);
        }
    }
    children
}
