//! What every view is given.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::action::Action;
use crate::browser::Host;
use crate::model::{Model, Pointed};

pub struct Ui<'a> {
    pub model: &'a Model,
    pub host: &'a Rc<Host>,
    pub send: Callback<Action>,
}

pub type Click = Callback<MouseEvent>;

impl Ui<'_> {
    /// For the source lines of a row or a block.
    pub fn on_point(&self) -> Callback<Option<Rc<[u32]>>> {
        self.send.reform(|lines: Option<_>| Action::Point(lines.map(Pointed::Code)))
    }

    pub fn on_click(&self, action: Action) -> Click {
        self.send.reform(move |_| action.clone())
    }

    /// For a text field or a list: `action` gets its value.
    pub fn on_change(&self, action: fn(String) -> Action) -> Callback<Event> {
        self.send.reform(move |event: Event| {
            // A textarea and a select have the same `value` as an input.
            let field: HtmlInputElement = event.target_unchecked_into();
            action(field.value())
        })
    }

    /// The same, at each key.
    pub fn on_input(&self, action: fn(String) -> Action) -> Callback<InputEvent> {
        self.on_change(action).reform(InputEvent::into)
    }

    pub fn go_to(&self, step: usize) -> Click {
        self.on_click(Action::GoTo { step, event: None })
    }
}
