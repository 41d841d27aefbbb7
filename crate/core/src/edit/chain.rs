//! The layout as a linked list, for passes that move many runs of blocks in one sweep.

use crate::ir::{Block, Function, Id, Seam};

/// A ring through the end block.
pub struct Chain {
    next: Vec<Block>,
    previous: Vec<Block>,
}

impl Chain {
    pub fn new(func: &Function) -> Self {
        let links = vec![Function::END; func.blocks.len()];
        let mut chain = Self { next: links.clone(), previous: links };
        let mut last = Function::END;
        for &block in func.layout.iter().chain([&Function::END]) {
            chain.link(std::mem::replace(&mut last, block), block);
        }
        chain
    }

    /// Makes a block and puts it after `anchor`.
    pub fn add_after(&mut self, func: &mut Function, anchor: Block, seam: Seam) -> Block {
        let block = func.make_block(seam, Some(anchor));
        self.next.resize(func.blocks.len(), Function::END);
        self.previous.resize(func.blocks.len(), Function::END);
        self.splice(anchor, block, block);
        block
    }

    pub fn add_before(&mut self, func: &mut Function, anchor: Block, seam: Seam) -> Block {
        let block = self.add_after(func, self.previous[anchor.index()], seam);
        func[block].origin = Some(anchor);
        block
    }

    pub fn remove(&mut self, first: Block, last: Block) {
        self.link(self.previous[first.index()], self.next[last.index()]);
    }

    pub fn move_after(&mut self, anchor: Block, first: Block, last: Block) {
        self.remove(first, last);
        self.splice(anchor, first, last);
    }

    /// Writes the layout back. The function then needs mending.
    pub fn finish(self, func: &mut Function) {
        let blocks =
            std::iter::successors(Some(Function::END), |block| Some(self.next[block.index()]));
        func.layout = blocks.skip(1).take_while(|&block| block != Function::END).collect();
    }

    fn splice(&mut self, anchor: Block, first: Block, last: Block) {
        self.link(last, self.next[anchor.index()]);
        self.link(anchor, first);
    }

    fn link(&mut self, from: Block, to: Block) {
        (self.next[from.index()], self.previous[to.index()]) = (to, from);
    }
}
