//! The keys that work anywhere outside a text field. The graph has its own for panning and zooming.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, KeyboardEvent};
use yew::Callback;

use crate::model::{Action, Dialog, Screen};

/// For the help.
pub const KEYS: [(&str, &str); 12] = [
    ("← →", "Previous and next step"),
    ("↑ ↓", "Previous and next decision inside a step"),
    ("Space", "Play the decisions"),
    ("Home End", "The input, and the last step"),
    ("Page Up, Down", "A clicker's keys: steps, or a lesson's pages"),
    ("/", "Find a block, a value, a variable or an opcode"),
    ("Esc", "Leave a field, clear the selection, or stop presenting"),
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

/// `None` leaves the key to the browser.
fn actions(event: &KeyboardEvent) -> Option<Vec<Action>> {
    let target: HtmlElement = event.target()?.dyn_into().ok()?;
    let key = event.key();
    if is_in(&target, "dialog") || event.alt_key() || event.is_composing() {
        return None;
    }
    if is_in(&target, "input:not([type=checkbox], [type=file]), textarea, .cm-editor") {
        return in_field(&target, &key);
    }
    if event.ctrl_key() || event.meta_key() {
        return (key == "z" && !event.shift_key()).then(|| vec![Action::UndoBring]);
    }
    let is_list = is_in(&target, "select");
    // Each key that moves this list would add a pass, so until it is open it is a mere button.
    let is_adder = is_in(&target, ".adder");
    let is_letter = key.chars().count() == 1 && key != " ";
    if is_list && !is_adder && (is_letter || matches!(&*key, "ArrowUp" | "ArrowDown")) {
        return None;
    }
    let actions = on_page(&target, &key, event.shift_key());
    if is_adder && is_letter { Some(actions.unwrap_or_default()) } else { actions }
}

fn in_field(field: &HtmlElement, key: &str) -> Option<Vec<Action>> {
    let find = field.dyn_ref::<HtmlInputElement>().filter(|input| input.id() == "find");
    let actions = match (key, find) {
        ("Enter", Some(find)) => vec![Action::Find(find.value())],
        ("Escape", Some(find)) => {
            find.set_value("");
            Vec::new()
        }
        ("Escape", None) => Vec::new(),
        _ => return None,
    };
    field.blur().ok()?;
    Some(actions)
}

fn on_page(target: &HtmlElement, key: &str, is_shifted: bool) -> Option<Vec<Action>> {
    let arrange = |arrange: fn(&mut Screen)| Action::Arrange(Box::new(arrange));
    let scrolls =
        target.matches(".scrolls").ok()? && target.scroll_height() > target.client_height();
    Some(vec![match key {
        "?" => arrange(|screen| screen.dialog = Some(Dialog::Help)),
        "/" => {
            let find = target.owner_document()?.get_element_by_id("find")?;
            let find = find.unchecked_into::<HtmlInputElement>();
            find.focus().ok()?;
            find.select();
            return Some(Vec::new());
        }
        "f" | "F" => arrange(|screen| screen.fits += 1),
        "p" | "P" => arrange(|screen| screen.is_presenting ^= true),
        "Escape" => {
            let calm = arrange(|screen| {
                screen.is_presenting = false;
                screen.notice = None;
            });
            return Some(vec![Action::ClearSelection, calm]);
        }
        _ if is_shifted => return None,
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
        " " if !is_in(target, "button, summary, input, select, a") => Action::Play,
        _ => return None,
    }])
}

fn is_in(target: &Element, selector: &str) -> bool {
    target.closest(selector).ok().flatten().is_some()
}
