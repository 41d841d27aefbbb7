//! Goto graphs: random ones, and all small ones.

use fastrand::Rng;
use phiscope_core::analysis::{Cfg, Dominators};
use phiscope_core::ir::{Block, Function, Intrinsic, Jump, Module, Seam, Size, Value};
use phiscope_core::opcode::Family;

use super::Generator;
use crate::builder::Builder;

/// Each block's two targets, equal for a plain goto. Block 0 is entered first, and the number
/// after the last block's stands for the end.
#[derive(Clone, Debug)]
pub struct Graph(pub Vec<[usize; 2]>);

/// Every graph of this many blocks, with every numbering and both orders of each branch.
pub fn all_graphs(blocks: usize) -> impl Iterator<Item = Graph> {
    let targets = blocks + 1;
    (0..targets.pow(2 * blocks as u32)).map(move |code| {
        let digit = |at: usize| code / targets.pow(at as u32) % targets;
        Graph((0..blocks).map(|block| [digit(2 * block), digit(2 * block + 1)]).collect())
    })
}

impl Graph {
    /// Most edges go a little way forward. Some blocks may be unreachable, and some loops endless.
    pub fn random(rng: &mut Rng, blocks: usize) -> Self {
        let end = blocks as u32;
        let targets = |from: u32| {
            let near = end.min(from + 1 + rng.u32(..8).saturating_sub(5));
            let mut targets = match rng.u8(..8) {
                0 | 1 => [near; 2],
                2..5 => [near, rng.u32(..=end)],
                5 => [near, rng.u32(..=from)],
                _ => [near, end.min(from + rng.u32(1..5))],
            };
            targets.rotate_left(rng.u8(..2).into());
            targets.map(|target| target as usize)
        };
        Self((0..end).map(targets).collect())
    }

    /// Whether all blocks are reachable, and numbered as a breadth-first search meets them.
    /// Exactly one of the numberings of a graph is.
    pub fn is_canonical(&self) -> bool {
        let mut met = 1;
        for (block, targets) in self.0.iter().enumerate() {
            if block >= met {
                return false;
            }
            for &target in targets.iter().filter(|&&target| target < self.0.len()) {
                if target > met {
                    return false;
                }
                met = met.max(target + 1);
            }
        }
        true
    }

    /// A program that traces its path. The bits of the lane's number decide its branches, so `2^n`
    /// lanes take every path of `n` branches. Each lane is stopped after `visits` blocks.
    pub fn tracer(&self, visits: u64) -> Module {
        let mut code = Builder::new("main");
        let (lane, visits) = (code.lane(), code.word(visits));
        let (choices, fuel) = (code.variable("choices", lane), code.variable("fuel", visits));
        let mut ends = Vec::new();
        for (number, targets) in self.0.iter().enumerate() {
            let block = code.seam(Seam::End);
            let number = code.word(number as u64);
            code.observe(number);
            let is_spent = code.spend(fuel);
            code.intrinsic(Intrinsic::TerminateIf, Size::NONE, &[is_spent]);
            let condition = (targets[0] != targets[1]).then(|| {
                let all = code.load(choices);
                let rest = code.with_word(Family::Ushr, Size::WORD, all, 1);
                code.store(choices, rest);
                code.with_word(Family::Bitnz, Size::BOOL, all, 0)
            });
            ends.push((block, condition));
        }
        self.connect(&mut code.func, &ends);
        code.into_module()
    }

    /// `ends` has each block, and its condition if it branches.
    fn connect(&self, func: &mut Function, ends: &[(Block, Option<Value>)]) {
        let (entry, block) =
            (func.entry(), |at: usize| ends.get(at).map_or(Function::END, |e| e.0));
        func[entry].seam = Seam::Goto(block(0));
        for (&(from, condition), targets) in ends.iter().zip(&self.0) {
            let [then, otherwise] = targets.map(block);
            func[from].seam = match condition {
                Some(condition) => Seam::Branch { condition, then, otherwise },
                None => Seam::Goto(then),
            };
        }
    }

    /// Each block's dominators, itself first. An unreachable block has only itself.
    fn dominators(&self) -> Vec<Vec<usize>> {
        let func = &self.tracer(0).functions[0];
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(func, &cfg);
        let number = |block| cfg.position(block).checked_sub(1);
        let above = |&block: &Block| dominators.ancestors(block).filter_map(number).collect();
        func.layout[1..].iter().map(above).collect()
    }

    /// Sends each backward edge to a dominator, which makes it the back edge of a natural loop.
    fn make_reducible(&mut self) {
        let mut forward = self.clone();
        for (from, targets) in forward.0.iter_mut().enumerate() {
            *targets = targets.map(|to| if to > from { to } else { self.0.len() });
        }
        for (from, above) in forward.dominators().iter().enumerate() {
            let header = |to| above.iter().copied().find(|&block| block <= to).unwrap_or(from);
            self.0[from] = self.0[from].map(|to| if to > from { to } else { header(to) });
        }
    }
}

impl Generator {
    pub(super) fn goto_body(&mut self, is_reducible: bool) {
        let blocks = self.statements_left / 2 + 1;
        let mut graph = Graph::random(&mut self.rng, blocks);
        if is_reducible {
            graph.make_reducible();
        }
        let (everywhere, mut defined) = (self.scope.clone(), vec![Vec::new(); blocks]);
        let mut ends = Vec::new();
        for (number, above) in graph.dominators().iter().enumerate() {
            let block = self.code.seam(Seam::End);
            self.scope =
                above.iter().flat_map(|&at| &defined[at]).chain(&everywhere).copied().collect();
            let inherited = self.scope.len();
            ends.push((block, self.goto_block(number, graph.0[number], blocks)));
            defined[number] = self.scope.split_off(inherited);
        }
        graph.connect(&mut self.code.func, &ends);
    }

    fn goto_block(&mut self, number: usize, targets: [usize; 2], end: usize) -> Option<Value> {
        (0..self.rng.u8(..3)).for_each(|_| self.statement());
        let repeats = targets.iter().any(|&target| target <= number);
        if repeats || targets.contains(&end) {
            self.observe_variables();
        }
        if repeats {
            let is_spent = self.code.spend(self.fuel);
            self.code.intrinsic(Intrinsic::TerminateIf, Size::NONE, &[is_spent]);
        }
        if targets == [end; 2] && self.one_in(8) {
            self.code.jump(Jump::Halt);
        }
        (targets[0] != targets[1] || self.one_in(16)).then(|| self.condition())
    }
}
