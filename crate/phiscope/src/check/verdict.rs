//! What the checker says of a step, in words.

use phiscope_core::check::{self, Relation, Trials, compare_trials};
use phiscope_core::ir::{Module, User};
use phiscope_core::text::ShortForm;
use phiscope_core::verify::Violation;
use phiscope_protocol::wording::counted;
use phiscope_protocol::{Verdict, VerdictKind};

use super::inputs::{self, Asked};
use crate::explain::describe_remark;
use crate::timeline::Steps;

const VIOLATIONS_SHOWN: usize = 8;

pub fn of_step(steps: &Steps, step: usize, asked: &Asked) -> Verdict {
    let current = &steps.list[step];
    if !current.violations.is_empty() {
        return invalid(&steps.module(step), &current.violations);
    }
    if step == 0 {
        return Verdict::new(VerdictKind::Valid, "valid");
    }
    if !current.changed {
        return match &current.remark {
            Some(remark) => Verdict::new(
                VerdictKind::Valid,
                format!("did nothing: {}", describe_remark(remark)),
            ),
            None => Verdict::new(VerdictKind::Valid, "agrees: no change"),
        };
    }
    let relation = if current.is_dump() { Relation::Foreign } else { Relation::OwnPass };
    let before = steps.module(step - 1);
    let after = steps.module(step);
    of_pair(&before, &after, &asked.trials(&steps.source, &after), relation)
}

/// The last step on the wave machine, against the same on the lane machine.
pub fn of_machines(steps: &Steps, asked: &Asked) -> Verdict {
    let module = steps.module(steps.last());
    of_pair(&module, &module, &asked.trials(&steps.source, &module), Relation::Machines)
}

pub fn of_pair(before: &Module, after: &Module, trials: &Trials, relation: Relation) -> Verdict {
    match compare_trials(before, after, trials, relation, None) {
        check::Verdict::Agrees { inputs, reached, blocks } => {
            let inputs = counted(inputs, "input");
            let blocks = counted(blocks, "block");
            let summary = format!("agrees on {inputs}, reaching {reached} of {blocks}");
            Verdict::new(VerdictKind::Agrees, summary)
        }
        check::Verdict::Inconclusive(reason) => Verdict::inconclusive(&reason.to_string()),
        check::Verdict::Differs(difference) => {
            let summary = format!("differs in lane {}: {}", difference.lane, difference.what);
            let mut verdict = Verdict::new(VerdictKind::Differs, summary);
            verdict.inputs = Some(inputs::to_json(&difference.inputs));
            verdict.lane = Some(difference.lane);
            verdict.details = difference.feeders;
            verdict
        }
    }
}

/// There must be a violation.
pub fn invalid(module: &Module, violations: &[Violation]) -> Verdict {
    let summary = format!("invalid: {}", describe(module, &violations[0]));
    let mut verdict = Verdict::new(VerdictKind::Invalid, summary);
    for violation in violations.iter().take(VIOLATIONS_SHOWN).skip(1) {
        verdict.details.push(describe(module, violation));
    }
    if violations.len() > VIOLATIONS_SHOWN {
        verdict.details.push(format!("… and {} more", violations.len() - VIOLATIONS_SHOWN));
    }
    verdict
}

/// Broken SSA that was given, or asked for with `no_repair`, and that a later pass repairs.
pub fn is_excused(steps: &Steps, step: usize) -> bool {
    let current = &steps.list[step];
    let mut later_passes = steps.list[step..].iter().filter(|later| !later.is_dump());
    let is_repaired = later_passes.any(|later| later.violations.is_empty());
    !current.violations.is_empty() && !current.is_at_fault && is_repaired
}

fn describe(module: &Module, violation: &Violation) -> String {
    let func = &module.functions[violation.function];
    let place = match violation.at {
        User::Inst(value) => {
            format!("at `{}`", ShortForm::new(module, func).instruction(value).string)
        }
        User::Condition(block) => format!("at the end of {}", func[block].label),
    };
    match violation.span.line() {
        None => format!("{} ({place} in {})", violation.message, func.name),
        Some(line) => format!("{} ({place} in {}, line {line})", violation.message, func.name),
    }
}
