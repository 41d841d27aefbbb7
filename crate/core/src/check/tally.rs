//! What the runs of one comparison have shown so far.

use super::Difference;
use crate::ir::Module;
use crate::machine::Outcome;

#[derive(Default)]
pub(super) struct Tally {
    pub agreed: usize,
    pub steps: u64,
    /// The steps of the first run that finished.
    pub first_finished: Option<u64>,
    pub differences: Vec<Difference>,
    /// Why the first module did not finish on some input, and why the second did not.
    pub skipped: Option<String>,
    pub unfinished: Option<String>,
    reached: Vec<Vec<bool>>,
    /// What one lane was seen to do, and whether any other lane or input did otherwise.
    sample: Option<Vec<u64>>,
    observes: bool,
    varies: bool,
}

impl Tally {
    pub fn new(module: &Module) -> Self {
        Self {
            reached: module.functions.iter().map(|func| vec![false; func.blocks.len()]).collect(),
            ..Self::default()
        }
    }

    pub fn add_agreement(&mut self, outcome: &Outcome) {
        self.agreed += 1;
        for (all, now) in self.reached.iter_mut().zip(&outcome.reached) {
            all.iter_mut().zip(now.values()).for_each(|(all, now)| *all |= now);
        }
        let mut by_lane: Vec<Vec<u64>> = outcome
            .traces
            .iter()
            .map(|trace| {
                trace
                    .iter()
                    .flat_map(|entry| entry.operands.iter().flatten().chain([&entry.key]))
                    .copied()
                    .collect()
            })
            .collect();
        outcome
            .written
            .values()
            .filter(|seen| seen.defined != 0)
            .for_each(|seen| by_lane[seen.writer.lane].push(seen.bits));
        self.observes |= by_lane.iter().any(|seen| !seen.is_empty());
        // A lane whose every write a later lane overwrote looks idle, which is no variation.
        for seen in by_lane.into_iter().filter(|seen| !seen.is_empty() || !outcome.lanes_talked) {
            self.varies |= *self.sample.get_or_insert_with(|| seen.clone()) != seen;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.agreed += other.agreed;
        let blocks = self.reached.iter_mut().flatten();
        for (is_reached, is_reached_there) in blocks.zip(other.reached.iter().flatten()) {
            *is_reached |= is_reached_there;
        }
    }

    pub fn blocks_reached(&self) -> usize {
        self.reached.iter().flatten().filter(|&&is_reached| is_reached).count()
    }

    /// For runs in which no difference showed: why that says nothing of the step.
    pub fn why_it_shows_nothing(&self, is_given: bool) -> Option<String> {
        if self.agreed == 0 {
            let stop = self.skipped.as_deref().unwrap_or_default();
            return Some(format!("on every input tried, the program {stop}"));
        }
        if !self.observes {
            return Some("nothing observable: the program writes no buffer and no output".into());
        }
        if !self.varies && !is_given {
            return Some("the outputs never vary with the inputs, so agreeing shows little".into());
        }
        None
    }
}
