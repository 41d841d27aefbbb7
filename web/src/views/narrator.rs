//! Below the graph: the controls for stepping, and the words about the step, its decisions, its
//! verdict and the selection.

use phiscope::studio::{Inspection, RunOn, counted};
use yew::prelude::*;

use super::Ui;
use super::widgets::{button, icon_button, prose, slot, verdict_look, verdict_sign};
use crate::model::{Action, Model};

pub fn narrator(ui: &Ui) -> Html {
    let (model, update) = (ui.model, &ui.model.shown.update);
    let (step, sentence) = (model.pictured_step(), &update.caption.sentence);
    let Some(current) = model.shown_steps().get(step) else {
        return html!(<div class="narrator" />);
    };
    let can_step = model.can_step();
    let next = model.shown_steps().get(step + 1).filter(|_| can_step).map(|next| {
        let class = if step == 0 { "next primary" } else { "next" };
        html!(<button {class} onclick={ui.act(|| Action::StepBy(1))}>{"Next"}<code>{&next.title}</code>{"→"}</button>)
    });
    let state = sentence
        .state
        .iter()
        .map(|(name, value)| html!(<div><dt>{name}</dt><dd>{value}</dd></div>));
    let is_inside = update.caption.event.is_some();
    let mut verdicts = Vec::new();
    if !is_inside && model.error.is_none() {
        verdicts.extend(verdict(ui, step));
        if step == model.last_step() && model.state.wave {
            verdicts.extend(verdict(ui, step + 1));
        }
    }
    let resume = model.left_exercise.as_ref().map(|_| {
        html!(<p>{button("link", "Back to the exercise", ui.act(|| Action::ResumeExercise))}</p>)
    });
    html! {
        <div class="narrator">
            <div class="controls">
                <div class="stepper" role="group" aria-label="Steps">
                    {icon_button("←", "Previous step", (step > 0 && can_step).then(|| ui.act(|| Action::StepBy(-1))))}
                    <span class="position">{format!("{step}/{}", model.last_step())}<code>{&current.title}</code></span>
                    {icon_button("→", "Next step", next.as_ref().map(|_| ui.act(|| Action::StepBy(1))))}
                </div>
                {slot(decisions(ui).filter(|_| can_step))}
                <span class="gap" />
                {slot(next)}
            </div>
            <div class="words scrolls" tabindex="0" role="group" aria-label="About this step">
                {slot(resume)}
                <div aria-live="polite">
                    {slot(update.inspection.as_ref().map(|selected| inspection(ui, selected)))}
                    <p class="sentence">{prose(&sentence.text)}</p>
                </div>
                {slot((!sentence.state.is_empty()).then(|| html!(<dl class="state">{state.collect::<Html>()}</dl>)))}
                {verdicts.into_iter().collect::<Html>()}
                {slot(first_fault(ui))}
            </div>
        </div>
    }
}

/// Whoever brings a log wants the step at fault, and starts at the input.
fn first_fault(ui: &Ui) -> Option<Html> {
    if ui.model.step() > 0 || ui.model.state.lesson.is_some() {
        return None;
    }
    let steps = ui.model.steps();
    let step = (0..steps.len()).find(|&step| ui.model.has_failed(step)).filter(|&step| step > 0)?;
    let go = button("link", steps[step].title.clone(), ui.go_to(step));
    Some(html!(<p class="first-fault">{"The first step at fault: "}{go}</p>))
}

fn decisions(ui: &Ui) -> Option<Html> {
    let Model { shown, screen, .. } = ui.model;
    let caption = &shown.update.caption;
    let (back, forth) = (ui.act(|| Action::DecisionBy(-1)), ui.act(|| Action::DecisionBy(1)));
    let text = match (caption.event, caption.event_count) {
        (_, Some(0)) => return None,
        (Some(event), Some(count)) if caption.dropped > 0 => {
            format!("{} of the first {count}", event + 1)
        }
        (Some(event), Some(count)) => format!("{} of {count}", event + 1),
        (_, Some(count)) => counted(count, "decision"),
        (_, None) => "decisions".into(),
    };
    let (icon, label) =
        if screen.is_playing { ("❚❚", "Pause") } else { ("▶\u{fe0e}", "Play the decisions") };
    Some(html! {
        <div class="stepper" role="group" aria-label="Decisions">
            {icon_button("↑", "Previous decision", caption.event.map(|_| back))}
            <span class="position">{text}</span>
            {icon_button("↓", "Next decision", Some(forth))}
            {icon_button(icon, label, Some(ui.act(|| Action::Play)))}
        </div>
    })
}

fn inspection(ui: &Ui, selected: &Inspection) -> Html {
    let jump = selected.decision.map(|(step, event)| {
        let label = if event.is_some() { "Show that decision" } else { "Go to that step" };
        button("link", label, ui.act(move || Action::GoTo { step, event }))
    });
    html! {
        <p class="inspection">
            <code class="subject">{&selected.name}</code>{" "}{prose(&selected.facts.join(" "))}{" "}{jump}
            {icon_button("×", "Clear the selection", Some(ui.act(|| Action::ClearSelection)))}
        </p>
    }
}

/// One past the last step stands for the comparison of the two machines.
fn verdict(ui: &Ui, step: usize) -> Option<Html> {
    let verdict = ui.model.verdict(step)?;
    let (about, run_on, can_reduce) = match ui.model.shown_steps().get(step) {
        Some(summary) => ("", RunOn::Lane, summary.can_reduce),
        None => ("Wave machine against lane machine: ", RunOn::Wave, true),
    };
    let (class, _) = verdict_look(Some(verdict));
    if class == "valid" {
        return None;
    }
    let run = verdict.inputs.clone().map(|inputs| {
        let shown = html!(<p class="detail">{"Input: "}{&inputs}</p>);
        let lane = verdict.lane.unwrap_or(0);
        let run = ui.act(move || Action::RunInput { inputs: inputs.clone(), lane, run_on });
        (shown, button("link", "Run this input", run))
    });
    let (input, run) = run.unzip();
    let reduce = (verdict.is_failure() && can_reduce)
        .then(|| button("link", "Reduce", ui.act(move || Action::Reduce(step))));
    let details = verdict.details.iter().map(|detail| html!(<li>{detail}</li>));
    Some(html! {
        <div class={classes!("verdict", class)}>
            <p>{verdict_sign(Some(verdict))}{about}{prose(&verdict.summary)}{". "}{run}{" "}{reduce}</p>
            {input}
            if !verdict.details.is_empty() {
                <details class="detail">
                    <summary>{if class == "differs" { "The instructions that feed it" } else { "More" }}</summary>
                    <ul>{details.collect::<Html>()}</ul>
                </details>
            }
        </div>
    })
}
