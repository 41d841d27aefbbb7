//! Orders sibling blocks into levels, and tells a loop's inside from its outside.
//!
//! Sibling `c` comes before sibling `d` when `d` is in `c`'s dominance frontier. A level takes the
//! siblings that no remaining sibling comes before. When there is none, the siblings form a cycle
//! with several entries, and one whole such cycle becomes an *irreducible* level: a loop.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{ForkKind, GotoEvent};
use super::{Path, Routes, Structurizer};
use crate::ir::{Block, Function};

#[derive(Default)]
pub(super) struct Level {
    blocks: Vec<Block>,
    /// For an irreducible level: where its loop leaves to.
    pub exits: Option<Vec<Block>>,
    /// Picks one of the blocks.
    pub select: Path,
    /// `select`, or a fork between it and a way around.
    pub entry: Path,
    /// For a conditional level: the level at which that way around ends.
    pub skipped_to: Option<usize>,
}

/// Skips nest like guard clauses up to this depth. Past it, each level gets an `if` of its own.
const NESTED_SKIPS: usize = 16;

impl Structurizer<'_> {
    /// `arrivals` are the targets of the jumps that come from before the first level.
    pub(super) fn organize(
        &mut self,
        siblings: Vec<Block>,
        arrivals: &[Block],
        routes: Routes,
    ) -> Option<Vec<Level>> {
        if siblings.is_empty() {
            return Some(Vec::new());
        }
        let mut levels = self.order(siblings, routes)?;
        self.find_skips(&mut levels, arrivals, routes)?;
        for index in (0..levels.len()).rev() {
            let select = self.paths.select(&levels[index].blocks);
            let around = levels[index]
                .skipped_to
                .map(|end| levels.get(end).map_or(routes.regular, |level| level.entry));
            let entry = around.map_or(Some(select), |around| {
                self.paths.fork(ForkKind::Conditional, [select, around])
            })?;
            (levels[index].select, levels[index].entry) = (select, entry);
        }
        for (index, level) in levels.iter().enumerate() {
            let (irreducible, conditional) = (level.exits.is_some(), level.skipped_to.is_some());
            self.recorder.note(|| GotoEvent::Level {
                number: index + 1,
                blocks: level.blocks.clone(),
                irreducible,
                conditional,
            });
        }
        Some(levels)
    }

    /// Returns the loop's outside blocks, and the targets of the jumps that leave its inside.
    pub(super) fn split_loop(
        &mut self,
        heads: &[Block],
        routes: Routes,
    ) -> Option<(Vec<Block>, Vec<Block>)> {
        let mut spans: Vec<_> = heads.iter().map(|&head| self.dominators.span(head)).collect();
        spans.sort();
        let is_dominated = |block: Block| {
            let number = self.dominators.span(block).0;
            spans[..spans.partition_point(|span| span.0 <= number)]
                .last()
                .is_some_and(|span| number < span.1)
        };
        let (mut inside, mut is_inside) =
            (heads.to_vec(), heads.iter().copied().collect::<FxHashSet<_>>());
        let mut visited = 0;
        while let Some(&block) = inside.get(visited) {
            inside.extend(
                self.cfg
                    .preds(block)
                    .iter()
                    .filter(|&&pred| is_dominated(pred) && is_inside.insert(pred)),
            );
            visited += 1;
        }
        // Walking is cheap next to emitting, and a deep nest walks its inner blocks many times.
        self.paths.spend(inside.len() / 8)?;
        let beyond = |block: &Block| !is_inside.contains(block) && *block != Function::END;
        let exits = inside
            .iter()
            .flat_map(|&block| self.cfg.succs(block))
            .copied()
            .filter(beyond)
            .collect();
        let children = inside.iter().flat_map(|&block| &self.children[block]).copied();
        let outside: Vec<_> =
            children.filter(|child| beyond(child) && !self.belongs_later(*child, routes)).collect();
        outside.iter().for_each(|&block| self.is_outside[block] = true);
        self.outside.extend(&outside);
        self.recorder.note(|| {
            inside.sort_by_key(|&block| self.cfg.position(block));
            GotoEvent::Loop { heads: heads.to_vec(), inside, outside: outside.clone() }
        });
        Some((outside, exits))
    }

    fn order(&mut self, siblings: Vec<Block>, routes: Routes) -> Option<Vec<Level>> {
        // For each remaining sibling, how many others come before it.
        let mut waiting = FxHashMap::default();
        let mut ready = self.admit(&mut waiting, siblings);
        let mut levels = Vec::new();
        while !waiting.is_empty() {
            ready.retain(|block| waiting.get(block) == Some(&0));
            let mut level = Level { blocks: std::mem::take(&mut ready), ..Level::default() };
            if level.blocks.is_empty() {
                self.paths.spend(waiting.len())?;
                level.blocks = self.first_cycle(&waiting);
                let (outside, exits) = self.split_loop(&level.blocks, routes)?;
                ready = self.admit(&mut waiting, outside);
                level.exits = Some(exits);
            }
            level.blocks.sort_by_key(|&block| self.cfg.position(block));
            level.blocks.dedup();
            level.blocks.iter().for_each(|block| _ = waiting.remove(block));
            for &later in level.blocks.iter().flat_map(|&block| self.frontiers.of(block)) {
                if let Some(count) = waiting.get_mut(&later) {
                    *count -= 1;
                    ready.push(later);
                }
            }
            levels.push(level);
        }
        Some(levels)
    }

    fn admit(&self, waiting: &mut FxHashMap<Block, u32>, siblings: Vec<Block>) -> Vec<Block> {
        waiting.extend(siblings.iter().map(|&block| (block, 0)));
        for &block in &siblings {
            for later in self.frontiers.of(block).iter().filter(|&&later| later != block) {
                waiting.entry(*later).and_modify(|count| *count += 1);
            }
        }
        siblings
    }

    /// A strongly connected component that no other remaining sibling comes before.
    fn first_cycle(&self, waiting: &FxHashMap<Block, u32>) -> Vec<Block> {
        let mut remaining: Vec<_> = waiting.keys().copied().collect();
        remaining.sort();
        let mut graph = DiGraph::<Block, ()>::new();
        remaining.iter().for_each(|&block| _ = graph.add_node(block));
        for (from, &block) in remaining.iter().enumerate() {
            for to in self
                .frontiers
                .of(block)
                .iter()
                .filter_map(|later| remaining.binary_search(later).ok())
            {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        // The components come in reverse topological order.
        kosaraju_scc(&graph).pop().unwrap_or_default().into_iter().map(|node| graph[node]).collect()
    }

    /// A level is conditional when a jump that arrives before it must land after it.
    fn find_skips(
        &mut self,
        levels: &mut [Level],
        arrivals: &[Block],
        routes: Routes,
    ) -> Option<()> {
        let numbered = levels
            .iter()
            .enumerate()
            .flat_map(|(index, level)| level.blocks.iter().map(move |&b| (b, index)));
        let (level_of, end): (FxHashMap<_, _>, _) = (numbered.collect(), levels.len());
        let landing = |this: &Self, target: Block| {
            let holds = |path| this.paths.holds(path, target);
            let falls_through =
                || holds(routes.regular) && !holds(routes.on_continue) && !holds(routes.on_break);
            level_of.get(&target).copied().or_else(|| falls_through().then_some(end))
        };
        // For each point between levels, where the jumps that arrive there will land.
        let mut arriving = vec![BTreeSet::new(); end + 1];
        arriving[0].extend(arrivals.iter().filter_map(|&target| landing(self, target)));
        let mut open_ends: Vec<usize> = Vec::new();
        for (index, level) in levels.iter_mut().enumerate() {
            open_ends.retain(|&end| end > index);
            let mut onward = arriving[index].split_off(&(index + 1));
            if let Some(&nearest) = onward.first() {
                let enclosing = if open_ends.len() < NESTED_SKIPS {
                    open_ends.last().copied()
                } else {
                    Some(index + 1)
                };
                let end = nearest.min(enclosing.unwrap_or(end));
                self.paths.spend(onward.len())?;
                arriving[end].append(&mut onward);
                open_ends.push(end);
                level.skipped_to = Some(end);
            }
            let frontiers = || {
                level.blocks.iter().flat_map(|&block| self.frontiers.of(block)).copied().collect()
            };
            let leaving: Vec<_> = level.exits.clone().unwrap_or_else(frontiers);
            arriving[index + 1]
                .extend(leaving.into_iter().filter_map(|target| landing(self, target)));
        }
        Some(())
    }
}
