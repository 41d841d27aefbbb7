//! The keys that work anywhere outside a text field. The graph has its own for panning and zooming.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};
use yew::Callback;

use crate::model::{Action, Dialog, Screen};

/// For the help.
pub const KEYS: [(&str, &str); 11] = [
    ("← →", "Previous and next step"),
    ("↑ ↓", "Previous and next decision inside a step"),
    ("Space", "Play the decisions"),
    ("Home End", "The input, and the last step"),
    ("/", "Find a block or a value"),
    ("Esc", "Clear the selection, or stop presenting"),
    ("F", "Fit the graph"),
    ("P", "Present"),
    ("Shift + arrows", "Pan, while the graph has the focus"),
    ("+ −", "Zoom, while the graph has the focus"),
    ("?", "This help"),
];

pub fn listen(act: Callback<Action>) -> EventListener {
    let (window, options) =
        (web_sys::window().expect("a page"), EventListenerOptions::enable_prevent_default());
    EventListener::new_with_options(&window, "keydown", options, move |event| {
        if let Some(actions) = event.dyn_ref().and_then(actions) {
            event.prevent_default();
            actions.into_iter().for_each(|action| act.emit(action));
        }
    })
}

fn actions(event: &KeyboardEvent) -> Option<Vec<Action>> {
    let target: Element = event.target()?.dyn_into().ok()?;
    let is_in = |selector| target.closest(selector).ok().flatten().is_some();
    let is_typing = is_in("input:not([type=checkbox]), textarea, select, .cm-editor, dialog");
    if is_typing || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    let arrange = |arrange: fn(&mut Screen)| Action::Arrange(Box::new(arrange));
    let scrolls = is_in(".scrolls") && !is_in("button, summary, input");
    Some(vec![match &*event.key() {
        "?" => arrange(|screen| screen.dialog = Some(Dialog::Help)),
        "/" => {
            let find = target.owner_document()?.get_element_by_id("find")?;
            return find.unchecked_into::<HtmlElement>().focus().ok().map(|()| Vec::new());
        }
        "f" | "F" => arrange(|screen| screen.fits += 1),
        "p" | "P" => arrange(|screen| screen.is_presenting ^= true),
        "Escape" => {
            let calm = arrange(|screen| (screen.is_presenting, screen.notice) = (false, None));
            return Some(vec![Action::Pick(None), calm]);
        }
        _ if event.shift_key() => return None,
        "ArrowLeft" => Action::StepBy(-1),
        "ArrowRight" => Action::StepBy(1),
        _ if scrolls => return None,
        // A presenter's clicker sends these.
        "PageUp" => Action::Advance(-1),
        "PageDown" => Action::Advance(1),
        "Home" => Action::StepBy(isize::MIN),
        "End" => Action::StepBy(isize::MAX),
        "ArrowUp" => Action::DecisionBy(-1),
        "ArrowDown" => Action::DecisionBy(1),
        " " if !is_in("button, summary, input, a") => Action::Play,
        _ => return None,
    }])
}
