//! What has to stay the same while a case shrinks.

use super::Case;
use crate::check::{Relation, Verdict, compare_within, usual_fuel};
use crate::driver::Driver;
use crate::machine::{Inputs, Machine};

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    given: Option<Inputs>,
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
    pub fn find(case: &Case, given: Option<&Inputs>, machine: Machine) -> Option<Self> {
        let (symptom, steps) = first_symptom(case, given, machine, usual_fuel(given))?;
        Some(Self { symptom, given: given.cloned(), fuel: steps + SPARE_FUEL })
    }

    pub fn recurs_in(&self, case: &Case) -> bool {
        let machine = match self.symptom {
            Symptom::MachinesDisagree { .. } => Machine::Wave,
            _ => Machine::Lane,
        };
        let found = first_symptom(case, self.given.as_ref(), machine, self.fuel);
        found.is_some_and(|(symptom, _)| symptom == self.symptom)
    }
}

/// With the steps that it took to show it.
fn first_symptom(
    case: &Case,
    given: Option<&Inputs>,
    machine: Machine,
    fuel: u64,
) -> Option<(Symptom, u64)> {
    let steps_to_differ = |before: &_, after: &_, relation| match compare_within(
        before, after, given, relation, fuel,
    ) {
        Verdict::Differs(difference) => Some(difference.steps),
        _ => None,
    };
    let mut module = case.module.clone();
    let mut driver = Driver::new(&case.pipeline, &module, true);
    let (mut before, mut after_lcssa) = (module.clone(), false);
    while let Some(step) = driver.step(&mut module) {
        let pass = step.invocation.pass.name;
        after_lcssa |= pass == "lcssa";
        if step.is_at_fault {
            return Some((Symptom::Invalid(pass), 0));
        }
        if step.changed && driver.violations.is_empty() {
            if let Some(steps) = steps_to_differ(&before, &module, Relation::OwnPass) {
                return Some((Symptom::Differs(pass), steps));
            }
            before = module.clone();
        }
    }
    let steps =
        (machine == Machine::Wave).then(|| steps_to_differ(&module, &module, Relation::Machines));
    Some((Symptom::MachinesDisagree { after_lcssa }, steps??))
}
