//! Chooses the inputs and the fuel, runs both modules, and comes to a verdict.

use super::difference::{fill_in, first_difference, with_buffers_spelled_out};
use super::excuses::judge_differences;
use super::pair::{Pair, Relation};
use super::tally::Tally;
use super::verdict::{Difference, Reason, Verdict};
use crate::ir::Module;
use crate::limits;
use crate::machine::{Inputs, Machine, Oracle, Runner, Stop};

/// Each given input is judged apart from the seeded ones, so that one more input never hides a
/// difference or a doubt.
///
/// `fuel` is how many instructions each lane of `before` may run on each input, if not the usual.
pub fn compare(
    before: &Module,
    after: &Module,
    trials: &Trials,
    relation: Relation,
    fuel: Option<u64>,
) -> Verdict {
    let machine = if relation == Relation::Machines { Machine::Wave } else { Machine::Lane };
    if let Some(refusal) = machine.refusal(after) {
        return Verdict::Inconclusive(Reason::MachineRefuses(refusal));
    }
    let comparison = Comparison {
        before: Runner::new(before, Machine::Lane),
        after: Runner::new(after, machine),
        relation,
    };

    let mut agreements = Tally::new(after);
    let mut doubt = None;
    let mut why_nothing_shows = Reason::NoInput;
    for round in trials.rounds() {
        let tally = comparison.run_round(round, fuel.unwrap_or(round.usual_fuel()));
        if !tally.differences.is_empty() {
            let modules = comparison.modules();
            match judge_differences(modules, relation, tally.differences, tally.agreed) {
                Verdict::Inconclusive(reason) => doubt = Some(reason),
                Verdict::Differs(mut difference) => {
                    comparison.fill_in_chains(&mut difference);
                    return Verdict::Differs(difference);
                }
                other => return other,
            }
        } else if let Some(end) = tally.second_end {
            doubt = Some(Reason::SecondDoesNotFinish(end));
        } else if let Some(reason) = tally.why_it_shows_nothing() {
            why_nothing_shows = reason;
        } else if matches!(round, Round::Seeded) && !tally.varies {
            why_nothing_shows = Reason::OutputsNeverVary;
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

/// The inputs on which two modules are compared.
#[derive(Clone, Debug)]
pub struct Trials {
    /// Tried first, in order.
    pub given: Vec<Inputs>,
    pub adds_seeded: bool,
}

/// Inputs that are judged together.
#[derive(Clone, Copy)]
enum Round<'a> {
    Given(&'a Inputs),
    Seeded,
}

struct Comparison<'a> {
    before: Runner<'a>,
    after: Runner<'a>,
    relation: Relation,
}

/// Seeded inputs that are tried, at most. The steps that they may take in all are bounded too.
const SEEDS: u64 = 2 * Oracle::SEED_PERIOD;
const STEPS: u64 = 8 * limits::CHECK_FUEL;
/// Inputs of any bits at all make most loops run for ever, so they are given up on early.
const ANY_BITS_FUEL: u64 = limits::CHECK_FUEL / 64;
/// Once one input has finished, a lane gets what all lanes took on that one, or at least this.
const LATER_FUEL: u64 = limits::CHECK_FUEL / 32;
/// How many times slower a step may make a long run before it is taken not to finish.
const SLOWDOWN: u64 = 32;

impl Trials {
    pub fn seeded() -> Self {
        Self { given: Vec::new(), adds_seeded: true }
    }

    pub fn only(inputs: &Inputs) -> Self {
        Self { given: vec![inputs.clone()], adds_seeded: false }
    }

    fn rounds(&self) -> Vec<Round<'_>> {
        let mut rounds: Vec<_> = self.given.iter().map(Round::Given).collect();
        if self.adds_seeded {
            rounds.push(Round::Seeded);
        }
        rounds
    }
}

impl Round<'_> {
    fn usual_fuel(self) -> u64 {
        match self {
            // One given input may take the time that all seeded ones would.
            Self::Given(_) => 2 * SEEDS * limits::CHECK_FUEL,
            Self::Seeded => limits::CHECK_FUEL,
        }
    }
}

impl Comparison<'_> {
    fn modules(&self) -> Pair<&Module> {
        Pair { before: self.before.module, after: self.after.module }
    }

    fn run_round(&self, round: Round, fuel: u64) -> Tally {
        let mut tally = Tally::new(self.after.module);
        if let Round::Given(inputs) = round {
            self.run_both(round, inputs, fuel, &mut tally);
            return tally;
        }
        for seed in 0..SEEDS {
            let inputs = Inputs { seed, ..Inputs::default() };
            self.run_both(round, &inputs, fuel_for_seed(seed, fuel, &tally), &mut tally);
            // A foreign step's excuse depends on how many inputs show a difference.
            let is_settled = !tally.differences.is_empty() && self.relation != Relation::Foreign;
            if is_settled || tally.steps > STEPS {
                break;
            }
        }
        tally
    }

    fn run_both(&self, round: Round, inputs: &Inputs, fuel: u64, tally: &mut Tally) {
        let oracle = &mut Oracle::new(inputs.seed);
        let first = self.before.run(inputs, oracle, fuel);
        tally.steps += first.steps;
        if let Some(stop) = &first.stop {
            if tally.first_end.is_none() {
                tally.first_end = Some(stop.clone());
            }
            return;
        }
        tally.steps_to_finish.get_or_insert(first.steps);

        let slowed = SLOWDOWN * first.steps / inputs.lanes as u64;
        let second_fuel = slowed.max(limits::CHECK_FUEL.min(2 * fuel));
        let second = self.after.run(inputs, oracle, second_fuel);
        tally.steps += second.steps;
        if let Some(stop @ (Stop::OutOfFuel | Stop::OutOfMemory | Stop::OutOfStack)) = &second.stop
        {
            tally.second_end = Some(stop.clone());
            return;
        }

        let runs = Pair { before: &first, after: &second };
        let Some(mut difference) = first_difference(self.modules(), runs, inputs) else {
            tally.add_agreement(&second);
            return;
        };
        if matches!(round, Round::Seeded) {
            let spelled_out = with_buffers_spelled_out(inputs, runs);
            // A given buffer has another size than a seeded one, and the program may ask for it.
            if spelled_out != *inputs && self.shows_again(&difference, &spelled_out, fuel) {
                difference.inputs = spelled_out;
            }
        }
        tally.differences.push(difference);
    }

    fn fill_in_chains(mut self, difference: &mut Difference) {
        let Difference { chains, inputs, what, steps, .. } = difference;
        fill_in(&mut chains.before, &mut self.before, inputs, what.site.lane, *steps + 1);
        fill_in(&mut chains.after, &mut self.after, inputs, what.site.lane, *steps + 1);
    }

    fn shows_again(&self, difference: &Difference, inputs: &Inputs, fuel: u64) -> bool {
        let tally = self.run_round(Round::Given(inputs), fuel);
        tally.differences.first().is_some_and(|again| again.what == difference.what)
    }
}

fn fuel_for_seed(seed: u64, most: u64, tally: &Tally) -> u64 {
    if Oracle::gives_any_bits(seed) {
        return most.min(ANY_BITS_FUEL);
    }
    match tally.steps_to_finish {
        Some(steps) => most.min(steps.max(LATER_FUEL)),
        None => most,
    }
}
