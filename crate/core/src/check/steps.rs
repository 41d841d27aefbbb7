//! Runs a pipeline, and compares the module after each step with the one from before it.

use super::compare::{Trials, compare};
use super::pair::Relation;
use super::verdict::Verdict;
use crate::driver::{Driver, Progress};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::verify::Violation;

/// An iterator that runs one pass for each item.
///
/// A step that leaves the module invalid is not compared. The next valid one answers for both.
pub struct CheckedSteps<'a> {
    driver: Driver<'a>,
    module: Module,
    last_compared: Module,
    trials: &'a Trials,
    fuel: Option<u64>,
    compares_invalid_steps: bool,
}

pub struct CheckedStep<'a> {
    pub progress: Progress<'a>,
    /// What is wrong with the module after the step.
    pub violations: Vec<Violation>,
    /// `None` if the step changed nothing, or was not compared.
    pub verdict: Option<Verdict>,
}

impl<'a> CheckedSteps<'a> {
    pub fn new(pipeline: &'a Pipeline, module: Module, trials: &'a Trials) -> Self {
        Self {
            driver: Driver::new(pipeline, &module),
            last_compared: module.clone(),
            module,
            trials,
            fuel: None,
            compares_invalid_steps: false,
        }
    }

    /// `fuel` is as for [`compare`].
    pub fn with_fuel(self, fuel: Option<u64>) -> Self {
        Self { fuel, ..self }
    }

    /// For tests of faults: a module with a misplaced definition or jump can still be run.
    pub fn comparing_invalid_steps(self) -> Self {
        Self { compares_invalid_steps: true, ..self }
    }

    /// As the latest step left it.
    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn into_module(self) -> Module {
        self.module
    }

    fn compare_with_last(&mut self) -> Verdict {
        let before = std::mem::replace(&mut self.last_compared, self.module.clone());
        compare(&before, &self.module, self.trials, Relation::OwnPass, self.fuel)
    }
}

impl<'a> Iterator for CheckedSteps<'a> {
    type Item = CheckedStep<'a>;

    fn next(&mut self) -> Option<CheckedStep<'a>> {
        let progress = self.driver.step(&mut self.module)?;
        let violations = self.driver.violations.clone();
        let mut verdict = None;
        if progress.changed && (violations.is_empty() || self.compares_invalid_steps) {
            verdict = Some(self.compare_with_last());
        }
        Some(CheckedStep { progress, violations, verdict })
    }
}
