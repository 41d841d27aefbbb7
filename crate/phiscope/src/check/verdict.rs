//! What the checker says of a step, in words.

use std::collections::BTreeSet;

use phiscope_core::check::{self, Difference, Pair, Reason, Relation, Trials};
use phiscope_core::ir::{Intrinsic, Module, User};
use phiscope_core::passes::dataflow::problem_of;
use phiscope_core::text::ShortForm;
use phiscope_core::verify::Violation;
use phiscope_protocol::{Verdict, VerdictKind};

use super::chain;
use super::comparison::Comparison;
use super::contradiction::of_facts;
use super::inputs::{self, InputChoice};
use super::llvm_step::LlvmStep;
use super::reasons::remedy;
use super::terms::Terms;
use crate::explain::describe_remark;
use crate::timeline::{Origin, Steps};

const VIOLATIONS_SHOWN: usize = 8;

pub fn of_step(steps: &Steps, step: usize, choice: &InputChoice) -> Verdict {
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
            None => of_analysis(steps, step, choice)
                .unwrap_or_else(|| Verdict::new(VerdictKind::Valid, "agrees: no change")),
        };
    }
    if let Some(of_llvm) = LlvmStep::of(steps, step) {
        return of_llvm.verdict(choice);
    }
    let relation = if current.is_dump() { Relation::Foreign } else { Relation::OwnPass };
    let (before, after) = match [step - 1, step].map(|step| choice.entered(&steps.module(step))) {
        [Ok(before), Ok(after)] => (before, after),
        [Err(error), _] | [_, Err(error)] => return Verdict::inconclusive(&error.message),
    };
    of_pair(&before, &after, &choice.trials(&steps.source, &after), relation)
}

/// `None` unless the step's facts can be held against runs.
fn of_analysis(steps: &Steps, step: usize, choice: &InputChoice) -> Option<Verdict> {
    let Origin::Pass { invocation, .. } = &steps.list[step].origin else { return None };
    problem_of(invocation.pass)?;
    let module = choice.entered(&steps.module(step)).ok()?;
    of_facts(&module, invocation, &choice.trials(&steps.source, &module))
}

/// The last step on the wave machine, against the same on the lane machine.
pub fn of_machines(steps: &Steps, choice: &InputChoice) -> Verdict {
    let module = steps.module(steps.last());
    of_pair(&module, &module, &choice.trials(&steps.source, &module), Relation::Machines)
}

pub fn of_pair(before: &Module, after: &Module, trials: &Trials, relation: Relation) -> Verdict {
    let terms = Terms::of_check(trials, relation);
    let comparison = Comparison::new(before, after, relation).in_terms(terms);
    match comparison.run(trials) {
        check::Verdict::Agrees(agreement) => {
            Verdict::new(VerdictKind::Agrees, comparison.describe_agreement(&agreement))
        }
        check::Verdict::Inconclusive(reason) => {
            let mut verdict = Verdict::inconclusive(&comparison.describe_reason(&reason));
            if let Reason::Excused(_, difference) = &reason {
                let what = comparison.describe_difference(difference);
                let place = comparison.describe_place(difference);
                verdict.details.push(format!("the runs part{place}: {what}"));
                verdict.inputs = Some(inputs::to_json(&difference.inputs, before, terms));
                verdict.lane = Some(difference.what.site.lane);
            }
            verdict
                .details
                .extend(remedy(&reason, terms).map(|remedy| format!("to settle it, {remedy}")));
            verdict
        }
        check::Verdict::Differs(difference) => {
            let lane = difference.what.site.lane;
            let what = comparison.describe_difference(&difference);
            if relation == Relation::Foreign && !guesses(after).is_subset(&guesses(before)) {
                let reason =
                    "the second fragment reads values from outside that the first does not";
                return Verdict::inconclusive(&format!("{reason}; if they are unrelated, {what}"));
            }
            let mut summary = format!("differs{}: {what}", comparison.describe_place(&difference));
            // Two listings each have their own lines, which the chains tell apart.
            if relation != Relation::Foreign
                && let Some(line) = line_of_difference(Pair { before, after }, &difference)
            {
                summary += &format!(" (line {line})");
            }
            let mut verdict = Verdict::new(VerdictKind::Differs, summary);
            verdict.inputs = Some(inputs::to_json(&difference.inputs, before, terms));
            verdict.lane = Some(lane);
            verdict.chains = chain::chains(Pair { before, after }, &difference, relation);
            verdict.details = chain::lines(&verdict.chains);
            verdict
        }
    }
}

/// That of the instruction which shows it, at the head of a chain.
fn line_of_difference(modules: Pair<&Module>, difference: &Difference) -> Option<u32> {
    let side = difference.what.side;
    let link = difference.chains.as_ref().on(side).first()?;
    modules.on(side).functions[link.function].line(link.value)
}

/// The values that a fragment reads and does not define. Between listings they may be renumbered.
fn guesses(module: &Module) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for func in &module.functions {
        for (_, value) in func.placed() {
            if func[value].is_intrinsic(Intrinsic::UnknownValue) {
                names.extend(func[value].as_intrinsic().map(|input| input.indices().to_string()));
            }
        }
    }
    names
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
    let line = match violation.at {
        User::Inst(value) => func.line(value),
        User::Condition(_) => violation.span.line(),
    };
    match line {
        None => format!("{} ({place} in {})", violation.message, func.name),
        Some(line) => format!("{} ({place} in {}, line {line})", violation.message, func.name),
    }
}
