//! The forest of loops. In a structured body these are its `loop`s. In a goto body they are the
//! strongly connected components, and within each, those that remain once the edges to its
//! entries are cut (Steensgaard's forest), so an irreducible region is one loop with many entries.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::{SmallVec, smallvec};

use super::Cfg;
use crate::ir::{Block, Function, Id, Loop, Table};

#[derive(Debug)]
pub struct Loops {
    /// Each loop comes right before those nested in it.
    pub all: Table<Loop, LoopData>,
    innermost: Table<Block, Option<Loop>>,
}

#[derive(Debug)]
pub struct LoopData {
    /// More than one makes the loop irreducible.
    pub entries: SmallVec<[Block; 1]>,
    pub parent: Option<Loop>,
    last_nested: Loop,
}

impl Loops {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        let mut loops = Self { all: Table::default(), innermost: func.blocks.side_table(None) };
        for span in cfg.structure.loops.values() {
            loops.add(smallvec![func.layout[span.header()]], span.parent);
        }
        for (at, &block) in func.layout.iter().enumerate() {
            loops.innermost[block] = cfg.structure.innermost_loop(at);
        }
        if !func.is_structured() {
            loops.find_cycles(func, cfg);
        }
        for id in loops.all.keys().rev() {
            if let Some(parent) = loops.all[id].parent {
                let last = loops.all[parent].last_nested.max(loops.all[id].last_nested);
                loops.all[parent].last_nested = last;
            }
        }
        loops
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn header(&self, id: Loop) -> Block {
        self.all[id].entries[0]
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.innermost[block].is_some_and(|inner| (id..=self.all[id].last_nested).contains(&inner))
    }

    /// The loop, if any, and then those around it.
    pub fn outwards(&self, id: Option<Loop>) -> impl Iterator<Item = Loop> + '_ {
        std::iter::successors(id, |&id| self.all[id].parent)
    }

    fn add(&mut self, entries: SmallVec<[Block; 1]>, parent: Option<Loop>) -> Loop {
        self.all.push(LoopData { entries, parent, last_nested: Loop::new(self.all.len()) })
    }

    fn find_cycles(&mut self, func: &Function, cfg: &Cfg) {
        let reachable = cfg.reachable(func);
        let mut pending: Vec<_> = cycles(cfg, &func.layout).map(|cycle| (cycle, None)).collect();
        while let Some((mut members, parent)) = pending.pop() {
            let id = Some(Loop::new(self.all.len()));
            members.iter().for_each(|&block| self.innermost[block] = id);
            let is_entry = |block: &mut Block| {
                // An edge that is never taken does not make a loop irreducible.
                let mut taken = cfg.preds(*block).iter().filter(|&&pred| reachable[pred]);
                taken.any(|&pred| self.innermost[pred] != id)
            };
            let mut entries: SmallVec<_> = members.extract_if(.., is_entry).collect();
            if entries.is_empty() {
                entries.push(members.remove(0));
            }
            self.add(entries, parent);
            pending.extend(cycles(cfg, &members).map(|cycle| (cycle, id)));
        }
    }
}

/// The cycles among `blocks`, which are in text order, as are a cycle's. The first cycle comes last.
fn cycles(cfg: &Cfg, blocks: &[Block]) -> impl Iterator<Item = Vec<Block>> + use<> {
    let mut graph = DiGraph::<(), ()>::with_capacity(blocks.len(), 2 * blocks.len());
    blocks.iter().for_each(|_| _ = graph.add_node(()));
    for (from, &block) in blocks.iter().enumerate() {
        for &succ in cfg.succs(block) {
            if let Ok(to) = blocks.binary_search_by_key(&cfg.position(succ), |&b| cfg.position(b)) {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
    }
    let mut components = kosaraju_scc(&graph);
    components.retain(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    components.iter_mut().for_each(|nodes| nodes.sort());
    components.sort_by_key(|nodes| nodes[0]);
    let members = |nodes: &Vec<NodeIndex>| nodes.iter().map(|node| blocks[node.index()]).collect();
    components.iter().rev().map(members).collect::<Vec<_>>().into_iter()
}
