//! Small parts that several views use.

use phiscope::{Verdict, VerdictKind};
use yew::prelude::*;

use super::Click;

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
    let (label, is_disabled) = (label.into(), onclick.is_none().then_some("true"));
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

/// Each option is a value and its label.
pub fn select(
    label: &'static str,
    options: Vec<(String, String)>,
    chosen: &str,
    onchange: Callback<Event>,
) -> Html {
    // A browser ignores `selected` on an option that the user has touched, so those are made anew.
    let options = options.into_iter().enumerate().map(|(index, (value, text))| {
        let selected = value == chosen;
        html!(<option key={2 * index + usize::from(selected)} {selected} {value}>{text}</option>)
    });
    html!(<select aria-label={label} title={label} {onchange}>{options.collect::<Html>()}</select>)
}

pub fn numbered(labels: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
    labels.into_iter().enumerate().map(|(index, label)| (index.to_string(), label)).collect()
}

pub fn named(names: &[String]) -> Vec<(String, String)> {
    names.iter().map(|name| (name.clone(), name.clone())).collect()
}

/// What stands between backticks is code.
pub fn prose(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.into(),
        _ => html!(<code>{piece}</code>),
    };
    text.split('`').enumerate().map(piece).collect()
}

/// A class, which is also the word for it, and a sign.
pub fn verdict_look(verdict: Option<&Verdict>) -> (&'static str, &'static str) {
    match verdict.map(|verdict| verdict.kind) {
        None => ("checking", "…"),
        Some(VerdictKind::Agrees) => ("agrees", "✓"),
        Some(VerdictKind::Inconclusive) => ("inconclusive", "?"),
        Some(VerdictKind::Differs) => ("differs", "≠"),
        Some(VerdictKind::Invalid) => ("invalid", "!"),
        Some(_) => ("valid", "·"),
    }
}

pub fn verdict_sign(verdict: Option<&Verdict>) -> Html {
    let (word, sign) = verdict_look(verdict);
    let title = verdict.map(|verdict| verdict.summary.clone());
    html!(<span class={classes!("verdict-sign", word)} role="img" aria-label={word} {title}>{sign}</span>)
}
