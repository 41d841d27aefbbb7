//! Turns any goto graph into `if` and `loop`, without copying a block.
//!
//! The dominator tree gives the nesting. To *place* a block is to emit it, route its gotos, and
//! then plant its dominator children in *levels*, ordered so that every jump goes forward
//! ([`levels`]). A goto becomes assignments to boolean *forks*, and perhaps a `break` or a
//! `continue`; the forks are tested later, on the way to its target ([`paths`]).
//!
//! A block that a loop's head dominates, but that cannot get back to it, is *outside* the loop. It
//! is planted after the loop, so whatever is nested in the loop must leave it alone. That set is
//! what `no_outside_set` forgets.

mod emit;
mod events;
mod levels;
mod paths;

use smallvec::SmallVec;

use super::from_ssa::{Purpose, demote_phis};
use super::repair_ssa::repair;
use super::vars_to_ssa::promote_again;
use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::edit::cleanup_cfg;
use crate::ir::{Block, Function, Jump, Seam, Table};
use crate::limits;
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::passes::dead_cf::DeadCfEvent;
use crate::recorder::Recorder;
use levels::Level;
use paths::{Path, Paths, Routes};

pub use events::{ForkKind, GotoEvent, Targets};

pub static PASS: Pass = Pass {
    name: "lower_goto_ifs",
    aliases: &["nir_lower_goto_ifs"],
    kind: Kind::Rewrite,
    summary: "Turns gotos into ifs and loops, without copying a block",
    needs: &[Need::ValidSsa],
    options: &[NO_OUTSIDE_SET],
    run: lower_goto_ifs,
};

pub const NO_OUTSIDE_SET: PassOption = PassOption::new(
    OptionKind::Fault,
    "no_outside_set",
    "forget which blocks belong after an enclosing loop",
);

pub fn lower_goto_ifs(func: &mut Function, context: &mut Context) -> bool {
    if func.is_structured() {
        return false;
    }
    // Structurizing changes no instruction, so this is all that giving up has to restore.
    let untouched = (func.blocks.clone(), func.layout.clone(), func.declared.clone());
    let reachable = Cfg::new(func).reachable(func);
    for block in func.layout.extract_if(.., |block| !reachable[*block]) {
        context.recorder.note(|| DeadCfEvent::Unreachable { block });
    }
    let blocks = func.layout.clone();
    if Structurizer::new(func, context).run().is_none() {
        let (blocks, layout, declared) = untouched;
        blocks.iter().for_each(|(block, data)| func[block] = data.clone());
        (func.layout, func.declared) = (layout, declared);
        let budget = limits::STRUCTURIZER_WORK;
        context.limit_reached = Some(format!(
            "needs more than {budget} steps of work for this graph, which is its limit"
        ));
        return false;
    }
    let demoted = demote_phis(func, &blocks, Purpose::ToPromoteAgain, &mut Recorder::off());
    cleanup_cfg(func);
    repair(func, false, context.recorder);
    promote_again(func, &demoted, context.recorder);
    true
}

struct Structurizer<'a> {
    func: &'a mut Function,
    recorder: &'a mut Recorder,
    cfg: Cfg,
    dominators: Dominators,
    frontiers: Frontiers,
    children: Table<Block, Vec<Block>>,
    /// The outside set. A block stays in it once its loop is over, as it has been planted by then.
    is_outside: Table<Block, bool>,
    outside: Vec<Block>,
    forgets_outside: bool,
    is_placed: Table<Block, bool>,
    paths: Paths,
}

/// What is left to emit. A stack of these stands in for recursion.
enum Task {
    Place(Block, Routes),
    /// Tests the path's forks, and places each of its targets.
    Select(Path, Routes),
    /// Opens an `if` on the path's first fork.
    Test(Path),
    Seam(Seam),
    Jump(Jump),
}

impl<'a> Structurizer<'a> {
    fn new(func: &'a mut Function, context: &'a mut Context) -> Self {
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(func, &cfg);
        let frontiers = Frontiers::new(func, &cfg, &dominators);
        let mut children = func.blocks.side_table(Vec::new());
        for &block in &func.layout[1..] {
            children[dominators.parent(block).unwrap_or(Function::END)].push(block);
        }
        let (is_outside, is_placed) =
            (func.blocks.side_table(false), func.blocks.side_table(false));
        let (forgets_outside, recorder) =
            (context.options.has(NO_OUTSIDE_SET), &mut *context.recorder);
        let (outside, paths) = (Vec::new(), Paths::new());
        Self {
            func,
            recorder,
            cfg,
            dominators,
            frontiers,
            children,
            is_outside,
            outside,
            forgets_outside,
            is_placed,
            paths,
        }
    }

    /// `None` if the budget runs out.
    fn run(mut self) -> Option<()> {
        let mut tasks = vec![Task::Place(self.func.entry(), Routes::default())];
        self.func.layout.clear();
        while let Some(task) = tasks.pop() {
            let next = match task {
                Task::Place(block, routes) => self.place(block, routes)?,
                Task::Select(path, routes) => self.select(path, routes),
                Task::Test(path) => self.test(path),
                Task::Seam(seam) => self.close_block(seam),
                Task::Jump(jump) => self.jump(jump),
            };
            tasks.extend(next.into_iter().rev());
            self.paths.spend(1)?;
        }
        let last = self.current();
        self.func[last].jump.take_if(|jump| *jump == Jump::Return);
        self.func[last].seam = Seam::End;
        Some(())
    }

