//! Below the graph: the controls for stepping, and the words about the step, its decisions, its
//! verdict and the selection.

use phiscope_protocol::wording::counted;
use phiscope_protocol::{Caption, Decision, Target};
use yew::prelude::*;

use super::ui::Ui;
use super::verdicts;
use super::widgets::{button, icon_button, prose, slot};
use super::{lines, remedies};
use crate::action::{Action, Direction};

pub fn narrator(ui: &Ui) -> Html {
    if ui.model.shown_steps().is_empty() {
        return html!(<div class="narrator" />);
    }
    let sentence = &ui.model.shown.update.caption.sentence;
    html! {
        <div class="narrator">
            <div class="controls">
                {step_controls(ui)}
                {slot(decision_controls(ui))}
                <span class="gap" />
                {slot(next_button(ui))}
            </div>
            <div class="words scrolls" tabindex="0" role="group" aria-label="About this step">
                {slot(ui.model.left_exercise.is_some().then(|| back_to_exercise(ui)))}
                <div aria-live="polite">
                    {slot(inspection(ui))}
                    <p class="sentence">{prose(&sentence.text)}{lines::place(ui, sentence)}</p>
                </div>
                {slot(remedies::prerequisites(ui).map(|add| html!(<p>{add}</p>)))}
                {step_verdicts(ui)}
                {slot(first_fault(ui))}
            </div>
        </div>
    }
}

fn step_controls(ui: &Ui) -> Html {
    let model = ui.model;
    let step = model.pictured_step();
    let can_go_back = model.can_step() && step > 0;
    let can_go_on = model.can_step() && step < model.last_step();
    let back = can_go_back.then(|| ui.on_click(Action::Step(Direction::Back)));
    let forward = can_go_on.then(|| ui.on_click(Action::Step(Direction::Forward)));
    html! {
        <div class="stepper" role="group" aria-label="Steps">
            {icon_button("←", "Previous step", back)}
            <span class="position">
                {format!("{step}/{}", model.last_step())}
                <code>{&model.shown_steps()[step].title}</code>
            </span>
            {icon_button("→", "Next step", forward)}
        </div>
    }
}

fn next_button(ui: &Ui) -> Option<Html> {
    if !ui.model.can_step() {
        return None;
    }
    let step = ui.model.pictured_step();
    let next = ui.model.shown_steps().get(step + 1)?;
    let class = if step == 0 { "next primary" } else { "next" };
    let onclick = ui.on_click(Action::Step(Direction::Forward));
    Some(html!(<button {class} {onclick}>{"Next"}<code>{&next.title}</code>{"→"}</button>))
}

fn decision_controls(ui: &Ui) -> Option<Html> {
    let caption = &ui.model.shown.update.caption;
    if !ui.model.can_step() || caption.event_count == Some(0) {
        return None;
    }
    let back = caption.event.map(|_| ui.on_click(Action::StepDecision(Direction::Back)));
    let forward = ui.on_click(Action::StepDecision(Direction::Forward));
    let toggle = Some(ui.on_click(Action::TogglePlaying));
    let play = if ui.model.screen.is_playing {
        icon_button("❚❚", "Pause", toggle)
    } else {
        icon_button("▶\u{fe0e}", "Play the decisions", toggle)
    };
    Some(html! {
        <div class="stepper" role="group" aria-label="Decisions">
            {icon_button("↑", "Previous decision", back)}
            <span class="position">{decision_position(caption)}</span>
            {icon_button("↓", "Next decision", Some(forward))}
            {play}
        </div>
    })
}

fn decision_position(caption: &Caption) -> String {
    let Some(count) = caption.event_count else { return "decisions".into() };
    match caption.event {
        Some(event) if caption.dropped > 0 => format!("{} of the first {count}", event + 1),
        Some(event) => format!("{} of {count}", event + 1),
        None => counted(count, "decision"),
    }
}

fn back_to_exercise(ui: &Ui) -> Html {
    let resume = button("link", "Back to the exercise", ui.on_click(Action::ResumeExercise));
    html!(<p>{resume}</p>)
}

fn inspection(ui: &Ui) -> Option<Html> {
    let selected = ui.model.shown.update.inspection.as_ref()?;
    let jump = selected.decision.map(|Decision { step, event }| {
        let label = if event.is_some() { "Show that decision" } else { "Go to that step" };
        button("link", label, ui.on_click(Action::GoTo { step, event }))
    });
    Some(html! {
        <p class="inspection">
            <code class="subject">{&selected.name}</code>{" "}
            {prose(&selected.facts.join(" "))}{" "}{jump}
            {icon_button("×", "Clear the selection", Some(ui.on_click(Action::ClearSelection)))}
        </p>
    })
}

/// They are about a step's result, and so are not shown among its decisions.
fn step_verdicts(ui: &Ui) -> Html {
    let model = ui.model;
    let step = model.pictured_step();
    let mut shown = Vec::new();
    if model.shown.update.caption.event.is_none() && model.failure.is_none() {
        shown.extend(verdicts::in_full(ui, Target::Step(step)));
        if step == model.last_step() && model.state.running.compares_machines() {
            shown.extend(verdicts::in_full(ui, Target::Machines));
        }
    }
    Html::from_iter(shown)
}

/// Whoever brings a log wants the step at fault, and starts at the input.
fn first_fault(ui: &Ui) -> Option<Html> {
    let model = ui.model;
    if model.step() > 0 || model.state.view.lesson.is_some() || model.has_failed(0) {
        return None;
    }
    let steps = model.steps();
    let step = (1..steps.len()).find(|&step| model.has_failed(step))?;
    let go = button("link", steps[step].title.clone(), ui.go_to(step));
    Some(html!(<p class="first-fault">{"The first step at fault: "}{go}</p>))
}
