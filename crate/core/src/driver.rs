//! Runs a pipeline, one pass at a time.

use crate::event::Recorder;
use crate::ir::{Function, Id, Local, Module};
use crate::limits;
use crate::passes::{Context, Kind, NO_REPAIR, Need};
use crate::pipeline::{Invocation, Item, Pipeline};
use crate::verify::{Violation, verify};

/// A place in a pipeline. It follows `repeat` around until a round changes nothing.
pub struct Driver<'a> {
    pipeline: &'a Pipeline,
    next: usize,
    repeats: Vec<Repeat>,
    verifies: bool,
    /// What is wrong with the module as it now is. Empty if the driver does not verify.
    pub violations: Vec<Violation>,
}

struct Repeat {
    start: usize,
    round: usize,
    changed: bool,
}

pub struct Progress<'a> {
    pub invocation: &'a Invocation,
    /// The index in the pipeline.
    pub item: usize,
    /// Of the innermost `repeat`, counting from 1.
    pub round: Option<usize>,
    pub changed: bool,
    /// The module is invalid, and the pass had promised otherwise.
    pub is_at_fault: bool,
    /// Why the work is not finished. It completes "The pass ...".
    pub remark: Option<String>,
}

impl<'a> Driver<'a> {
    pub fn new(pipeline: &'a Pipeline, module: &Module, verifies: bool) -> Self {
        let violations = if verifies { verify(module) } else { Vec::new() };
        Self { pipeline, next: 0, repeats: Vec::new(), verifies, violations }
    }

    /// Runs the next pass, if there is one.
    pub fn step(&mut self, module: &mut Module) -> Option<Progress<'a>> {
        let invocation = loop {
            self.next += 1;
            match self.pipeline.items.get(self.next - 1)? {
                Item::Pass(invocation) => break invocation,
                Item::Repeat => {
                    self.repeats.push(Repeat { start: self.next, round: 1, changed: false })
                }
                Item::EndRepeat => {
                    let Repeat { start, round, changed } = self.repeats.pop()?;
                    if changed && round < limits::REPEAT_ROUNDS {
                        self.repeats.push(Repeat { start, round: round + 1, changed: false });
                        self.next = start;
                    }
                }
            }
        };
        let (changed, mut remark) = invocation.apply(module, &self.violations, None);
        self.repeats.iter_mut().for_each(|repeat| repeat.changed |= changed);
        let was_valid = self.violations.is_empty();
        if changed && self.verifies {
            self.violations = verify(module);
        }
        let has_repaired = invocation.pass.kind == Kind::Repair && remark.is_none();
        let may_break = invocation.options.iter().any(|(option, _)| **option == NO_REPAIR);
        let is_at_fault = !self.violations.is_empty() && (was_valid || has_repaired) && !may_break;
        let round = self.repeats.last().map(|repeat| repeat.round);
        if changed && round == Some(limits::REPEAT_ROUNDS) {
            let limit = limits::REPEAT_ROUNDS;
            remark =
                Some(format!("still makes changes after {limit} rounds, the limit of `repeat`"));
        }
        Some(Progress { invocation, item: self.next - 1, round, changed, is_at_fault, remark })
    }
}

impl Invocation {
    /// Runs the pass on each function that has what it needs. Returns whether any changed, and
    /// why one was left alone. `recorded` names the one function whose events are wanted.
    pub fn apply(
        &self,
        module: &mut Module,
        violations: &[Violation],
        mut recorded: Option<(usize, &mut Recorder)>,
    ) -> (bool, Option<String>) {
        let (mut changed, mut remark, mut quiet) = (false, None, Recorder::off());
        for (index, func) in module.functions.iter_mut().enumerate() {
            let own = violations.iter().filter(|violation| violation.function == index);
            let recorder = recorded
                .as_mut()
                .filter(|(wanted, _)| *wanted == index)
                .map_or(&mut quiet, |(_, on)| on);
            let refusal = self.unmet_need(func, own);
            let mut context =
                Context { options: &self.options, globals: &module.globals, recorder, refusal };
            let first_new = Local::new(func.locals.len());
            if context.refusal.is_none() && (self.pass.run)(func, &mut context) {
                changed = true;
                func.settle_names(first_new, &module.globals);
                if self.pass.kind != Kind::Analysis {
                    func.insts.values_mut().for_each(|inst| inst.divergent = None);
                }
            }
            remark = remark.or(context.refusal);
        }
        (changed, remark)
    }

    fn unmet_need<'v>(
        &self,
        func: &Function,
        mut violations: impl Iterator<Item = &'v Violation> + Clone,
    ) -> Option<String> {
        if let Some(malformed) = violations.clone().find(|violation| !violation.is_dominance) {
            return Some(format!("needs a valid function, but {}", malformed.message));
        }
        let need = self.pass.needs.iter().find(|need| match need {
            Need::Structured => !func.is_structured(),
            Need::ValidSsa => violations.next().is_some(),
            Need::NoContinueConstruct => func.has_continue_constructs(),
        })?;
        Some(format!("needs {}: run {} first", need.description(), need.provider()))
    }
}

impl Pipeline {
    /// Runs to the end, and returns what is wrong with the result.
    pub fn run(&self, module: &mut Module) -> Vec<Violation> {
        let mut driver = Driver::new(self, module, true);
        while driver.step(module).is_some() {}
        driver.violations
    }
}
