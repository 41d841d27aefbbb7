//! The fields for a pass's options.

use phiscope_protocol::OptionInfo;
use phiscope_protocol::pipeline::Invocation;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::ui::Ui;
use super::widgets::checkbox;
use crate::action::{Action, OptionValue};

/// The summary and the options of `invocation`, which is the pipeline's item at `at`.
pub fn settings(ui: &Ui, at: usize, invocation: &Invocation) -> Option<Html> {
    let pass = ui.model.catalogue.as_ref()?.pass(&invocation.pass)?;
    let mut fields = Vec::new();
    for option in &pass.options {
        let given = invocation.option(&option.name);
        fields.push(match option.default {
            None => flag_field(ui, at, option, given.is_some()),
            Some(default) => {
                let number = given.and_then(|given| given.number).unwrap_or(default);
                number_field(ui, at, option, number)
            }
        });
    }
    Some(html!(<><p>{&pass.summary}{"."}</p>{for fields}</>))
}

fn flag_field(ui: &Ui, at: usize, option: &OptionInfo, is_on: bool) -> Html {
    let value = if is_on { OptionValue::Off } else { OptionValue::On };
    let flip = Action::SetOption { at, name: option.name.clone(), value };
    checkbox(label(option), is_on, ui.on_click(flip))
}

fn number_field(ui: &Ui, at: usize, option: &OptionInfo, value: u64) -> Html {
    let name = option.name.clone();
    let onchange = ui.send.reform(move |event: Event| entered(at, &name, &event));
    let label = label(option);
    html!(<label class="check"><NumberInput {value} {onchange} /><span>{label}</span></label>)
}

fn entered(at: usize, name: &str, event: &Event) -> Action {
    let field: HtmlInputElement = event.target_unchecked_into();
    let text = field.value();
    let value = match text.parse() {
        Ok(number) => OptionValue::Number(number),
        Err(_) if text.is_empty() && field.check_validity() => OptionValue::Off,
        Err(_) => return Action::Notify(format!("`{name}` takes a whole number, from 0 up.")),
    };
    Action::SetOption { at, name: name.into(), value }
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
