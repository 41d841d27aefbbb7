//! Beside the graph on the Run tab: the inputs, the lanes, and what the run left.

use phiscope::studio::core::machine::Machine;
use phiscope::studio::{Buffer, RunOn, RunView, counted};
use yew::prelude::*;

use super::Ui;
use super::widgets::{button, prose, slot, toggle_button};
use crate::model::{Action, Model};

pub fn run(ui: &Ui) -> Html {
    let Model { state, shown, screen, .. } = ui.model;
    let result = shown.run.as_deref().filter(|_| ui.model.has_picture());
    let machine = |name, machine, run_on| {
        let choose = ui.change(move |state| state.run_on = Some(run_on));
        toggle_button(name, state.machine() == machine, choose)
    };
    let view = result.and_then(|result| result.as_ref().ok());
    let shows_seeded = state.inputs.is_empty() && !screen.has_typed_inputs;
    let inputs = match view {
        Some(view) if shows_seeded => view.inputs.clone(),
        _ => state.inputs.clone(),
    };
    let typed = ui.entered(Action::TypeInputs).reform(|event: InputEvent| event.into());
    let reset =
        (!shows_seeded).then(|| button("link", "Use seeded ones", ui.act(|| Action::SeedInputs)));
    let problem = result.and_then(|result| match result {
        Ok(view) => view.stop.as_deref(),
        Err(error) => Some(&error.message),
    });
    html! {
        <div class="run">
            <div class="tabs" role="group" aria-label="Machine">
                {machine("Lane machine", Machine::Lane, RunOn::Lane)}
                {machine("Wave machine", Machine::Wave, RunOn::Wave)}
            </div>
            <h3 class="of-inputs"><label for="inputs">{"Inputs"}</label>{reset}</h3>
            <textarea id="inputs" rows="4" spellcheck="false" autocapitalize="off"
                placeholder="Empty, so the inputs are seeded" oninput={typed} value={inputs}
            />
            {slot(problem.map(|problem| html!(<p class="problem">{prose(problem)}</p>)))}
            {slot(view.map(|view| outcome(ui, view)))}
        </div>
    }
}

fn outcome(ui: &Ui, view: &RunView) -> Html {
    let chosen = ui.model.state.lane.min(view.paths.len().saturating_sub(1));
    let lanes = (0..view.paths.len()).map(|lane| {
        toggle_button(lane.to_string(), lane == chosen, ui.change(move |state| state.lane = lane))
    });
    let buffers = view.buffers.iter().map(|Buffer { index, words, more_words }| {
        let words = words.iter().enumerate().map(|(at, &(word, is_written))| {
            let fate = if is_written { "written" } else { "not written" };
            let title = format!("word {at}, {fate}; as a float {}", f32::from_bits(word as u32));
            html!(<li class={is_written.then_some("written")} {title}>{word}</li>)
        });
        html! {
            <>
                <h3>{format!("Buffer {index}, after the run")}</h3>
                <ol class="words-of-buffer">{words.collect::<Html>()}</ol>
                if *more_words > 0 { <p class="more">{"… and "}{counted(more_words, "more word")}</p> }
            </>
        }
    });
    let text = |title, text: String| {
        (!text.is_empty()).then(|| html!(<><h3>{title}</h3><pre>{text}</pre></>))
    };
    html! {
        <>
            <h3>{"Path and last values of lane"}</h3>
            <div class="lanes" role="group" aria-label="Lane">{lanes.collect::<Html>()}</div>
            <p class="path">{view.paths.get(chosen).cloned()}</p>
            {slot(text("Printed", view.printed.clone()))}
            {buffers.collect::<Html>()}
            {slot(text("Other effects", view.effects.join("\n")))}
        </>
    }
}
