//! The fields for a pass's options.

use phiscope::studio::core::passes::PassOption;
use phiscope::studio::core::pipeline::{Invocation, Item, Pipeline};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Ui;
use super::widgets::checkbox;
use crate::message::Message;
use crate::model::Action;

/// `invocation` is the item of the pipeline at `at`.
pub fn option_field(
    ui: &Ui,
    pipeline: &Pipeline,
    at: usize,
    invocation: &Invocation,
    option: &'static PassOption,
) -> Html {
    let given = invocation.options.iter().find(|(given, _)| *given == option);
    let label = html! {
        <><code>{option.name}</code> if option.is_fault { <em>{"fault"}</em> } <small>{option.summary}</small></>
    };
    let pipeline = pipeline.clone();
    let Some(default) = option.default else {
        let setting = if given.is_some() { Setting::Off } else { Setting::On };
        let step = ui.model.state.step;
        let flip = ui.act(move || Action::EditPipeline {
            pipeline: with_option(&pipeline, at, option, setting),
            step,
        });
        return checkbox(label, given.is_some(), flip);
    };
    let value = given.and_then(|&(_, number)| number).unwrap_or(default).to_string();
    let onchange = ui.send.reform(move |event: Event| {
        let field: HtmlInputElement = event.target_unchecked_into();
        let text = field.value();
        let setting = match text.parse() {
            Ok(number) => Setting::Number(number),
            Err(_) if text.is_empty() && field.check_validity() => Setting::Off,
            Err(_) => {
                let refusal = format!("`{}` takes a whole number, from 0 up.", option.name);
                return Message::Act(Action::Notice(refusal));
            }
        };
        Message::Act(Action::EditNumber { pipeline: with_option(&pipeline, at, option, setting) })
    });
    html!(<label class="check"><NumberField {value} {onchange} /><span>{label}</span></label>)
}

#[derive(PartialEq, Properties)]
struct NumberProps {
    value: String,
    onchange: Callback<Event>,
}

/// It takes `value` only when that changes. Yew would put it back at each verdict that arrives,
/// over a number that is half typed.
#[component]
fn NumberField(NumberProps { value, onchange }: &NumberProps) -> Html {
    let field = use_node_ref();
    let shown = field.clone();
    use_effect_with(value.clone(), move |value| {
        if let Some(field) = shown.cast::<HtmlInputElement>() {
            field.set_value(value);
        }
    });
    html!(<input type="number" min="0" ref={field} {onchange} />)
}

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Off,
    On,
    Number(u64),
}

/// The pipeline as text. An option that is set takes the place of those that it contradicts.
fn with_option(
    pipeline: &Pipeline,
    at: usize,
    option: &'static PassOption,
    setting: Setting,
) -> String {
    let mut pipeline = pipeline.clone();
    if let Item::Pass(invocation) = &mut pipeline.items[at] {
        invocation.options.retain(|(given, _)| *given != option);
        if setting != Setting::Off {
            invocation.options.retain(|(given, _)| !option.excludes(given));
        }
        match setting {
            Setting::Off => {}
            Setting::On => invocation.options.push((option, None)),
            Setting::Number(number) => invocation.options.push((option, Some(number))),
        }
    }
    pipeline.to_string()
}
