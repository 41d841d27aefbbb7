//! What has to stay the same while a case shrinks.

use super::Case;
use crate::check::{Relation, Verdict, compare};
use crate::driver::Driver;
use crate::machine::{Inputs, Machine};

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// After the pass of this name.
    Invalid(&'static str),
    Differs(&'static str),
    MachinesDisagree,
}

impl Failure {
    /// The first thing that goes wrong with the case.
    pub fn find(case: &Case, given: Option<&Inputs>, machine: Machine) -> Option<Self> {
        let differs = |before: &_, after: &_, relation| {
            matches!(compare(before, after, given, relation), Verdict::Differs(_))
        };
        let mut module = case.module.clone();
        let mut driver = Driver::new(&case.pipeline, &module, true);
        let mut before = module.clone();
        while let Some(step) = driver.step(&mut module) {
            let pass = step.invocation.pass.name;
            // A repair that changes nothing has failed too.
            if !driver.violations.is_empty() && step.remark.is_none() {
                return Some(Self::Invalid(pass));
            }
            if step.changed {
                if differs(&before, &module, Relation::OwnPass) {
                    return Some(Self::Differs(pass));
                }
                before = module.clone();
            }
        }
        (machine == Machine::Wave && differs(&module, &module, Relation::Machines))
            .then_some(Self::MachinesDisagree)
    }
}
