//! What the runs of one comparison have shown so far.

use super::verdict::{Difference, Reason};
use crate::ir::Module;
use crate::machine::{Outcome, Stop};

#[derive(Default)]
pub(super) struct Tally {
    pub agreed: usize,
    pub steps: u64,
    /// The steps of the earliest run of the first module that finished.
    pub steps_to_finish: Option<u64>,
    pub differences: Vec<Difference>,
    /// Why the first module did not finish on some input.
    pub first_end: Option<Stop>,
    /// Why the second did not, where the first had.
    pub second_end: Option<Stop>,
    /// Whether any lane, on any input, did otherwise than `sample`.
    pub varies: bool,
    /// What one lane was seen to do.
    sample: Option<Vec<u64>>,
    observes: bool,
    /// By function, then block.
    reached: Vec<Vec<bool>>,
}

impl Tally {
    pub fn new(module: &Module) -> Self {
        let reached = module.functions.iter().map(|func| vec![false; func.blocks.len()]).collect();
        Self { reached, ..Self::default() }
    }

    pub fn add_agreement(&mut self, outcome: &Outcome) {
        self.agreed += 1;
        self.add_reached(outcome.reached.iter().flat_map(|blocks| blocks.values()));
        for observed in observed_by_lane(outcome) {
            // A lane whose every write a later lane overwrote looks idle, which is no variation.
            if observed.is_empty() && outcome.lanes_interact {
                continue;
            }
            self.observes |= !observed.is_empty();
            match &self.sample {
                Some(sample) => self.varies |= *sample != observed,
                None => self.sample = Some(observed),
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.agreed += other.agreed;
        self.add_reached(other.reached.iter().flatten());
    }

    pub fn blocks_reached(&self) -> usize {
        self.reached.iter().flatten().filter(|&&is_reached| is_reached).count()
    }

    /// For runs in which no difference showed: why that says nothing of the step.
    pub fn why_it_shows_nothing(&self) -> Option<Reason> {
        if self.agreed == 0 {
            return self.first_end.clone().map(Reason::FirstNeverFinishes);
        }
        if !self.observes {
            return Some(Reason::NothingObservable);
        }
        None
    }

    fn add_reached<'a>(&mut self, blocks: impl Iterator<Item = &'a bool>) {
        for (is_reached, is_reached_there) in self.reached.iter_mut().flatten().zip(blocks) {
            *is_reached |= is_reached_there;
        }
    }
}

/// The defined numbers in each lane's side effects and writes.
fn observed_by_lane(outcome: &Outcome) -> Vec<Vec<u64>> {
    let mut by_lane = Vec::new();
    for trace in &outcome.traces {
        let mut observed = Vec::new();
        for entry in trace {
            observed.extend(entry.operands.iter().filter_map(|operand| operand.cell));
            observed.push(entry.key);
        }
        by_lane.push(observed);
    }
    for write in outcome.written.values().filter(|write| write.defined != 0) {
        by_lane[write.writer.lane].push(write.bits);
    }
    by_lane
}
