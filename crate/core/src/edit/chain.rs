//! The layout as a doubly linked list, for passes that move many runs of blocks in one sweep. Each
//! move would shift the layout's vector; here it changes a few links.

use crate::ir::{Block, Function, Seam, Table};

/// A ring through the end block, so that every block has both neighbours.
pub struct Chain {
    next: Table<Block, Block>,
    previous: Table<Block, Block>,
}

impl Chain {
    pub fn new(func: &Function) -> Self {
        let mut chain = Self {
            next: func.blocks.side_table(Function::END),
            previous: func.blocks.side_table(Function::END),
        };
        let mut last = Function::END;
        for &block in &func.layout {
            chain.link(last, block);
            last = block;
        }
        chain.link(last, Function::END);
        chain
    }

    /// Makes a block and puts it after `anchor`.
    pub fn add_after(&mut self, func: &mut Function, anchor: Block, seam: Seam) -> Block {
        let block = func.make_block(seam, Some(anchor));
        self.next.grow_to_hold(block, Function::END);
        self.previous.grow_to_hold(block, Function::END);
        self.insert_after(anchor, block, block);
        block
    }

    /// Makes a block and puts it before `anchor`.
    pub fn add_before(&mut self, func: &mut Function, anchor: Block, seam: Seam) -> Block {
        let block = self.add_after(func, self.previous[anchor], seam);
        func[block].origin = Some(anchor);
        block
    }

    /// Takes out the blocks from `first` to `last`.
    pub fn remove(&mut self, first: Block, last: Block) {
        self.link(self.previous[first], self.next[last]);
    }

    /// Moves the blocks from `first` to `last`.
    pub fn move_after(&mut self, anchor: Block, first: Block, last: Block) {
        self.remove(first, last);
        self.insert_after(anchor, first, last);
    }

    /// Writes the layout back. The function then needs [`cleanup_cfg`](super::cleanup_cfg()).
    pub fn finish(self, func: &mut Function) {
        func.layout.clear();
        let mut block = self.next[Function::END];
        while block != Function::END {
            func.layout.push(block);
            block = self.next[block];
        }
    }

    fn insert_after(&mut self, anchor: Block, first: Block, last: Block) {
        self.link(last, self.next[anchor]);
        self.link(anchor, first);
    }

    fn link(&mut self, from: Block, to: Block) {
        self.next[from] = to;
        self.previous[to] = from;
    }
}
