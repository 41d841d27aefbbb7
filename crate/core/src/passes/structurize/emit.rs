//! Writes the structured body: the blocks themselves, and what their gotos become.

use super::events::{ForkKind, GotoEvent};
use super::paths::Selector;
use super::{Path, Routes, Structurizer, Task};
use crate::ir::{Block, Function, Inst, Jump, Local, Seam, Size, Value};
use crate::opcode::Family;

/// A goto on its way: its target, and the forks that it has set so far.
struct Trip {
    to: Block,
    settings: Vec<(Local, bool)>,
}

impl Structurizer<'_> {
    pub(super) fn current(&self) -> Block {
        self.func.layout[self.func.layout.len() - 1]
    }

    pub(super) fn close_block(&mut self, seam: Seam) -> Vec<Task> {
        let closed = self.current();
        self.func[closed].seam = seam;
        let opened =
            self.func.make_block(Seam::Join, Some(self.func[closed].origin.unwrap_or(closed)));
        self.func.layout.push(opened);
        Vec::new()
    }

    pub(super) fn jump(&mut self, jump: Jump) -> Vec<Task> {
        let current = self.current();
        self.func[current].jump.get_or_insert(jump);
        Vec::new()
    }

    pub(super) fn test(&mut self, path: Path) -> Vec<Task> {
        let condition = match self.selector(path, None) {
            Selector::Variable(variable) => {
                self.func.append_load(self.current(), variable, Size::BOOL)
            }
            Selector::Condition(condition) => condition,
        };
        self.close_block(Seam::If(condition))
    }

    /// `tested_at_once` says that the first fork of the regular path comes right after the block.
    pub(super) fn emit_block(
        &mut self,
        block: Block,
        routes: Routes,
        tested_at_once: bool,
    ) -> Option<()> {
        // The block takes the place of a new one that is still empty, and so keeps its identity.
        let func = &mut *self.func;
        let is_vacant = |last: &mut Block| {
            self.is_placed.get(*last).is_none()
                && func.blocks[*last].insts.is_empty()
                && func.blocks[*last].jump.is_none()
        };
        func.layout.pop_if(is_vacant);
        func.layout.push(block);
        match std::mem::replace(&mut func[block].seam, Seam::Join) {
            _ if func[block].jump.is_some() => Some(()),
            Seam::Branch { condition, then, otherwise } if then != otherwise => {
                self.emit_branch(block, condition, [then, otherwise], routes, tested_at_once)
            }
            _ => self.emit_goto(block, self.cfg.succs(block)[0], routes),
        }
    }

    fn emit_goto(&mut self, from: Block, to: Block, routes: Routes) -> Option<()> {
        let route = match to {
            Function::END => Some((Path::default(), Some(Jump::Return))),
            _ => self.paths.route(routes, to),
        };
        let Some((path, jump)) = route else {
            self.recorder.note(|| GotoEvent::Lost { from, to });
            return Some(());
        };
        self.finish_trip(from, Trip { to, settings: Vec::new() }, path, jump)
    }

    fn emit_branch(
        &mut self,
        from: Block,
        condition: Value,
        targets: [Block; 2],
        routes: Routes,
        tested_at_once: bool,
    ) -> Option<()> {
        let [first, second] = targets.map(|target| self.paths.route(routes, target));
        let Some((mut path, jump)) = first.filter(|_| first == second) else {
            self.close_block(Seam::If(condition));
            self.emit_goto(from, targets[0], routes)?;
            self.close_block(Seam::Else);
            self.emit_goto(from, targets[1], routes)?;
            self.close_block(Seam::EndIf);
            return Some(());
        };
        // Both take one route, so the condition only has to set the fork where they part.
        let mut trips = targets.map(|to| Trip { to, settings: Vec::new() });
        let mut rests = [path; 2];
        while let [Some((setting, rest)), Some((other_setting, other_rest))] =
            targets.map(|to| self.paths.turn(path, to))
        {
            rests = [rest, other_rest];
            if setting != other_setting && tested_at_once && path == routes.regular {
                self.paths.fork_mut(path)?.sides = rests;
                self.selector(path, Some(condition));
                break;
            }
            let variable = self.variable(path)?;
            trips[0].settings.push((variable, setting));
            trips[1].settings.push((variable, other_setting));
            if setting != other_setting {
                let value = self.boolean(condition, setting);
                self.func.append_store(self.current(), variable, value);
                break;
            }
            self.func.append_flag(self.current(), variable, setting);
            path = rest;
        }
        let [then, otherwise] = trips;
        self.finish_trip(from, then, rests[0], jump)?;
        self.finish_trip(from, otherwise, rests[1], jump)
    }

    /// Sets the forks of the rest of the way.
    fn finish_trip(
        &mut self,
        from: Block,
        mut trip: Trip,
        mut path: Path,
        jump: Option<Jump>,
    ) -> Option<()> {
        while let Some((setting, rest)) = self.paths.turn(path, trip.to) {
            let variable = self.variable(path)?;
            self.func.append_flag(self.current(), variable, setting);
            trip.settings.push((variable, setting));
            path = rest;
        }
        self.paths.spend(3 * trip.settings.len())?;
        self.recorder.note(|| GotoEvent::Routed {
            from,
            to: trip.to,
            jump,
            settings: trip.settings,
        });
        jump.into_iter().for_each(|jump| _ = self.jump(jump));
        Some(())
    }

    /// One bit that is `when_true` if the condition holds. Old dumps have wider conditions.
    fn boolean(&mut self, condition: Value, when_true: bool) -> Value {
        let (block, size) = (self.current(), self.func[condition].size);
        let inst = match (size.bits, when_true) {
            (1, true) => return condition,
            (1, false) => Inst::alu(Family::Inot, size, [condition.into()]),
            _ => {
                let zero = self.func.append(block, Inst::constant(size, [0]));
                Inst::alu(
                    if when_true { Family::Ine } else { Family::Ieq },
                    Size::BOOL,
                    [condition.into(), zero.into()],
                )
            }
        };
        self.func.append(block, inst)
    }

    fn variable(&mut self, path: Path) -> Option<Local> {
        if let Selector::Variable(variable) = self.selector(path, None) {
            Some(variable)
        } else {
            None
        }
    }

    /// What selects at the path's first fork. The first to ask decides.
    fn selector(&mut self, path: Path, condition: Option<Value>) -> Selector {
        let fork = self.paths.fork_mut(path).expect("only forks are set and tested");
        if let Some(known) = fork.selector {
            return known;
        }
        let (kind, sides) = (fork.kind, fork.sides);
        let name = match kind {
            ForkKind::Select => "path_select",
            ForkKind::Conditional => "path_conditional",
            ForkKind::Break => "path_break",
            ForkKind::Continue => "path_continue",
        };
        let variable = condition.is_none().then(|| self.func.declare_temporary(name, Size::BOOL));
        let selector =
            variable.map_or(Selector::Condition(condition.unwrap_or_default()), Selector::Variable);
        fork.selector = Some(selector);
        self.recorder.note(|| GotoEvent::Fork {
            kind,
            variable,
            sides: sides.map(|side| self.paths.targets(side).to_vec()),
        });
        selector
    }
}
