//! What has to stay the same while a case shrinks.

use super::Case;
use crate::check::{Difference, Relation, Trials, Verdict, compare_trials};
use crate::driver::Driver;
use crate::machine::{Inputs, Machine};

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    /// For a difference, an input that shows it.
    pub inputs: Option<Inputs>,
    trials: Trials,
    /// A cut often makes a loop endless, so smaller cases get little more fuel than the first took.
    fuel: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symptom {
    /// After the pass of this name.
    Invalid(&'static str),
    Differs(&'static str),
    /// Without `lcssa` they would disagree for a duller reason, so it has to stay.
    MachinesDisagree {
        after_lcssa: bool,
    },
}

const SPARE_FUEL: u64 = 1_000;

impl Failure {
    /// The first thing that goes wrong with the case.
    pub fn find(case: &Case, trials: &Trials, machine: Machine) -> Option<Self> {
        let (symptom, difference) = first_symptom(case, trials, machine, None)?;
        let steps = difference.as_ref().map_or(0, |difference| difference.steps);
        let inputs = difference.map(|difference| difference.inputs);
        Some(Self { symptom, inputs, trials: trials.clone(), fuel: steps + SPARE_FUEL })
    }

    pub fn recurs_in(&self, case: &Case) -> bool {
        let machine = match self.symptom {
            Symptom::MachinesDisagree { .. } => Machine::Wave,
            _ => Machine::Lane,
        };
        let found = first_symptom(case, &self.trials, machine, Some(self.fuel));
        found.is_some_and(|(symptom, _)| symptom == self.symptom)
    }
}

/// With the difference, if the symptom is one.
fn first_symptom(
    case: &Case,
    trials: &Trials,
    machine: Machine,
    fuel: Option<u64>,
) -> Option<(Symptom, Option<Difference>)> {
    let difference = |before: &_, after: &_, relation| match compare_trials(
        before, after, trials, relation, fuel,
    ) {
        Verdict::Differs(difference) => Some(*difference),
        _ => None,
    };
    let mut module = case.module.clone();
    let mut driver = Driver::new(&case.pipeline, &module);
    let (mut before, mut after_lcssa) = (module.clone(), false);
    while let Some(step) = driver.step(&mut module) {
        let pass = step.invocation.pass.name;
        after_lcssa |= pass == "lcssa";
        if step.is_at_fault {
            return Some((Symptom::Invalid(pass), None));
        }
        if step.changed && driver.violations.is_empty() {
            if let Some(found) = difference(&before, &module, Relation::OwnPass) {
                return Some((Symptom::Differs(pass), Some(found)));
            }
            before = module.clone();
        }
    }
    if machine != Machine::Wave {
        return None;
    }
    let found = difference(&module, &module, Relation::Machines)?;
    Some((Symptom::MachinesDisagree { after_lcssa }, Some(found)))
}
