//! The siblings that have no level yet, and which of them may come next.
//!
//! Sibling `c` *leads to* sibling `d` when `d` is in `c`'s dominance frontier: some block that `c`
//! dominates has a goto to `d`. This is Kahn's topological sort of that graph, a layer at a time.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::analysis::Frontiers;
use crate::ir::Block;

#[derive(Default)]
pub struct Siblings {
    /// For each remaining sibling, how many others lead to it.
    in_degrees: FxHashMap<Block, u32>,
    /// Those that are new or have lost an edge since the last level. No other can be ready.
    candidates: Vec<Block>,
}

impl Siblings {
    pub fn count(&self) -> usize {
        self.in_degrees.len()
    }

    /// No sibling that was added earlier may lead to these.
    pub fn add(&mut self, blocks: Vec<Block>, frontiers: &Frontiers) {
        for &block in &blocks {
            self.in_degrees.insert(block, 0);
        }
        for &block in &blocks {
            for &later in frontiers.of(block) {
                if later != block
                    && let Some(in_degree) = self.in_degrees.get_mut(&later)
                {
                    *in_degree += 1;
                }
            }
        }
        self.candidates.extend(blocks);
    }

    pub fn remove(&mut self, blocks: &[Block], frontiers: &Frontiers) {
        for block in blocks {
            self.in_degrees.remove(block);
        }
        for &block in blocks {
            for &later in frontiers.of(block) {
                if let Some(in_degree) = self.in_degrees.get_mut(&later) {
                    *in_degree -= 1;
                    self.candidates.push(later);
                }
            }
        }
    }

    /// The siblings that no other leads to, perhaps with repeats.
    pub fn take_ready(&mut self) -> Vec<Block> {
        let mut ready = std::mem::take(&mut self.candidates);
        ready.retain(|block| self.in_degrees.get(block) == Some(&0));
        ready
    }

    /// A strongly connected component that no other sibling leads to.
    pub fn first_cycle(&self, frontiers: &Frontiers) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.in_degrees.keys().copied().collect();
        blocks.sort();
        let mut graph = DiGraph::<Block, ()>::new();
        for &block in &blocks {
            graph.add_node(block);
        }
        for (from, &block) in blocks.iter().enumerate() {
            for later in frontiers.of(block) {
                if let Ok(to) = blocks.binary_search(later) {
                    graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
                }
            }
        }
        // The components come in reverse topological order.
        let first = kosaraju_scc(&graph).pop().unwrap_or_default();
        first.into_iter().map(|node| graph[node]).collect()
    }
}
