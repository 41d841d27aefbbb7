//! The list of steps, which is also where the pipeline is edited.

use phiscope::Verdict;
use phiscope::studio::StepSummary;
use phiscope::studio::core::passes::{PASSES, PRESETS};
use phiscope::studio::core::pipeline::{Item, Pipeline};
use yew::prelude::*;

use super::options::option_field;
use super::widgets::{button, checkbox, icon_button, prose, slot, verdict_look, verdict_sign};
use super::{Click, Ui};
use crate::model::{Action, Model};

pub fn pipeline(ui: &Ui) -> Html {
    let Model { state, .. } = ui.model;
    let parsed = Pipeline::parse(&state.pipeline);
    let steps = ui.model.shown_steps();
    let dumps = steps.iter().enumerate().filter(|(_, step)| step.dump.is_some());
    let is_log = dumps.clone().count() > 1 || state.dump.is_some();
    let dumps = dumps.map(|(index, step)| {
        let go_on = (is_log && index == ui.model.pictured_step()).then(|| continuation(ui, step));
        html!(<li>{step_button(ui, &step.title, &[index])}{slot(go_on)}</li>)
    });
    let mut depth = 0;
    let items =
        parsed.iter().flat_map(|pipeline| (0..pipeline.items.len()).map(move |at| (pipeline, at)));
    let items = items.filter_map(|(pipeline, at)| {
        let row = item(ui, pipeline, at, depth);
        match pipeline.items[at] {
            Item::Repeat => depth += 1,
            Item::EndRepeat => depth -= 1,
            Item::Pass(_) => {}
        }
        row
    });
    let items: Html = items.collect();
    let wave = html!(<>{"Check the wave machine "}{state.wave.then(|| sign(ui, ui.model.wave_verdict()))}</>);
    let typed =
        ui.set(|state, text| state.pipeline = text).reform(|event: InputEvent| event.into());
    let problem = parsed.as_ref().err().map(|error| {
        html!(<p class="problem">{format!("Column {}: ", error.column)}{prose(&error.message)}</p>)
    });
    html! {
        <section class="pipeline" aria-label="Pipeline">
            <div class="bar"><h2>{"Pipeline"}</h2>{slot(checking(ui))}</div>
            <div class="steps">
                <ol>{dumps.collect::<Html>()}{items}</ol>
                {adder(ui)}
            </div>
            <div class="foot">
                {checkbox(wave, state.wave, ui.change(|state| state.wave ^= true))}
                <textarea
                    aria-label="Pipeline as text"
                    placeholder="vars_to_ssa, cleanup"
                    rows="3"
                    spellcheck="false"
                    autocapitalize="off"
                    value={state.pipeline.clone()}
                    oninput={typed}
                />
                {slot(problem)}
            </div>
        </section>
    }
}

fn checking(ui: &Ui) -> Option<Html> {
    if ui.model.error.is_none() && ui.model.steps_to_check().next().is_some() {
        return Some(button("link patient", "Stop checking", ui.act(|| Action::StopChecking)));
    }
    let was_stopped = !ui.model.unchecked.is_empty();
    was_stopped.then(|| button("link", "Check again", ui.act(|| Action::CheckAgain)))
}

/// While the text has an error, nothing is being checked.
fn sign(ui: &Ui, verdict: Option<&Verdict>) -> Html {
    match ui.model.error.is_some() && verdict.is_none() {
        true => html!(<span class="verdict-sign" />),
        false => verdict_sign(verdict),
    }
}

/// Our passes can go on from any dump of a log.
fn continuation(ui: &Ui, step: &StepSummary) -> Html {
    let (label, dump) = match ui.model.state.dump == step.dump {
        true => ("Show the later dumps", None),
        false => ("Run the passes from this dump", step.dump),
    };
    button("link aside", label, ui.change(move |state| state.dump = dump))
}

