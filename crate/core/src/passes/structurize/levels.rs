//! Arranges siblings of the dominator tree in *levels*, so that every jump among them goes forward.
//!
//! ```text
//! A: goto B if %a else C        level 1: B, C              if %a { B } else { C }
//! B: goto D                     level 2: D, conditional    if path_conditional { D }
//! C: goto D if %c else E        level 3: E                 E
//! D: goto E
//! ```
//!
//! A level takes the siblings that no remaining sibling leads to. When there is none, the siblings
//! form a cycle with several entries, and one whole such cycle becomes an *irreducible* level: a
//! loop. A level is *conditional* when some jump has to get past it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::budget::OverBudget;
use super::events::{ForkKind, GotoEvent};
use super::paths::{Path, Routes};
use super::siblings::Siblings;
use super::skips::{Landings, find_skips};
use super::state::Structurizer;
use crate::ir::Block;

pub struct Level {
    /// In text order.
    blocks: Vec<Block>,
    /// For an irreducible level: the targets of the gotos that leave its loop.
    pub loop_exits: Option<Vec<Block>>,
    /// For a conditional level: the first level after the `if` that opens here.
    pub skip_end: Option<usize>,
    /// Picks one of the blocks.
    pub select: Path,
    /// The regular path just before the level: `select`, or a fork between it and the way around.
    pub in_path: Path,
}

impl Level {
    fn new(blocks: Vec<Block>, loop_exits: Option<Vec<Block>>) -> Self {
        Self { blocks, loop_exits, skip_end: None, select: Path::NOWHERE, in_path: Path::NOWHERE }
    }

    pub fn is_irreducible(&self) -> bool {
        self.loop_exits.is_some()
    }
}

/// The regular path just before these levels, given the routes after them.
pub fn path_into(levels: &[Level], routes: Routes) -> Path {
    levels.first().map_or(routes.regular, |first| first.in_path)
}

impl Structurizer<'_> {
    /// `arrivals` are the targets of the gotos that come from before the first level.
    pub fn organize_levels(
        &mut self,
        siblings: Vec<Block>,
        arrivals: &[Block],
        routes: Routes,
    ) -> Result<Vec<Level>, OverBudget> {
        if siblings.is_empty() {
            return Ok(Vec::new());
        }
        let mut levels = self.sort_into_levels(siblings, routes)?;
        let landings = self.find_landings(&levels, arrivals, routes);
        let skip_ends = find_skips(landings, &mut self.budget)?;
        for (level, skip_end) in levels.iter_mut().zip(skip_ends) {
            level.skip_end = skip_end;
        }
        self.make_paths(&mut levels, routes)?;
        self.report_levels(&levels);
        Ok(levels)
    }

    fn sort_into_levels(
        &mut self,
        siblings: Vec<Block>,
        routes: Routes,
    ) -> Result<Vec<Level>, OverBudget> {
        let mut remaining = Siblings::default();
        remaining.add(siblings, &self.frontiers);
        let mut levels = Vec::new();
        while remaining.count() > 0 {
            let ready = remaining.take_ready();
            let mut level = if ready.is_empty() {
                self.irreducible_level(&mut remaining, routes)?
            } else {
                Level::new(ready, None)
            };
            level.blocks.sort_by_key(|&block| self.cfg.position(block));
            level.blocks.dedup();
            remaining.remove(&level.blocks, &self.frontiers);
            levels.push(level);
        }
        Ok(levels)
    }

    /// The blocks outside the level's loop join the siblings, and so land in later levels.
    fn irreducible_level(
        &mut self,
        remaining: &mut Siblings,
        routes: Routes,
    ) -> Result<Level, OverBudget> {
        self.budget.spend(remaining.count())?;
        let heads = remaining.first_cycle(&self.frontiers);
        let boundary = self.inside_outside(&heads, routes)?;
        remaining.add(boundary.outside, &self.frontiers);
        Ok(Level::new(heads, Some(boundary.exits)))
    }

    /// For each gap between levels, where the gotos that fall into it have to land.
    fn find_landings(&self, levels: &[Level], arrivals: &[Block], routes: Routes) -> Landings {
        let mut level_of = FxHashMap::default();
        for (index, level) in levels.iter().enumerate() {
            for &block in &level.blocks {
                level_of.insert(block, index);
            }
        }
        let mut landings = vec![BTreeSet::new(); levels.len() + 1];
        for gap in 0..levels.len() {
            let targets =
                if gap == 0 { arrivals.to_vec() } else { self.targets_from(&levels[gap - 1]) };
            for target in targets {
                if let Some(&index) = level_of.get(&target) {
                    landings[gap].insert(index);
                } else if self.must_fall_through_to(target, routes) {
                    landings[gap].insert(levels.len());
                }
            }
        }
        landings
    }

    /// The targets of the gotos that leave a level's blocks and all that is planted within them.
    fn targets_from(&self, level: &Level) -> Vec<Block> {
        if let Some(exits) = &level.loop_exits {
            return exits.clone();
        }
        let mut targets = Vec::new();
        for &block in &level.blocks {
            targets.extend_from_slice(self.frontiers.of(block));
        }
        targets
    }

    /// A `break` or a `continue` gets past the later levels with no help.
    fn must_fall_through_to(&self, target: Block, routes: Routes) -> bool {
        self.paths.leads_to(routes.regular, target)
            && !self.paths.leads_to(routes.on_continue, target)
            && !self.paths.leads_to(routes.on_break, target)
    }

    /// From the last level to the first, as the way around a level is the way into a later one.
    fn make_paths(&mut self, levels: &mut [Level], routes: Routes) -> Result<(), OverBudget> {
        for index in (0..levels.len()).rev() {
            let select = self.paths.make_select(&levels[index].blocks);
            levels[index].select = select;
            levels[index].in_path = match levels[index].skip_end {
                None => select,
                Some(end) => {
                    let around = path_into(&levels[end..], routes);
                    self.paths.make_fork(ForkKind::Conditional, select, around, &mut self.budget)?
                }
            };
        }
        Ok(())
    }

    fn report_levels(&mut self, levels: &[Level]) {
        for (index, level) in levels.iter().enumerate() {
            self.recorder.note(|| GotoEvent::Level {
                number: index + 1,
                blocks: level.blocks.clone(),
                irreducible: level.is_irreducible(),
                conditional: level.skip_end.is_some(),
            });
        }
    }
}
