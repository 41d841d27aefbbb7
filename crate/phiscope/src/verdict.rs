//! What the checker says of a step, in words.

use std::fmt;

use phiscope_core::check::{self, Relation, Trials, compare_trials};
use phiscope_core::ir::{Module, User};
use phiscope_core::text::ShortForm;
use phiscope_core::verify::Violation;
use serde::{Deserialize, Serialize};

use crate::inputs::{self, Asked};
use crate::narrate::counted;
use crate::steps::{Origin, Steps};

/// The checker tests a step. It never claims proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    pub kind: VerdictKind,
    /// One line.
    pub summary: String,
    /// The instructions that feed a difference, or further violations.
    pub details: Vec<String>,
    /// For a difference: the JSON with which `phiscope run --inputs` shows it.
    pub inputs: Option<String>,
    /// For a difference: the first lane that shows it.
    pub lane: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VerdictKind {
    /// There is nothing to compare: this is the input, or the step changed nothing.
    Valid,
    Agrees,
    Inconclusive,
    Differs,
    Invalid,
}

const VIOLATIONS_SHOWN: usize = 8;

pub fn of_step(steps: &Steps, step: usize, asked: &Asked) -> Verdict {
    let current = &steps.list[step];
    if !current.violations.is_empty() {
        return invalid(&steps.module(step), &current.violations);
    }
    let relation = match (&current.origin, &current.remark) {
        _ if step == 0 => return Verdict::new(VerdictKind::Valid, "valid".into()),
        (_, Some(remark)) if !current.changed => {
            return Verdict::new(VerdictKind::Valid, format!("did nothing: {remark}"));
        }
        _ if !current.changed => {
            return Verdict::new(VerdictKind::Valid, "agrees: no change".into());
        }
        (Origin::Dump(_), _) => Relation::Foreign,
        (Origin::Pass { .. }, _) => Relation::OwnPass,
    };
    let (before, after) = (steps.module(step - 1), steps.module(step));
    of_pair(&before, &after, &asked.trials(&steps.source, &after), relation)
}

/// The last step on the wave machine, against the same on the lane machine.
pub fn of_machines(steps: &Steps, asked: &Asked) -> Verdict {
    let module = steps.module(steps.nearest(None));
    of_pair(&module, &module, &asked.trials(&steps.source, &module), Relation::Machines)
}

pub fn of_pair(before: &Module, after: &Module, trials: &Trials, relation: Relation) -> Verdict {
    match compare_trials(before, after, trials, relation, None) {
        check::Verdict::Agrees { inputs, reached, blocks } => Verdict::new(
            VerdictKind::Agrees,
            format!(
                "agrees on {}, reaching {reached} of {}",
                counted(inputs, "input"),
                counted(blocks, "block")
            ),
        ),
        check::Verdict::Inconclusive(reason) => inconclusive(&reason),
        check::Verdict::Differs(difference) => Verdict {
            inputs: Some(inputs::to_json(&difference.inputs)),
            lane: Some(difference.lane),
            details: difference.feeders,
            ..Verdict::new(
                VerdictKind::Differs,
                format!("differs in lane {}: {}", difference.lane, difference.what),
            )
        },
    }
}

pub fn inconclusive(reason: &str) -> Verdict {
    Verdict::new(VerdictKind::Inconclusive, format!("inconclusive: {reason}"))
}

pub fn invalid(module: &Module, violations: &[Violation]) -> Verdict {
    let describe = |violation: &Violation| {
        let func = &module.functions[violation.function];
        let line =
            if violation.line == 0 { String::new() } else { format!(", line {}", violation.line) };
        let place = match violation.at {
            User::Inst(value) => {
                format!("at `{}`", ShortForm::new(module, func).instruction(value).string)
            }
            User::Condition(block) => format!("at the end of {}", func[block].label),
        };
        format!("{} ({place} in {}{line})", violation.message, func.name)
    };
    let mut described = violations.iter().take(VIOLATIONS_SHOWN).map(describe);
    let summary = format!("invalid: {}", described.next().unwrap_or_default());
    let mut details: Vec<_> = described.collect();
    if violations.len() > VIOLATIONS_SHOWN {
        details.push(format!("… and {} more", violations.len() - VIOLATIONS_SHOWN));
    }
    Verdict { details, ..Verdict::new(VerdictKind::Invalid, summary) }
}

/// Broken SSA that was given, or asked for with `no_repair`, and that a later pass mends.
pub fn is_excused(steps: &Steps, step: usize) -> bool {
    let is_mended = steps.list[step..]
        .iter()
        .any(|later| later.violations.is_empty() && matches!(later.origin, Origin::Pass { .. }));
    is_mended && !steps.list[step].is_at_fault
}

impl Verdict {
    fn new(kind: VerdictKind, summary: String) -> Self {
        Self { kind, summary, details: Vec::new(), inputs: None, lane: None }
    }

    /// Whether the step differs or is invalid.
    pub fn is_failure(&self) -> bool {
        matches!(self.kind, VerdictKind::Differs | VerdictKind::Invalid)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary)?;
        self.inputs.iter().try_for_each(|inputs| write!(f, "\n    inputs: {inputs}"))?;
        self.details.iter().try_for_each(|detail| write!(f, "\n    {detail}"))
    }
}
