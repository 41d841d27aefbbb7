//! A *path* is a set of target blocks, with a tree of forks that selects among them. The *routes*
//! are the three paths that a goto can take from some point: on, to the top of the loop, or out.

use smallvec::SmallVec;

use super::events::ForkKind;
use crate::ir::{Block, Jump, Local, Table, Value};
use crate::limits;

crate::id! {
    /// The default is the path that leads nowhere.
    Path
}

#[derive(Clone, Copy, Default)]
pub(super) struct Routes {
    pub regular: Path,
    pub on_continue: Path,
    pub on_break: Path,
}

pub(super) struct Paths {
    all: Table<Path, PathData>,
    work_left: usize,
}

struct PathData {
    /// Sorted.
    targets: SmallVec<[Block; 4]>,
    fork: Option<Fork>,
}

pub(super) struct Fork {
    pub kind: ForkKind,
    /// Where true leads, and where false does.
    pub sides: [Path; 2],
    /// Chosen when the fork is first set or tested.
    pub selector: Option<Selector>,
}

#[derive(Clone, Copy)]
pub(super) enum Selector {
    Variable(Local),
    /// A branch's own condition, which serves when the fork is tested right after it.
    Condition(Value),
}

impl Paths {
    pub fn new() -> Self {
        let all = [PathData { targets: SmallVec::new(), fork: None }].into_iter().collect();
        Self { all, work_left: limits::STRUCTURIZER_WORK }
    }

    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    pub fn targets(&self, path: Path) -> &[Block] {
        &self.all[path].targets
    }

    pub fn holds(&self, path: Path, block: Block) -> bool {
        self.targets(path).binary_search(&block).is_ok()
    }

    pub fn fork_mut(&mut self, path: Path) -> Option<&mut Fork> {
        self.all[path].fork.as_mut()
    }

    pub fn sides(&self, path: Path) -> Option<[Path; 2]> {
        Some(self.all[path].fork.as_ref()?.sides)
    }

    /// The setting of the path's first fork that leads to `target`, and the rest of the way.
    pub fn turn(&self, path: Path, target: Block) -> Option<(bool, Path)> {
        let fork = self.all[path].fork.as_ref()?;
        // Where both sides would do, the side that needs no jump is the shorter way.
        let setting = match fork.kind {
            ForkKind::Break | ForkKind::Continue => !self.holds(fork.sides[1], target),
            ForkKind::Select | ForkKind::Conditional => self.holds(fork.sides[0], target),
        };
        Some((setting, fork.sides[usize::from(!setting)]))
    }

    /// The first route that holds the target, and the jump that takes it.
    pub fn route(&self, routes: Routes, target: Block) -> Option<(Path, Option<Jump>)> {
        let ways = [
            (routes.regular, None),
            (routes.on_continue, Some(Jump::Continue)),
            (routes.on_break, Some(Jump::Break)),
        ];
        ways.into_iter().find(|&(path, _)| self.holds(path, target))
    }

    /// A balanced tree over the blocks, so the recursion is shallow.
    pub fn select(&mut self, blocks: &[Block]) -> Path {
        if blocks.len() <= 1 {
            return self.all.push(PathData { targets: SmallVec::from_slice(blocks), fork: None });
        }
        let (left, right) = blocks.split_at(blocks.len() / 2);
        let sides = [self.select(left), self.select(right)];
        self.join(ForkKind::Select, sides)
    }

    pub fn fork(&mut self, kind: ForkKind, sides: [Path; 2]) -> Option<Path> {
        self.spend(self.targets(sides[0]).len() + self.targets(sides[1]).len())?;
        Some(self.join(kind, sides))
    }

    fn join(&mut self, kind: ForkKind, sides: [Path; 2]) -> Path {
        let mut targets = SmallVec::from_slice(self.targets(sides[0]));
        targets.extend_from_slice(self.targets(sides[1]));
        targets.sort();
        targets.dedup();
        self.all.push(PathData { targets, fork: Some(Fork { kind, sides, selector: None }) })
    }

    /// The routes inside a loop, and the forks to test after it, with the jump that each stands for.
    pub fn enter_loop(
        &mut self,
        heads: Path,
        exits: &[Block],
        outer: Routes,
    ) -> Option<(Routes, Vec<(Path, Jump)>)> {
        let (mut on_break, mut passed_on) = (outer.regular, Vec::new());
        let onward = [
            (Jump::Break, ForkKind::Break, outer.on_break),
            (Jump::Continue, ForkKind::Continue, outer.on_continue),
        ];
        for (jump, kind, path) in onward {
            if exits.iter().any(|&exit| {
                self.route(outer, exit).is_some_and(|(_, needed)| needed == Some(jump))
            }) {
                on_break = self.fork(kind, [path, on_break])?;
                passed_on.insert(0, (on_break, jump));
            }
        }
        Some((Routes { regular: heads, on_continue: heads, on_break }, passed_on))
    }
}
