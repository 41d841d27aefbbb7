//! Beside the graph on the Run tab: the inputs, the lanes, and what the run left.

use phiscope_protocol::wording::counted;
use phiscope_protocol::{Buffer, Machine, RunView, Word};
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::{button, prose, slot, toggle_button};
use crate::action::Action;
use crate::model::Model;

pub fn run(ui: &Ui) -> Html {
    let result = ui.model.run();
    let view = result.and_then(|result| result.as_ref().ok());
    let problem = match result {
        Some(Ok(view)) => view.stop.as_ref(),
        Some(Err(error)) => Some(&error.message),
        None => None,
    };
    html! {
        <div class="run">
            <div class="tabs" role="group" aria-label="Machine">
                {machine_button(ui, Machine::Lane, "Lane machine")}
                {machine_button(ui, Machine::Wave, "Wave machine")}
            </div>
            {inputs(ui, view)}
            {slot(problem.map(|problem| html!(<p class="problem">{prose(problem)}</p>)))}
            {slot(view.map(|view| outcome(ui, view)))}
        </div>
    }
}

fn machine_button(ui: &Ui, machine: Machine, name: &'static str) -> Html {
    let is_chosen = ui.model.state.running.machine() == machine;
    toggle_button(name, is_chosen, ui.on_click(Action::RunOn(machine)))
}

fn inputs(ui: &Ui, view: Option<&RunView>) -> Html {
    let Model { state, screen, .. } = ui.model;
    let shows_seeded = state.running.inputs.is_empty() && !screen.has_typed_inputs;
    let value = match view {
        Some(view) if shows_seeded => view.inputs.clone(),
        _ => state.running.inputs.clone(),
    };
    html! {
        <>
            <h3 class="of-inputs">
                <label for="inputs">{"Inputs"}</label>
                if !shows_seeded {
                    {button("link", "Use seeded ones", ui.on_click(Action::SeedInputs))}
                }
            </h3>
            <textarea id="inputs" rows="4" spellcheck="false" autocapitalize="off"
                placeholder="Empty, so the inputs are seeded"
                oninput={ui.on_input(Action::TypeInputs)} {value}
            />
        </>
    }
}

fn outcome(ui: &Ui, view: &RunView) -> Html {
    let chosen = ui.model.state.view.lane.min(view.paths.len().saturating_sub(1));
    html! {
        <>
            <h3>{"Path and last values of lane"}</h3>
            <div class="lanes" role="group" aria-label="Lane">
                for lane in 0..view.paths.len() {
                    {toggle_button(lane.to_string(), lane == chosen, ui.on_click(Action::SetLane(lane)))}
                }
            </div>
            <p class="path">{view.paths.get(chosen).cloned()}</p>
            {slot(titled_text("Printed", &view.printed))}
            {view.buffers.iter().map(buffer).collect::<Html>()}
            {slot(titled_text("Other effects", &view.effects.join("\n")))}
        </>
    }
}

fn titled_text(title: &str, text: &str) -> Option<Html> {
    if text.is_empty() {
        return None;
    }
    Some(html!(<><h3>{title}</h3><pre>{text}</pre></>))
}

fn buffer(buffer: &Buffer) -> Html {
    html! {
        <>
            <h3>{format!("Buffer {}, after the run", buffer.index)}</h3>
            <ol class="words-of-buffer">
                for (at, &shown) in buffer.words.iter().enumerate() { {word(at, shown)} }
            </ol>
            if buffer.more_words > 0 {
                <p class="more">{"… and "}{counted(buffer.more_words, "more word")}</p>
            }
        </>
    }
}

fn word(at: usize, Word { value, is_written }: Word) -> Html {
    let fate = if is_written { "written" } else { "not written" };
    let title = format!("word {at}, {fate}; as a float {}", f32::from_bits(value as u32));
    html!(<li class={is_written.then_some("written")} {title}>{value}</li>)
}
