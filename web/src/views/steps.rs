//! The buttons that go to steps.

use phiscope_protocol::{StepOrigin, StepSummary, Target};
use yew::prelude::*;

use super::ui::Ui;
use super::verdicts;

/// `steps` are those that the row stands for: several, or none, inside a `repeat`.
pub fn step_row(ui: &Ui, title: &str, steps: &[usize]) -> Html {
    let model = ui.model;
    let current = steps.iter().copied().find(|&step| step == model.pictured_step());
    let failed = steps.iter().copied().find(|&step| model.has_failed(step));
    let Some(step) = failed.or(current).or(steps.first().copied()) else {
        return html! {
            <span class="step idle">
                <span class="verdict-sign" /><span class="name">{title}</span>
            </span>
        };
    };
    html! {
        <>
            <button class="step" aria-current={current.map(|_| "step")} onclick={ui.go_to(step)}>
                {verdicts::sign(ui, Target::Step(step))}
                <span class="name">{title.replace('(', "\u{200b}(")}</span>
                <span class="phi-count">{phi_change(model.shown_steps(), steps)}</span>
            </button>
            if steps.len() > 1 {
                <div class="rounds">
                    {"round"}
                    for &step in steps { {round_button(ui, title, step)} }
                </div>
            }
        </>
    }
}

fn phi_change(all: &[StepSummary], steps: &[usize]) -> String {
    let mut before = 0;
    let mut after = 0;
    for &step in steps {
        before += all[step.saturating_sub(1)].phis;
        after += all[step].phis;
    }
    if after == before {
        return String::new();
    }
    let sign = if after > before { '+' } else { '−' };
    format!("{sign}{}φ", after.abs_diff(before))
}

fn round_button(ui: &Ui, title: &str, step: usize) -> Html {
    let round = match ui.model.shown_steps()[step].origin {
        StepOrigin::Pass { round: Some(round), .. } => round,
        _ => 1,
    };
    let word = verdicts::word(ui.model.verdict(Target::Step(step)));
    let current = (step == ui.model.pictured_step()).then_some("step");
    let label = format!("{title}, round {round}: {word}");
    html! {
        <button class={word} aria-current={current} aria-label={label} onclick={ui.go_to(step)}>
            {round}
        </button>
    }
}
