//! The fields for a pass's options.

use phiscope_protocol::pipeline::{Invocation, Item, Pipeline};
use phiscope_protocol::{OptionInfo, PassInfo};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::checkbox;
use crate::action::Action;

/// One option of one pass in a pipeline.
#[derive(Clone)]
struct OptionAt {
    pipeline: Pipeline,
    /// The pass's item.
    at: usize,
    pass: PassInfo,
    option: OptionInfo,
}

enum Setting {
    Off,
    On,
    Number(u64),
}

/// The summary and the options of `invocation`, which is the pipeline's item at `at`.
pub fn settings(ui: &Ui, pipeline: &Pipeline, at: usize, invocation: &Invocation) -> Option<Html> {
    let pass = ui.model.catalogue.as_ref()?.pass(&invocation.pass)?;
    let mut fields = Vec::new();
    for option in &pass.options {
        let given = invocation.option(&option.name);
        let place =
            OptionAt { pipeline: pipeline.clone(), at, pass: pass.clone(), option: option.clone() };
        fields.push(match option.default {
            None => flag_field(ui, &place, given.is_some()),
            Some(default) => {
                number_field(ui, place, given.and_then(|given| given.number).unwrap_or(default))
            }
        });
    }
    Some(html!(<><p>{&pass.summary}{"."}</p>{for fields}</>))
}

fn flag_field(ui: &Ui, place: &OptionAt, is_on: bool) -> Html {
    let flipped = place.pipeline_with(if is_on { Setting::Off } else { Setting::On });
    checkbox(label(&place.option), is_on, ui.on_click(Action::EditPipeline(flipped)))
}

fn number_field(ui: &Ui, place: OptionAt, value: u64) -> Html {
    let label = label(&place.option);
    let onchange = ui.send.reform(move |event: Event| entered(&place, &event));
    html!(<label class="check"><NumberInput {value} {onchange} /><span>{label}</span></label>)
}

fn entered(place: &OptionAt, event: &Event) -> Action {
    let field: HtmlInputElement = event.target_unchecked_into();
    let text = field.value();
    let setting = match text.parse() {
        Ok(number) => Setting::Number(number),
        Err(_) if text.is_empty() && field.check_validity() => Setting::Off,
        Err(_) => {
            let name = &place.option.name;
            return Action::Notify(format!("`{name}` takes a whole number, from 0 up."));
        }
    };
    Action::EditNumber(place.pipeline_with(setting))
}

fn label(option: &OptionInfo) -> Html {
    html! {
        <>
            <code>{&option.name}</code>
            if option.is_fault { <em>{"fault"}</em> }
            <small>{&option.summary}</small>
        </>
    }
}

impl OptionAt {
    /// As text.
    fn pipeline_with(&self, setting: Setting) -> String {
        let mut pipeline = self.pipeline.clone();
        if let Item::Pass(invocation) = &mut pipeline.items[self.at] {
            match setting {
                Setting::Off => invocation.unset(&self.option.name),
                Setting::On => invocation.set(&self.pass, &self.option, None),
                Setting::Number(number) => invocation.set(&self.pass, &self.option, Some(number)),
            }
        }
        pipeline.to_string()
    }
}

#[derive(PartialEq, Properties)]
struct NumberProps {
    value: u64,
    onchange: Callback<Event>,
}

/// It takes `value` only when that changes. Yew would put it back at each verdict that arrives,
/// over a number that is half typed.
#[component]
fn NumberInput(NumberProps { value, onchange }: &NumberProps) -> Html {
    let field = use_node_ref();
    let shown = field.clone();
    use_effect_with(*value, move |value| {
        if let Some(field) = shown.cast::<HtmlInputElement>() {
            field.set_value(&value.to_string());
        }
    });
    html!(<input type="number" min="0" ref={field} {onchange} />)
}
