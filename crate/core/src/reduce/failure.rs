//! What has to stay the same while a case shrinks.

use super::case::Case;
use crate::check::{CheckedSteps, Difference, Relation, Trials, Verdict, compare};
use crate::machine::{Inputs, Machine};
use crate::pass::Pass;
use crate::passes::lcssa;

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
    /// After this pass.
    Invalid(&'static Pass),
    Differs(&'static Pass),
    /// Without `lcssa` they would disagree for a duller reason, so it has to stay.
    MachinesDisagree {
        after_lcssa: bool,
    },
}

struct Finding {
    symptom: Symptom,
    /// If the symptom is one.
    difference: Option<Box<Difference>>,
}

const SPARE_FUEL: u64 = 1_000;

impl Failure {
    /// The first thing that goes wrong with the case.
    pub fn find(case: &Case, trials: &Trials, machine: Machine) -> Option<Self> {
        let Finding { symptom, difference } = first_finding(case, trials, machine, None)?;
        let steps = difference.as_ref().map_or(0, |difference| difference.steps);
        let inputs = difference.map(|difference| difference.inputs);
        Some(Self { symptom, inputs, trials: trials.clone(), fuel: steps + SPARE_FUEL })
    }

    pub fn recurs_in(&self, case: &Case) -> bool {
        let machine = match self.symptom {
            Symptom::Invalid(_) | Symptom::Differs(_) => Machine::Lane,
            Symptom::MachinesDisagree { .. } => Machine::Wave,
        };
        let finding = first_finding(case, &self.trials, machine, Some(self.fuel));
        finding.is_some_and(|finding| finding.symptom == self.symptom)
    }
}

fn first_finding(
    case: &Case,
    trials: &Trials,
    machine: Machine,
    fuel: Option<u64>,
) -> Option<Finding> {
    let mut steps = CheckedSteps::new(&case.pipeline, case.module.clone(), trials).with_fuel(fuel);
    let mut after_lcssa = false;
    for step in &mut steps {
        let pass = step.progress.invocation.pass;
        after_lcssa |= *pass == lcssa::PASS;
        if step.progress.is_at_fault {
            return Some(Finding { symptom: Symptom::Invalid(pass), difference: None });
        }
        if let Some(Verdict::Differs(difference)) = step.verdict {
            return Some(Finding { symptom: Symptom::Differs(pass), difference: Some(difference) });
        }
    }
    if machine != Machine::Wave {
        return None;
    }
    let result = steps.module();
    let verdict = compare(result, result, trials, Relation::Machines, fuel);
    let Verdict::Differs(difference) = verdict else { return None };
    let symptom = Symptom::MachinesDisagree { after_lcssa };
    Some(Finding { symptom, difference: Some(difference) })
}
