//! Runs two modules on the same inputs, and compares what can be observed.
//!
//! It tests and never proves. It must also never blame an innocent pass, so whatever the first
//! module leaves undefined, the second may make anything.

mod compare;
mod difference;
mod disagreements;
mod excuses;
mod mismatch;
mod pair;
mod rounding;
mod steps;
mod tally;
mod verdict;

pub use compare::{Trials, compare};
pub use mismatch::{Change, EffectChange, Mismatch, Values};
pub use pair::{Pair, Relation, Side};
pub use steps::{CheckedStep, CheckedSteps};
pub use verdict::{Difference, Excuse, Hazard, Link, Reason, Rounding, Verdict};

use crate::analysis::useful_values;
use crate::ir::{Function, Inst};

/// Dead code can be no excuse for a difference.
fn useful_insts(func: &Function) -> impl Iterator<Item = &Inst> {
    let is_useful = useful_values(func);
    func.placed().filter(move |&(_, value)| is_useful[value]).map(|(_, value)| &func[value])
}