    fn place(&mut self, block: Block, mut routes: Routes) -> Option<Vec<Task>> {
        if std::mem::replace(&mut self.is_placed[block], true) {
            self.recorder.note(|| GotoEvent::PlacedTwice { block });
            return Some(Vec::new());
        }
        let mut after_loop = Vec::new();
        if self.frontiers.of(block).contains(&block) {
            let (outside, exits) = self.split_loop(&[block], routes)?;
            let levels = self.organize(outside, &exits, routes)?;
            let regular = levels.first().map_or(routes.regular, |level| level.entry);
            let head = self.paths.select(&[block]);
            let (inner, closing) =
                self.paths.enter_loop(head, &exits, Routes { regular, ..routes })?;
            after_loop = Self::leave_loop(closing);
            after_loop.extend(self.plant(&levels, routes)?);
            routes = inner;
            self.close_block(Seam::Loop);
        }
        self.note_routes(block, routes);
        let children = self.children[block]
            .iter()
            .copied()
            .filter(|&child| !self.belongs_later(child, routes));
        let targets = SmallVec::<[_; 2]>::from_slice(self.cfg.succs(block));
        let levels = self.organize(children.collect(), &targets, routes)?;
        let regular = levels.first().map_or(routes.regular, |level| level.entry);
        let tested_at_once = levels.first().is_some_and(|level| level.exits.is_none());
        self.emit_block(block, Routes { regular, ..routes }, tested_at_once)?;
        let mut tasks = self.plant(&levels, routes)?;
        tasks.append(&mut after_loop);
        Some(tasks)
    }

    fn belongs_later(&self, block: Block, routes: Routes) -> bool {
        if self.forgets_outside {
            self.paths.holds(routes.on_break, block)
        } else {
            self.is_outside[block]
        }
    }

    fn plant(&mut self, levels: &[Level], routes: Routes) -> Option<Vec<Task>> {
        let (mut tasks, mut open_skips) = (Vec::new(), Vec::new());
        for (index, level) in levels.iter().enumerate() {
            if let Some(end) = level.skipped_to {
                // A branch's own condition may be true for the way around, which leaves `then` empty.
                let is_swapped =
                    self.paths.sides(level.entry).is_some_and(|[first, _]| first != level.select);
                tasks.push(Task::Test(level.entry));
                tasks.extend(is_swapped.then_some(Task::Seam(Seam::Else)));
                open_skips.push((end, is_swapped));
            }
            let routes = Routes {
                regular: levels.get(index + 1).map_or(routes.regular, |next| next.entry),
                ..routes
            };
            match &level.exits {
                None => tasks.push(Task::Select(level.select, routes)),
                Some(exits) => {
                    let (inner, closing) = self.paths.enter_loop(level.select, exits, routes)?;
                    tasks.extend([Task::Seam(Seam::Loop), Task::Select(level.select, inner)]);
                    tasks.extend(Self::leave_loop(closing));
                }
            }
            while let Some((_, is_swapped)) = open_skips.pop_if(|(end, _)| *end == index + 1) {
                tasks.extend((!is_swapped).then_some(Task::Seam(Seam::Else)));
                tasks.push(Task::Seam(Seam::EndIf));
            }
        }
        Some(tasks)
    }

    fn select(&mut self, path: Path, routes: Routes) -> Vec<Task> {
        match self.paths.sides(path) {
            None => {
                self.paths.targets(path).iter().map(|&block| Task::Place(block, routes)).collect()
            }
            Some([then, otherwise]) => vec![
                Task::Test(path),
                Task::Select(then, routes),
                Task::Seam(Seam::Else),
                Task::Select(otherwise, routes),
                Task::Seam(Seam::EndIf),
            ],
        }
    }

    /// Closes a loop, and passes on the jumps that were meant for the loop around it.
    fn leave_loop(passed_on: Vec<(Path, Jump)>) -> Vec<Task> {
        let pass_on = |(fork, jump)| {
            [Task::Test(fork), Task::Jump(jump), Task::Seam(Seam::Else), Task::Seam(Seam::EndIf)]
        };
        [Task::Seam(Seam::EndLoop)]
            .into_iter()
            .chain(passed_on.into_iter().flat_map(pass_on))
            .collect()
    }

    fn note_routes(&mut self, block: Block, routes: Routes) {
        self.recorder.note(|| {
            self.outside.retain(|&block| !self.is_placed[block] && !self.forgets_outside);
            let [regular, on_continue, on_break] =
                [routes.regular, routes.on_continue, routes.on_break]
                    .map(|path| self.paths.targets(path).to_vec());
            GotoEvent::Placed {
                block,
                targets: Targets { regular, on_continue, on_break, outside: self.outside.clone() },
            }
        });
    }
}
