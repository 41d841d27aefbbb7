//! Turns each goto into the fork settings and the jump that take it to its target.
//!
//! A branch becomes one of three things, from the shortest to the most general:
//!
//! | its two targets | it becomes |
//! |---|---|
//! | part at the fork that is tested next | nothing: that `if` tests the branch's condition |
//! | are on one route | `path_select = %c`, at the fork where they part |
//! | are on different routes | `if %c { one goto } else { the other }` |

use super::budget::OverBudget;
use super::events::{ForkKind, GotoEvent};
use super::paths::{Fork, Path, Route, Routes, Selector};
use super::state::Structurizer;
use crate::ir::{Block, Function, Jump, Local, Seam, Value};

/// A goto, part of the way down its route's tree of forks.
struct Goto {
    from: Block,
    to: Block,
    jump: Option<Jump>,
    /// The forks that it has set.
    settings: Vec<(Local, bool)>,
    /// Those that it has yet to set.
    rest: Path,
}

#[derive(Clone, Copy)]
struct Branch {
    from: Block,
    condition: Value,
    then: Block,
    otherwise: Block,
}

impl Goto {
    fn new(from: Block, to: Block, route: Route) -> Self {
        Self { from, to, jump: route.jump, settings: Vec::new(), rest: route.path }
    }

    fn take_fork(&mut self, fork: Fork, variable: Local, setting: bool) {
        self.settings.push((variable, setting));
        self.rest = fork.side(setting);
    }
}