/// `steps` are those that this row stands for: several, or none, inside a `repeat`.
fn step_button(ui: &Ui, title: &str, steps: &[usize]) -> Html {
    let (model, all) = (ui.model, ui.model.shown_steps());
    let current = steps.iter().copied().find(|&step| step == model.pictured_step());
    let failed = steps.iter().copied().find(|&step| model.has_failed(step));
    let Some(shown) = failed.or(current).or(steps.first().copied()) else {
        return html!(<span class="step idle"><span class="verdict-sign" /><span class="name">{title}</span></span>);
    };
    let added = |&step: &usize| all[step].phis as isize - all[step.saturating_sub(1)].phis as isize;
    let phis = match steps.iter().map(added).sum() {
        0 => String::new(),
        count @ 1isize.. => format!("+{count}φ"),
        count => format!("−{}φ", -count),
    };
    let rounds = steps.iter().filter(|_| steps.len() > 1).map(|&step| {
        let (round, (class, _)) = (all[step].round.unwrap_or(1), verdict_look(model.verdict(step)));
        let is_current = (current == Some(step)).then_some("step");
        let (label, onclick) = (format!("{title}, round {round}: {class}"), ui.go_to(step));
        html! {
            <button {class} aria-current={is_current} aria-label={label} {onclick}>{round}</button>
        }
    });
    html! {
        <>
            <button class="step" aria-current={current.map(|_| "step")} onclick={ui.go_to(shown)}>
                {sign(ui, model.verdict(shown))}
                <span class="name">{title.replace('(', "\u{200b}(")}</span>
                <span class="phi-count">{phis}</span>
            </button>
            if steps.len() > 1 { <div class="rounds">{"round"}{rounds.collect::<Html>()}</div> }
        </>
    }
}

fn item(ui: &Ui, pipeline: &Pipeline, at: usize, depth: usize) -> Option<Html> {
    let is_current = ui.model.shown.state.pipeline == ui.model.state.pipeline;
    let steps = ui.model.shown_steps().iter().enumerate();
    let steps: Vec<_> = steps
        .filter(|(_, step)| is_current && step.item == Some(at))
        .map(|(index, _)| index)
        .collect();
    let (title, row, settings) = match &pipeline.items[at] {
        Item::EndRepeat => return None,
        Item::Repeat => (
            "repeat",
            html!(<span class="step repeat">{"repeat until nothing changes"}</span>),
            html!(),
        ),
        Item::Pass(invocation) => {
            let options = invocation
                .pass
                .options
                .iter()
                .map(|option| option_field(ui, pipeline, at, invocation, option));
            let settings =
                html!(<><p>{invocation.pass.summary}{"."}</p>{options.collect::<Html>()}</>);
            (invocation.pass.name, step_button(ui, &invocation.to_string(), &steps), settings)
        }
    };
    // A pass moves in and out of a `repeat` by passing its ends, which themselves stay in order.
    let swapped = |other: Option<usize>| {
        let is_pass = matches!(pipeline.items[at], Item::Pass(_));
        let other = other.filter(|&other| is_pass && other < pipeline.items.len())?;
        let mut moved = pipeline.clone();
        moved.items.swap(at, other);
        Some(edit(ui, &moved))
    };
    let twins = pipeline.items[..at].iter().filter(|item| name_of(item) == title).count();
    Some(html! {
        <li key={format!("{title} {twins}")} class={(depth > 0).then_some("repeated")}
            style={format!("--depth:{depth}")}
        >
            {row}
            <details class="settings" name="settings">
                <summary aria-label={format!("Edit {title}")} title={format!("Edit {title}")}>{"⋯"}</summary>
                {settings}
                <div class="moves">
                    {icon_button("↑", "Move up", swapped(at.checked_sub(1)))}
                    {icon_button("↓", "Move down", swapped(Some(at + 1)))}
                    {button("", "Remove", edit(ui, &pipeline.without(at)))}
                </div>
            </details>
        </li>
    })
}

fn name_of(item: &Item) -> &'static str {
    match item {
        Item::Pass(invocation) => invocation.pass.name,
        Item::Repeat => "repeat",
        Item::EndRepeat => "",
    }
}

fn edit(ui: &Ui, pipeline: &Pipeline) -> Click {
    let (pipeline, step) = (pipeline.clone(), ui.model.state.step);
    ui.act(move || Action::EditPipeline { pipeline: pipeline.to_string(), step })
}

fn adder(ui: &Ui) -> Html {
    let before = ui.model.state.pipeline.trim().trim_end_matches(',').to_owned();
    let add = move |name: String| {
        let pipeline = if before.is_empty() { name } else { format!("{before}, {name}") };
        Action::EditPipeline { pipeline, step: None }
    };
    let options = |names: &mut dyn Iterator<Item = (&'static str, &'static str)>| -> Html {
        names.map(|(name, title)| html!(<option value={name} {title}>{name}</option>)).collect()
    };
    let onchange = ui.entered(add);
    let onchange = Callback::from(move |event: Event| {
        let list: web_sys::HtmlSelectElement = event.target_unchecked_into();
        onchange.emit(event);
        list.set_value("");
    });
    html! {
        <select class="adder" aria-label="Add a pass" {onchange}>
            <option value="" selected=true>{"+ Add a pass"}</option>
            <optgroup label="Passes">{options(&mut PASSES.iter().map(|pass| (pass.name, pass.summary)))}</optgroup>
            <optgroup label="Presets">{options(&mut PRESETS.into_iter())}</optgroup>
        </select>
    }
}
