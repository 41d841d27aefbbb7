//! Beside the graph on the Run tab: the inputs, the lanes, and what the run left.

use phiscope::studio::RunView;
use yew::prelude::*;

use super::Ui;
use super::widgets::{button, prose, slot, toggle_button};

pub fn run(ui: &Ui) -> Html {
    let (state, result) = (&ui.model.state, ui.model.shown.run.as_deref());
    let machine = |name, wave| {
        toggle_button(name, state.wave == wave, ui.change(move |state| state.wave = wave))
    };
    let view = result.and_then(|result| result.as_ref().ok());
    let seeded = view.filter(|_| state.inputs.is_empty()).map(|view| view.inputs.clone());
    let typed = ui.set(|state, text| state.inputs = text).reform(|event: InputEvent| event.into());
    let reset = (!state.inputs.is_empty())
        .then(|| button("link", "Use seeded ones", ui.change(|state| state.inputs.clear())));
    let problem = result.and_then(|result| match result {
        Ok(view) => view.stop.as_deref(),
        Err(error) => Some(&error.message),
    });
    html! {
        <div class="run">
            <div class="tabs" role="group" aria-label="Machine">
                {machine("Lane machine", false)}
                {machine("Wave machine", true)}
            </div>
            {slot(problem.map(|problem| html!(<p class="problem">{prose(problem)}</p>)))}
            {slot(view.map(|view| outcome(ui, view)))}
            <h3><label for="inputs">{"Inputs"}</label>{reset}</h3>
            <textarea id="inputs" rows="5" spellcheck="false" oninput={typed}
                value={seeded.unwrap_or_else(|| state.inputs.clone())}
            />
        </div>
    }
}

fn outcome(ui: &Ui, view: &RunView) -> Html {
    let chosen = ui.model.state.lane.min(view.paths.len().saturating_sub(1));
    let lanes = (0..view.paths.len()).map(|lane| {
        toggle_button(lane.to_string(), lane == chosen, ui.change(move |state| state.lane = lane))
    });
    let buffers = view.buffers.iter().map(|(index, words)| {
        let words = words.iter().enumerate().map(|(at, &(word, is_written))| {
            let fate = if is_written { "written" } else { "not written" };
            let title = format!("word {at}, {fate}; as a float {}", f32::from_bits(word as u32));
            html!(<li class={is_written.then_some("written")} {title}>{word}</li>)
        });
        html! {
            <>
                <h3>{format!("Buffer {index}, after the run")}</h3>
                <ol class="words-of-buffer">{words.collect::<Html>()}</ol>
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
