//! A *path* is a set of target blocks, with a tree of forks that selects among them. The *routes*
//! are the three paths that a goto can take from some point: on, to the top of the loop, or out.
//!
//! ```text
//!        {B, C, D}            A goto to C sets the upper fork to false and the lower to true.
//!    true /     \ false       Where the path is planted, each fork is an `if`.
//!       {B}    {C, D}
//!          true /  \ false
//!             {C}  {D}
//! ```

use smallvec::SmallVec;

use super::budget::{Budget, OverBudget};
use super::events::ForkKind;
use crate::ir::{Block, Jump, Local, Table, Value};

crate::id!(Path);

impl Path {
    /// The path with no targets.
    pub const NOWHERE: Self = Self(0);
}

pub struct Paths(Table<Path, PathData>);

struct PathData {
    /// Sorted.
    targets: SmallVec<[Block; 4]>,
    /// The root of the tree. A path to one block needs none.
    fork: Option<Fork>,
}

#[derive(Clone, Copy)]
pub struct Fork {
    pub kind: ForkKind,
    pub if_true: Path,
    pub if_false: Path,
    /// Chosen when the fork is first set or tested.
    pub selector: Option<Selector>,
}

/// What the fork's `if` tests.
#[derive(Clone, Copy)]
pub enum Selector {
    Variable(Local),
    /// A branch's own condition, which serves when the fork is tested right after it.
    Condition(Value),
}

#[derive(Clone, Copy)]
pub struct Routes {
    /// Taken by falling through.
    pub regular: Path,
    pub on_continue: Path,
    pub on_break: Path,
}

/// One of the routes, and the jump that takes it.
#[derive(Clone, Copy, PartialEq)]
pub struct Route {
    pub path: Path,
    pub jump: Option<Jump>,
}

pub struct LoopRouting {
    pub inside: Routes,
    /// In the order in which they are tested.
    pub outer_jumps: Vec<OuterJump>,
}

/// A jump reaches only the innermost loop. So a goto that must leave or repeat the loop around that
/// sets a fork and breaks, and `if fork { jump }` follows the inner loop.
pub struct OuterJump {
    pub path: Path,
    pub jump: Jump,
}

impl Routes {
    /// At the top of the function.
    pub const NONE: Self =
        Self { regular: Path::NOWHERE, on_continue: Path::NOWHERE, on_break: Path::NOWHERE };

    pub fn with_regular(self, regular: Path) -> Self {
        Self { regular, ..self }
    }
}

impl Fork {
    pub fn side(self, setting: bool) -> Path {
        if setting { self.if_true } else { self.if_false }
    }
}

impl Paths {
    pub fn new() -> Self {
        let nowhere = PathData { targets: SmallVec::new(), fork: None };
        Self(Table::from_iter([nowhere]))
    }

    pub fn targets(&self, path: Path) -> &[Block] {
        &self.0[path].targets
    }

    pub fn leads_to(&self, path: Path, target: Block) -> bool {
        self.targets(path).binary_search(&target).is_ok()
    }

    pub fn fork(&self, path: Path) -> Option<Fork> {
        self.0[path].fork
    }

    pub fn replace_fork(&mut self, path: Path, fork: Fork) {
        self.0[path].fork = Some(fork);
    }

    /// The setting that leads to `target`. Where both would, it is the one that needs no jump.
    pub fn setting_for(&self, fork: Fork, target: Block) -> bool {
        match fork.kind {
            ForkKind::Break | ForkKind::Continue => !self.leads_to(fork.if_false, target),
            ForkKind::Select | ForkKind::Conditional => self.leads_to(fork.if_true, target),
        }
    }

    /// The first route that leads to the target.
    pub fn route_to(&self, routes: Routes, target: Block) -> Option<Route> {
        let choices = [
            Route { path: routes.regular, jump: None },
            Route { path: routes.on_continue, jump: Some(Jump::Continue) },
            Route { path: routes.on_break, jump: Some(Jump::Break) },
        ];
        choices.into_iter().find(|route| self.leads_to(route.path, target))
    }

    /// A path that selects among the blocks. Its tree is balanced, so the recursion is shallow.
    pub fn make_select(&mut self, blocks: &[Block]) -> Path {
        if blocks.len() <= 1 {
            return self.0.push(PathData { targets: SmallVec::from_slice(blocks), fork: None });
        }
        let (first_half, second_half) = blocks.split_at(blocks.len() / 2);
        let if_true = self.make_select(first_half);
        let if_false = self.make_select(second_half);
        self.push_fork(ForkKind::Select, if_true, if_false)
    }

    /// Each fork lists all its targets, so a long chain of them is costly.
    pub fn make_fork(
        &mut self,
        kind: ForkKind,
        if_true: Path,
        if_false: Path,
        budget: &mut Budget,
    ) -> Result<Path, OverBudget> {
        budget.spend(self.targets(if_true).len() + self.targets(if_false).len())?;
        Ok(self.push_fork(kind, if_true, if_false))
    }

    /// Inside a loop, falling through and `continue` both lead to its heads, and `break` leads to
    /// what was the regular path. `exits` are the targets of the gotos that leave the loop.
    pub fn enter_loop(
        &mut self,
        heads: Path,
        exits: &[Block],
        outer: Routes,
        budget: &mut Budget,
    ) -> Result<LoopRouting, OverBudget> {
        let mut on_break = outer.regular;
        let mut outer_jumps = Vec::new();
        if self.any_needs(Jump::Break, exits, outer) {
            on_break = self.make_fork(ForkKind::Break, outer.on_break, on_break, budget)?;
            outer_jumps.push(OuterJump { path: on_break, jump: Jump::Break });
        }
        if self.any_needs(Jump::Continue, exits, outer) {
            on_break = self.make_fork(ForkKind::Continue, outer.on_continue, on_break, budget)?;
            outer_jumps.push(OuterJump { path: on_break, jump: Jump::Continue });
        }
        // The fork that was made last is the root of the tree.
        outer_jumps.reverse();
        let inside = Routes { regular: heads, on_continue: heads, on_break };
        Ok(LoopRouting { inside, outer_jumps })
    }

    fn any_needs(&self, jump: Jump, targets: &[Block], routes: Routes) -> bool {
        let mut taken = targets.iter().filter_map(|&target| self.route_to(routes, target));
        taken.any(|route| route.jump == Some(jump))
    }

    fn push_fork(&mut self, kind: ForkKind, if_true: Path, if_false: Path) -> Path {
        let mut targets = SmallVec::from_slice(self.targets(if_true));
        targets.extend_from_slice(self.targets(if_false));
        targets.sort();
        targets.dedup();
        let fork = Fork { kind, if_true, if_false, selector: None };
        self.0.push(PathData { targets, fork: Some(fork) })
    }
}
