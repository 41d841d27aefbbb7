//! Smaller failing cases.

use phiscope_core::machine::Machine;
use phiscope_core::pipeline::{Item, Pipeline};
use phiscope_core::reduce::{Answer, Case, Failure, reduce};
use phiscope_core::text::{print_mesa, print_short};

use crate::inputs::{self, Asked};
use crate::state::State;
use crate::steps::{Origin, Steps};
use crate::{Error, verdict};

/// The failure to keep while the program shrinks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The first of our passes that fails, or else the first dump of a log.
    First,
    Step(usize),
    /// The two machines disagree on the last step.
    Machines,
}

const NOTHING: &str = "there is nothing to reduce: no pass changes the result or breaks the IR";

/// Calls `progress` with each smaller state, so that whoever stops the work keeps the best so far.
pub fn shrink(
    steps: &Steps,
    state: &State,
    asked: &Asked,
    target: Target,
    progress: &mut dyn FnMut(&State),
) -> Result<State, Error> {
    let mut state = state.clone();
    let start = match target {
        Target::First => case(steps, &state)?,
        Target::Step(step) if is_dump(steps, step) => {
            return pair_of_dumps(steps, &state, asked, step).ok_or(Error::whole(NOTHING));
        }
        Target::Step(step) => {
            state.wave = false;
            case_of_steps(steps, step, step)
        }
        Target::Machines => case_after_failures(steps, asked),
    };
    let trials = asked.trials(&steps.source, &start.module);
    let machine = if state.wave { Machine::Wave } else { Machine::Lane };
    let Some(failure) = Failure::find(&start, &trials, machine) else {
        let mut dumps = (1..steps.list.len()).filter(|&step| is_dump(steps, step));
        let pair = match target {
            Target::First => dumps.find_map(|step| pair_of_dumps(steps, &state, asked, step)),
            Target::Step(_) | Target::Machines => None,
        };
        return pair.ok_or(Error::whole(NOTHING));
    };
    // The result is NIR, which has no place for what a Bril source says of its inputs.
    if let Some(inputs) = failure.inputs.as_ref().filter(|_| steps.source.is_bril()) {
        state.inputs = inputs::to_json(inputs);
    }
    let mut still_fails = |smaller: &Case| {
        if !failure.recurs_in(smaller) {
            return Answer::Passes;
        }
        progress(&state_of(smaller, &state));
        Answer::StillFails
    };
    let smallest = reduce(start, &mut still_fails);
    Ok(state_of(&smallest, &state))
}

/// Whether a failure of this step could be made smaller.
pub fn can_shrink(steps: &Steps, step: usize) -> bool {
    let current = &steps.list[step];
    let was_invalid_before = !current.violations.is_empty() && !current.is_at_fault;
    if step == 0 || was_invalid_before {
        return false;
    }
    if !is_dump(steps, step) {
        return true;
    }
    // A log comes down to a pair of dumps, so it has to hold more than that.
    is_dump(steps, 2) || steps.source.shader_titles().len() > 1
}

/// The program that the pipeline starts from, and the pipeline.
pub fn case(steps: &Steps, state: &State) -> Result<Case, Error> {
    let module = steps.module(steps.last_dump(steps.nearest(None)));
    Ok(Case { module: (*module).clone(), pipeline: Pipeline::parse(&state.pipeline)? })
}

pub fn state_of(case: &Case, from: &State) -> State {
    State {
        source: print_short(&case.module).into_bytes().into(),
        pipeline: case.pipeline.to_string(),
        inputs: from.inputs.clone(),
        wave: from.wave,
        ..State::default()
    }
}

fn is_dump(steps: &Steps, step: usize) -> bool {
    steps.list.get(step).is_some_and(|step| matches!(step.origin, Origin::Dump(_)))
}

/// The passes of the steps from `first` to `last`, on the program from before them.
fn case_of_steps(steps: &Steps, first: usize, last: usize) -> Case {
    let mut items = Vec::new();
    for step in &steps.list[first..last + 1] {
        if let Origin::Pass { invocation, .. } = &step.origin {
            items.push(Item::Pass(invocation.clone()));
        }
    }
    Case { module: (*steps.module(first - 1)).clone(), pipeline: Pipeline { items } }
}

/// It starts after the last pass that fails, as that failure would otherwise be the one kept.
fn case_after_failures(steps: &Steps, asked: &Asked) -> Case {
    let last = steps.nearest(None);
    let mut first = last + 1;
    while !is_dump(steps, first - 1) && !verdict::of_step(steps, first - 1, asked).is_failure() {
        first -= 1;
    }
    case_of_steps(steps, first, last)
}

/// Mesa's passes cannot be run again, so a log comes down to the two dumps around a fault.
fn pair_of_dumps(steps: &Steps, state: &State, asked: &Asked, step: usize) -> Option<State> {
    let verdict = verdict::of_step(steps, step, asked);
    if step == 0 || !verdict.is_failure() {
        return None;
    }
    let before = print_mesa(&steps.module(step - 1));
    let after = print_mesa(&steps.module(step));
    let title = &steps.list[step].title;
    Some(State {
        source: format!("{before}{title}\n{after}").into_bytes().into(),
        inputs: verdict.inputs.unwrap_or_else(|| state.inputs.clone()),
        ..State::default()
    })
}
