//! Small parts that several views use.

use phiscope_protocol::Error;
use yew::prelude::*;

use super::ui::{Click, Ui};
use crate::action::Action;

/// For a child that comes and goes. Yew matches children by position, so a bare `None` would make
/// it rebuild the siblings, which then lose their focus, their scrolling and their state.
pub fn slot(child: Option<Html>) -> Html {
    child.unwrap_or_default()
}

pub fn button(class: &'static str, label: impl Into<AttrValue>, onclick: Click) -> Html {
    html!(<button {class} {onclick}>{label.into()}</button>)
}

/// Without a callback it is disabled, but keeps the focus.
pub fn icon_button(
    icon: &'static str,
    label: impl Into<AttrValue>,
    onclick: Option<Click>,
) -> Html {
    let label = label.into();
    let is_disabled = onclick.is_none().then_some("true");
    html! {
        <button class="icon" aria-label={label.clone()} title={label} aria-disabled={is_disabled}
            {onclick}
        >
            {icon}
        </button>
    }
}

pub fn toggle_button(label: impl Into<AttrValue>, is_on: bool, onclick: Click) -> Html {
    html!(<button aria-pressed={is_on.to_string()} {onclick}>{label.into()}</button>)
}

pub fn checkbox(label: impl Into<Html>, checked: bool, onclick: Click) -> Html {
    html!(<label class="check"><input type="checkbox" {checked} {onclick} /><span>{label.into()}</span></label>)
}

pub fn menu(title: &'static str, class: &'static str, items: Html) -> Html {
    html! {
        <details class={classes!("menu", class)}>
            <summary>{title}</summary>
            <div class="items">{items}</div>
        </details>
    }
}

pub struct SelectOption {
    pub value: String,
    pub label: String,
}

impl SelectOption {
    pub fn new(value: impl ToString, label: impl Into<String>) -> Self {
        Self { value: value.to_string(), label: label.into() }
    }
}

pub fn select(
    label: &'static str,
    options: Vec<SelectOption>,
    chosen: &str,
    onchange: Callback<Event>,
) -> Html {
    let mut items = Vec::new();
    for (index, option) in options.into_iter().enumerate() {
        let selected = option.value == chosen;
        // A browser ignores `selected` on an option that the user has touched, so it is made anew.
        let key = format!("{index} {selected}");
        items.push(html!(<option {key} {selected} value={option.value}>{option.label}</option>));
    }
    html!(<select aria-label={label} title={label} {onchange}>{Html::from_iter(items)}</select>)
}

/// What stands between backticks is code.
pub fn prose(text: &str) -> Html {
    let mut pieces = Vec::new();
    for (index, piece) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        pieces.push(if is_code { html!(<code>{piece}</code>) } else { piece.into() });
    }
    Html::from_iter(pieces)
}

/// A message, after a button that goes to its place in the source.
pub fn located(ui: &Ui, error: &Error) -> Html {
    let Error { line, column, .. } = *error;
    let go = ui.on_click(Action::ShowInSource { line, column });
    let has_place = line != 0 && !ui.model.has_binary_source();
    let place = has_place.then(|| button("link", format!("Line {line}:{column}"), go));
    html!(<>{place}{" "}{prose(&error.message)}</>)
}
