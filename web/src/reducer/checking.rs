//! Stopping and resuming the checks, and reducing a failure.

use phiscope_protocol::{Machine, Target, Verdict};

use super::change::change;
use super::opening;
use crate::model::{Model, Reduction, Remedy};

pub fn toggle_wave_check(model: &mut Model) {
    let was_on = model.state.running.compares_machines();
    let machine = if was_on { Machine::Lane } else { Machine::Wave };
    change(model, |state| state.running.checked_on = machine);
}

pub fn stop(model: &mut Model) {
    for target in model.targets_to_check() {
        let verdict = Verdict::inconclusive("checking was stopped before this step");
        model.checks.verdicts.insert(target, verdict);
        model.checks.stopped.push(target);
    }
}

pub fn resume(model: &mut Model) {
    for target in &model.checks.stopped {
        model.checks.verdicts.remove(target);
    }
    model.checks.stopped.clear();
}

pub fn start_reduction(model: &mut Model, target: Target) {
    if model.reduction.as_ref().is_some_and(|running| running.target == target) {
        return;
    }
    abandon_reduction(model);
    model.reduction = Some(Reduction { from: model.state.clone(), target, smallest: None });
}

pub fn stop_reduction(model: &mut Model) {
    let Some(reduction) = model.reduction.take() else { return };
    if let Some(smallest) = reduction.smallest {
        opening::open_reduced(model, smallest);
    }
}

/// The user has turned to something else, so the result so far is offered rather than opened.
pub fn abandon_reduction(model: &mut Model) {
    let Some(reduction) = model.reduction.take() else { return };
    if let Some(smallest) = reduction.smallest {
        let text = format!("Reducing stopped at {} lines.", smallest.program.line_count());
        model.screen.offer(text, Remedy::OpenReduced(Box::new(smallest)));
    }
}