impl Structurizer<'_> {
    /// `tested_next` is the path whose first fork is tested right after the block, if any.
    pub fn emit_block(
        &mut self,
        block: Block,
        routes: Routes,
        tested_next: Option<Path>,
    ) -> Result<(), OverBudget> {
        let seam = self.body.add_block(block);
        if self.body.ends_in_jump() {
            // Control never reaches the goto.
            return Ok(());
        }
        match seam {
            Seam::Branch { condition, then, otherwise } if then != otherwise => {
                let branch = Branch { from: block, condition, then, otherwise };
                self.route_branch(branch, routes, tested_next)
            }
            _ => self.route_goto(block, self.cfg.succs(block)[0], routes),
        }
    }

    /// Opens an `if` on the path's first fork.
    pub fn test_fork(&mut self, path: Path) {
        let fork = self.paths.fork(path).expect("only forks are tested");
        let condition = if let Some(Selector::Condition(condition)) = fork.selector {
            condition
        } else {
            let variable = self.fork_variable(path, fork);
            self.body.load_flag(variable)
        };
        self.body.add_seam(Seam::If(condition));
    }

    fn route_goto(&mut self, from: Block, to: Block, routes: Routes) -> Result<(), OverBudget> {
        self.body.stand_for_goto(from);
        let route = if to == Function::END {
            Some(Route { path: Path::NOWHERE, jump: Some(Jump::Return) })
        } else {
            self.paths.route_to(routes, to)
        };
        let Some(route) = route else {
            self.recorder.note(|| GotoEvent::Lost { from, to });
            return Ok(());
        };
        self.finish_goto(Goto::new(from, to, route))
    }

    fn route_branch(
        &mut self,
        branch: Branch,
        routes: Routes,
        tested_next: Option<Path>,
    ) -> Result<(), OverBudget> {
        let then_route = self.paths.route_to(routes, branch.then);
        let else_route = self.paths.route_to(routes, branch.otherwise);
        match then_route {
            Some(route) if then_route == else_route => {
                self.route_together(branch, route, tested_next)
            }
            _ => self.route_apart(branch, routes),
        }
    }

    fn route_apart(&mut self, branch: Branch, routes: Routes) -> Result<(), OverBudget> {
        self.body.add_seam(Seam::If(branch.condition));
        self.route_goto(branch.from, branch.then, routes)?;
        self.body.add_seam(Seam::Else);
        self.route_goto(branch.from, branch.otherwise, routes)?;
        self.body.add_seam(Seam::EndIf);
        Ok(())
    }

    /// Past the fork where they part, both gotos set their forks, with no `if`. A setting for the
    /// way that is not taken is overwritten before it is tested, or is never tested.
    fn route_together(
        &mut self,
        branch: Branch,
        route: Route,
        tested_next: Option<Path>,
    ) -> Result<(), OverBudget> {
        let mut then = Goto::new(branch.from, branch.then, route);
        let mut otherwise = Goto::new(branch.from, branch.otherwise, route);
        if tested_next == Some(route.path)
            && let Some(fork) = self.fork_on_condition(branch, route.path)
        {
            self.choose_selector(route.path, fork, Selector::Condition(branch.condition));
            then.rest = fork.if_true;
            otherwise.rest = fork.if_false;
        } else {
            self.set_shared_forks(branch.condition, &mut then, &mut otherwise);
        }
        self.finish_goto(then)?;
        self.finish_goto(otherwise)
    }

    /// The path's first fork, if the branch's targets part there, turned so that true leads where
    /// the branch's true does.
    fn fork_on_condition(&self, branch: Branch, path: Path) -> Option<Fork> {
        let fork = self.paths.fork(path)?;
        let if_true = fork.side(self.paths.setting_for(fork, branch.then));
        let if_false = fork.side(self.paths.setting_for(fork, branch.otherwise));
        if if_true == if_false {
            return None;
        }
        Some(Fork { if_true, if_false, ..fork })
    }

    /// Sets the forks down to the one where the gotos part, which the condition sets.
    fn set_shared_forks(&mut self, condition: Value, then: &mut Goto, otherwise: &mut Goto) {
        while let Some(fork) = self.paths.fork(then.rest) {
            let variable = self.fork_variable(then.rest, fork);
            let then_setting = self.paths.setting_for(fork, then.to);
            let else_setting = self.paths.setting_for(fork, otherwise.to);
            then.take_fork(fork, variable, then_setting);
            otherwise.take_fork(fork, variable, else_setting);
            if then_setting != else_setting {
                self.body.set_flag_by(variable, condition, then_setting);
                return;
            }
            self.body.set_flag(variable, then_setting);
        }
    }

    /// Sets the forks of the rest of the way, and jumps.
    fn finish_goto(&mut self, mut goto: Goto) -> Result<(), OverBudget> {
        while let Some(fork) = self.paths.fork(goto.rest) {
            let variable = self.fork_variable(goto.rest, fork);
            let setting = self.paths.setting_for(fork, goto.to);
            self.body.set_flag(variable, setting);
            goto.take_fork(fork, variable, setting);
        }
        let Goto { from, to, jump, settings, .. } = goto;
        // A setting is a constant, a deref and a store.
        self.budget.spend(3 * settings.len())?;
        self.recorder.note(|| GotoEvent::Routed { from, to, jump, settings });
        if let Some(jump) = jump {
            self.body.add_jump(jump);
        }
        Ok(())
    }

    /// The variable of the path's first fork, which is declared when it is first needed.
    fn fork_variable(&mut self, path: Path, fork: Fork) -> Local {
        match fork.selector {
            Some(Selector::Variable(variable)) => variable,
            Some(Selector::Condition(_)) => unreachable!("only its own branch comes to this fork"),
            None => {
                let variable = self.body.declare_flag(variable_name(fork.kind));
                self.choose_selector(path, fork, Selector::Variable(variable));
                variable
            }
        }
    }

    fn choose_selector(&mut self, path: Path, fork: Fork, selector: Selector) {
        self.paths.replace_fork(path, Fork { selector: Some(selector), ..fork });
        let variable = match selector {
            Selector::Variable(variable) => Some(variable),
            Selector::Condition(_) => None,
        };
        self.recorder.note(|| {
            let sides = [fork.if_true, fork.if_false].map(|side| self.paths.targets(side).to_vec());
            GotoEvent::Fork { kind: fork.kind, variable, sides }
        });
    }
}

fn variable_name(kind: ForkKind) -> &'static str {
    match kind {
        ForkKind::Select => "path_select",
        ForkKind::Conditional => "path_conditional",
        ForkKind::Break => "path_break",
        ForkKind::Continue => "path_continue",
    }
}
