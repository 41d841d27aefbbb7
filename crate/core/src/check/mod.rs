//! Runs two modules on the same inputs, and compares what can be observed.
//!
//! It tests and never proves. It must also never blame an innocent pass, so whatever the first
//! module leaves undefined, the second may make anything.

mod difference;
mod excuses;

pub use difference::{Difference, describe_stop};

use crate::ir::Module;
use crate::limits;
use crate::machine::{Inputs, Machine, Oracle, Outcome, Runner, Stop};
use difference::first_difference;

#[derive(Clone, Debug)]
pub enum Verdict {
    Agrees { inputs: usize, reached: usize, blocks: usize },
    Differs(Box<Difference>),
    Inconclusive(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// One of our passes, which get no excuses.
    OwnPass,
    /// Two dumps from elsewhere.
    Foreign,
    /// One module, on the lane machine and then on the wave machine.
    Machines,
}

/// Seeded inputs that are tried, at most. The steps that they may take in all are bounded too.
const SEEDS: u64 = 2 * Oracle::TURN;
const STEPS: u64 = 8 * limits::CHECK_FUEL;
/// Wild inputs make most loops run for ever, so they are given up on early.
const WILD_FUEL: u64 = limits::CHECK_FUEL / 64;
/// Once one input has finished, a lane gets what all lanes took on that one, or at least this.
const LATER_FUEL: u64 = limits::CHECK_FUEL / 32;
/// How many times slower a step may make a long run before it is taken not to finish.
const SLOWDOWN: u64 = 32;

pub fn compare(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
) -> Verdict {
    compare_within(before, after, given, relation, usual_fuel(given))
}

/// One given input may take the time that all seeded ones would.
pub fn usual_fuel(given: Option<&Inputs>) -> u64 {
    limits::CHECK_FUEL * if given.is_some() { 2 * SEEDS } else { 1 }
}

/// `fuel` is how many instructions each lane of `before` may run on each input.
pub fn compare_within(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
    fuel: u64,
) -> Verdict {
    let machine = if relation == Relation::Machines { Machine::Wave } else { Machine::Lane };
    if let Some(reason) = machine.refusal(after) {
        return Verdict::Inconclusive(reason.into());
    }
    let runners = [Runner::new(before, Machine::Lane), Runner::new(after, machine)];
    let mut tally = Tally::new(after);
    for seed in 0..if given.is_some() { 1 } else { SEEDS } {
        let inputs = given.cloned().unwrap_or_else(|| Inputs { seed, ..Inputs::default() });
        let fuel = match tally.first_finished {
            _ if given.is_none() && Oracle::is_wild(seed) => fuel.min(WILD_FUEL),
            Some(steps) => fuel.min(steps.max(LATER_FUEL)),
            None => fuel,
        };
        let oracle = &mut Oracle::new(inputs.seed);
        let first = runners[0].run(&inputs, oracle, fuel);
        tally.steps += first.steps;
        if let Some(stop) = &first.stop {
            tally.skipped.get_or_insert_with(|| describe_stop(before, stop));
        } else {
            tally.first_finished.get_or_insert(first.steps);
            let slowed = SLOWDOWN * first.steps / inputs.lanes as u64;
            let second =
                runners[1].run(&inputs, oracle, slowed.max(limits::CHECK_FUEL.min(2 * fuel)));
            tally.steps += second.steps;
            if let Some(stop @ (Stop::OutOfFuel | Stop::OutOfMemory)) = &second.stop {
                tally.unfinished = Some(format!(
                    "the first run finishes, but the second {}",
                    describe_stop(after, stop)
                ));
            } else if let Some(difference) = first_difference(
                [before, after],
                [&first, &second],
                &inputs,
                given.is_some(),
                relation,
            ) {
                tally.differences.push(difference);
                if relation != Relation::Foreign {
                    break;
                }
            } else {
                tally.add_agreement(&second);
            }
        }
        if tally.steps > STEPS {
            break;
        }
    }
    tally.verdict([before, after], relation, given.is_some())
}

#[derive(Default)]
struct Tally {
    agreed: usize,
    steps: u64,
    /// The steps of the first run that finished.
    first_finished: Option<u64>,
    differences: Vec<Difference>,
    /// Why the first module did not finish on some input, and why the second did not.
    skipped: Option<String>,
    unfinished: Option<String>,
    reached: Vec<Vec<bool>>,
    /// What one lane was seen to do, and whether any other lane or input did otherwise.
    sample: Option<Vec<u64>>,
    observes: bool,
    varies: bool,
}

impl Tally {
    fn new(module: &Module) -> Self {
        Self {
            reached: module.functions.iter().map(|func| vec![false; func.blocks.len()]).collect(),
            ..Self::default()
        }
    }

    fn add_agreement(&mut self, outcome: &Outcome) {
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

    fn verdict(mut self, modules: [&Module; 2], relation: Relation, is_given: bool) -> Verdict {
        if !self.differences.is_empty() {
            return match excuses::excuse(modules, relation, &mut self.differences, self.agreed) {
                Some(reason) => Verdict::Inconclusive(reason),
                None => Verdict::Differs(Box::new(self.differences.swap_remove(0))),
            };
        }
        let reason = match () {
            _ if let Some(reason) = self.unfinished => reason,
            _ if self.agreed == 0 => {
                format!("on every input tried, the program {}", self.skipped.unwrap_or_default())
            }
            _ if !self.observes => {
                "nothing observable: the program writes no buffer and no output".into()
            }
            _ if !self.varies && !is_given => {
                "the outputs never vary with the inputs, so agreeing shows little".into()
            }
            _ => {
                let reached = self.reached.iter().flatten().filter(|&&reached| reached).count();
                let blocks = modules[1].functions.iter().map(|func| func.layout.len()).sum();
                return Verdict::Agrees { inputs: self.agreed, reached, blocks };
            }
        };
        Verdict::Inconclusive(reason)
    }
}
