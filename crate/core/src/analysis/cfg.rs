//! The edges between blocks, for both forms of control flow.

use super::{LoopSpan, Structure};
use crate::ir::{Block, BlockData, Function, Id, Jump, Seam, Table};

#[derive(Debug)]
pub struct Cfg {
    pub structure: Structure,
    /// A block with one successor has it twice.
    succs: Table<Block, [Block; 2]>,
    /// Each block's run in `preds` starts here and ends where the next one's starts.
    pred_starts: Vec<u32>,
    preds: Vec<Block>,
    positions: Table<Block, u32>,
}

impl Cfg {
    pub fn new(func: &Function) -> Self {
        let structure = Structure::new(func);
        let mut succs = func.blocks.side_table([Function::END; 2]);
        let mut positions = func.blocks.side_table(func.layout.len() as u32);
        let mut pred_starts = vec![0; func.blocks.len() + 1];
        for (at, &block) in func.layout.iter().enumerate() {
            let [first, second] = successors(func, &structure, at, &func[block]);
            (succs[block], positions[block]) = ([first, second], at as u32);
            pred_starts[first.index()] += 1;
            if second != first {
                pred_starts[second.index()] += 1;
            }
        }
        let mut total = 0;
        for start in &mut pred_starts {
            total += *start;
            *start = total;
        }
        let mut preds = vec![Function::END; total as usize];
        for &block in func.layout.iter().rev() {
            let mut add_to = |succ: Block| {
                pred_starts[succ.index()] -= 1;
                preds[pred_starts[succ.index()] as usize] = block;
            };
            let [first, second] = succs[block];
            add_to(first);
            if second != first {
                add_to(second);
            }
        }
        Self { structure, succs, pred_starts, preds, positions }
    }

    /// The successor that a true condition takes comes first.
    pub fn succs(&self, block: Block) -> &[Block] {
        let pair = &self.succs[block];
        if block == Function::END { &[] } else { &pair[..1 + usize::from(pair[0] != pair[1])] }
    }

    /// In text order, each once.
    pub fn preds(&self, block: Block) -> &[Block] {
        let index = block.index();
        &self.preds[self.pred_starts[index] as usize..self.pred_starts[index + 1] as usize]
    }

    /// The block's index in the layout. The end block comes after all others.
    pub fn position(&self, block: Block) -> usize {
        self.positions[block] as usize
    }

    /// The reachable blocks, each before its successors except along back edges. No end block.
    pub fn forward_order(&self, func: &Function) -> Vec<Block> {
        if func.is_structured() {
            let (mut order, reachable) = (func.layout.clone(), self.reachable(func));
            order.retain(|&block| reachable[block]);
            return order;
        }
        let mut seen = func.blocks.side_table(false);
        (seen[func.entry()], seen[Function::END]) = (true, true);
        let mut order = Vec::with_capacity(func.layout.len());
        let mut path = vec![func.entry()];
        while let Some(&block) = path.last() {
            // Walking the later successor first leaves a well-ordered text in its own order.
            let unseen = self.succs[block].into_iter().filter(|&succ| !seen[succ]);
            match unseen.max_by_key(|&succ| self.positions[succ]) {
                Some(succ) => {
                    seen[succ] = true;
                    path.push(succ);
                }
                None => order.extend(path.pop()),
            }
        }
        order.reverse();
        order
    }

    pub fn reachable(&self, func: &Function) -> Table<Block, bool> {
        let mut reachable = func.blocks.side_table(false);
        if func.is_structured() {
            // Only back edges point up the text, and they lead to nothing new.
            reachable[func.entry()] = true;
            for &block in &func.layout {
                if reachable[block] {
                    self.succs[block].iter().for_each(|&succ| reachable[succ] = true);
                }
            }
            reachable[Function::END] = false;
        } else {
            self.forward_order(func).into_iter().for_each(|block| reachable[block] = true);
        }
        reachable
    }
}

fn successors(func: &Function, structure: &Structure, at: usize, data: &BlockData) -> [Block; 2] {
    let layout = &func.layout;
    let in_loop = |target: fn(LoopSpan, usize) -> usize| {
        structure
            .innermost_loop(at)
            .map_or(Function::END, |id| layout[target(structure.loops[id], at)])
    };
    let only = match (data.jump, data.seam) {
        (None, Seam::If(_)) => return [layout[at + 1], layout[structure.if_at(at).then_last + 1]],
        (None, Seam::Branch { then, otherwise, .. }) => return [then, otherwise],
        (None, Seam::Else) => layout[structure.if_at(at).after()],
        (None, Seam::EndIf | Seam::Loop | Seam::Join) => layout[at + 1],
        (None, Seam::Goto(target)) => target,
        (None, Seam::ContinueConstruct | Seam::EndLoop) | (Some(Jump::Continue), _) => {
            in_loop(LoopSpan::continue_target)
        }
        (Some(Jump::Break), _) => in_loop(|span, _| span.after()),
        (None, Seam::End) | (Some(Jump::Return | Jump::Halt), _) => Function::END,
    };
    [only; 2]
}
