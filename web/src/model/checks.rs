//! What the checking worker has found.

use std::collections::BTreeMap;

use phiscope_protocol::{State, Target, Verdict};

/// Of the current program and inputs.
#[derive(Default)]
pub struct Checks {
    pub verdicts: BTreeMap<Target, Verdict>,
    /// Those whose checking the user stopped.
    pub stopped: Vec<Target>,
}

/// It goes on from the state in which it began, whatever the user looks at meanwhile.
pub struct Reduction {
    pub from: State,
    pub target: Target,
    pub smallest: Option<State>,
}
