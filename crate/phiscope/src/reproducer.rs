//! Smaller failing cases, and bug reports.

use std::fmt::Write;

use phiscope_core::machine::Inputs;
use phiscope_core::pipeline::Pipeline;
use phiscope_core::reduce::{Answer, Case, Failure, reduce};
use phiscope_core::text::{print_mesa, print_short};

use crate::state::State;
use crate::steps::{Origin, Steps};
use crate::{Error, Verdict, VerdictKind, inputs, verdict};

/// The program that the pipeline starts from, and the pipeline.
pub fn case(steps: &Steps, state: &State) -> Result<Case, Error> {
    let module = steps.module(steps.last_dump(steps.nearest(None)));
    Ok(Case { module: (*module).clone(), pipeline: Pipeline::parse(&state.pipeline)? })
}

/// Calls `progress` with each smaller state, so that whoever stops the work keeps the best so far.
pub fn shrink(
    steps: &Steps,
    state: &State,
    given: Option<&Inputs>,
    progress: &mut dyn FnMut(&State),
) -> Result<State, Error> {
    let start = case(steps, state)?;
    let checked = inputs::checked(given, &steps.source, &start.module);
    let Some(failure) = Failure::find(&start, checked.as_ref(), state.machine()) else {
        let nothing = "there is nothing to reduce: no pass changes the result or breaks the IR";
        return pair_of_dumps(steps, state, given).ok_or_else(|| Error::whole(nothing));
    };
    // The result is NIR, which has no place for what a Bril source says of its inputs.
    let from_source = checked.filter(|_| steps.source.is_bril()).as_ref().map(inputs::to_json);
    let state = &State { inputs: from_source.unwrap_or(state.inputs.clone()), ..state.clone() };
    let mut still_fails = |smaller: &Case| {
        if !failure.recurs_in(smaller) {
            return Answer::Passes;
        }
        progress(&state_of(smaller, state));
        Answer::StillFails
    };
    Ok(state_of(&reduce(start, &mut still_fails), state))
}

pub fn state_of(case: &Case, from: &State) -> State {
    let (source, pipeline) =
        (print_short(&case.module).into_bytes().into(), case.pipeline.to_string());
    State { source, pipeline, inputs: from.inputs.clone(), wave: from.wave, ..State::default() }
}

/// The program, under comments that say how to run it.
pub fn listing(state: &State) -> String {
    let inputs = state.inputs.split_whitespace().collect::<Vec<_>>().join(" ");
    let machine = if state.wave { "wave" } else { "" };
    let settings = [("pipeline", &*state.pipeline), ("inputs", &inputs), ("machine", machine)];
    let given = settings.iter().filter(|(_, value)| !value.is_empty());
    let comments: String = given.map(|(name, value)| format!("// {name}: {value}\n")).collect();
    comments + &String::from_utf8_lossy(&state.source)
}

/// Takes over the settings in the first comments of a [`listing`].
pub fn follow_comments(state: &mut State) {
    let text = str::from_utf8(&state.source).unwrap_or_default();
    for comment in text.lines().map_while(|line| line.strip_prefix("// ")) {
        match comment.split_once(": ") {
            Some(("pipeline", pipeline)) => state.pipeline = pipeline.into(),
            Some(("inputs", inputs)) => state.inputs = inputs.into(),
            Some(("machine", machine)) => state.wave = machine == "wave",
            _ => {}
        }
    }
}

/// Mesa's passes cannot be run again, so a log comes down to the two dumps around its first fault.
fn pair_of_dumps(steps: &Steps, state: &State, given: Option<&Inputs>) -> Option<State> {
    let dumps =
        (1..steps.list.len()).filter(|&step| matches!(steps.list[step].origin, Origin::Dump(_)));
    let (step, verdict) = dumps
        .map(|step| (step, verdict::of_step(steps, step, given)))
        .find(|(_, verdict)| verdict.is_failure())?;
    let [before, after] = [step - 1, step].map(|step| print_mesa(&steps.module(step)));
    let source = format!("{before}{}\n{after}", steps.list[step].title).into_bytes().into();
    Some(State {
        source,
        inputs: verdict.inputs.unwrap_or_else(|| state.inputs.clone()),
        ..State::default()
    })
}

/// Markdown. `verdicts` come with the name of each step.
pub fn bug_report(
    state: &State,
    ir: &str,
    verdicts: &[(String, Verdict)],
    link: Option<&str>,
) -> String {
    let worst = [VerdictKind::Differs, VerdictKind::Invalid, VerdictKind::Inconclusive]
        .iter()
        .find_map(|&kind| verdicts.iter().find(|(_, v)| v.kind == kind));
    let verdict = worst.map_or("no step differs or is invalid".into(), |(step, verdict)| {
        format!("{step}: {verdict}")
    });
    let machine = if state.wave { "wave" } else { "lane" };
    let mut report =
        format!("Checked by phiscope {} on the {machine} machine.\n", env!("CARGO_PKG_VERSION"));
    for (heading, text) in [
        ("Verdict", &*verdict),
        ("Pipeline", &state.pipeline),
        ("Inputs", &state.inputs),
        ("IR", ir),
    ] {
        // A fence longer than any run of backticks inside keeps the text from closing it.
        let fence =
            "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        if !text.trim().is_empty() {
            _ = write!(report, "\n**{heading}**\n\n{fence}text\n{}\n{fence}\n", text.trim_end());
        }
    }
    report + &link.map(|link| format!("\n[Open in phiscope](<{link}>)\n")).unwrap_or_default()
}
