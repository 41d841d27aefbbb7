//! Runs two modules on the same inputs, and compares what can be observed.
//!
//! It tests and never proves. It must also never blame an innocent pass, so whatever the first
//! module leaves undefined, the second may make anything.

mod difference;
mod excuses;
mod tally;

pub use difference::{Difference, describe_stop};

use crate::ir::Module;
use crate::limits;
use crate::machine::{Inputs, Machine, Oracle, Runner, Stop};
use difference::first_difference;
use tally::Tally;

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

/// The inputs on which two modules are compared.
#[derive(Clone, Debug)]
pub struct Trials {
    /// Tried first, in order.
    pub given: Vec<Inputs>,
    pub adds_seeded: bool,
}

impl Trials {
    pub fn seeded() -> Self {
        Self { given: Vec::new(), adds_seeded: true }
    }

    pub fn only(inputs: &Inputs) -> Self {
        Self { given: vec![inputs.clone()], adds_seeded: false }
    }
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

/// On the one input that is given, or else on seeded ones.
pub fn compare(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
) -> Verdict {
    compare_within(before, after, given, relation, usual_fuel(given))
}

/// `fuel` is how many instructions each lane of `before` may run on each input.
pub fn compare_within(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
    fuel: u64,
) -> Verdict {
    let trials = given.map_or_else(Trials::seeded, Trials::only);
    compare_trials(before, after, &trials, relation, Some(fuel))
}

/// Each given input is judged apart from the seeded ones, so that one more input never hides a
/// difference or a doubt. Without `fuel`, each run gets the usual amount.
pub fn compare_trials(
    before: &Module,
    after: &Module,
    trials: &Trials,
    relation: Relation,
    fuel: Option<u64>,
) -> Verdict {
    let machine = if relation == Relation::Machines { Machine::Wave } else { Machine::Lane };
    if let Some(reason) = machine.refusal(after) {
        return Verdict::Inconclusive(reason.into());
    }
    let runners = [Runner::new(before, Machine::Lane), Runner::new(after, machine)];
    let mut rounds: Vec<Option<&Inputs>> = trials.given.iter().map(Some).collect();
    if trials.adds_seeded {
        rounds.push(None);
    }

    let mut agreements = Tally::new(after);
    let mut doubt = None;
    let mut why_nothing_shows = String::from("there is no input to try");
    for given in rounds {
        let fuel = fuel.unwrap_or(usual_fuel(given));
        let mut tally = run_round([before, after], &runners, given, relation, fuel);
        if !tally.differences.is_empty() {
            let differences = &mut tally.differences;
            match excuses::excuse([before, after], relation, differences, tally.agreed) {
                Some(reason) => doubt = Some(reason),
                None => return Verdict::Differs(Box::new(differences.swap_remove(0))),
            }
        } else if tally.unfinished.is_some() {
            doubt = tally.unfinished;
        } else if let Some(reason) = tally.why_it_shows_nothing(given.is_some()) {
            why_nothing_shows = reason;
        } else {
            agreements.merge(&tally);
        }
    }

    if let Some(reason) = doubt {
        return Verdict::Inconclusive(reason);
    }
    if agreements.agreed == 0 {
        return Verdict::Inconclusive(why_nothing_shows);
    }
    let blocks = after.functions.iter().map(|func| func.layout.len()).sum();
    Verdict::Agrees { inputs: agreements.agreed, reached: agreements.blocks_reached(), blocks }
}

/// One given input may take the time that all seeded ones would.
fn usual_fuel(given: Option<&Inputs>) -> u64 {
    limits::CHECK_FUEL * if given.is_some() { 2 * SEEDS } else { 1 }
}

/// Runs both modules on the given input, or else on the seeded ones.
fn run_round(
    [before, after]: [&Module; 2],
    runners: &[Runner; 2],
    given: Option<&Inputs>,
    relation: Relation,
    fuel: u64,
) -> Tally {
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
            if let Some(stop @ (Stop::OutOfFuel | Stop::OutOfMemory | Stop::OutOfStack)) =
                &second.stop
            {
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
    tally
}
