//! The source editor of `web/ts/editor`.

use phiscope_protocol::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

use super::convert::{from_js, to_js};
use super::host::{Editor, Host};
use crate::action::Edit;

pub struct CodeMirror(Editor);

/// What the editor shows in the text. `web/ts/messages.ts` has its twin.
#[derive(Default, PartialEq, Serialize)]
pub struct Marks {
    /// The name of the language whose words are coloured.
    pub language: &'static str,
    pub errors: Vec<Error>,
    pub notes: Vec<Error>,
    /// The lines of the selected value: its definition first.
    pub lit: Vec<u32>,
    /// The line whose code is lit in the graph.
    pub pointed: Option<u32>,
    /// The lines of the code that is pointed at there.
    pub traced: Vec<u32>,
}

/// Where the user points in the text. `web/ts/messages.ts` has its twin.
#[derive(Deserialize)]
pub struct Point {
    pub by: PointedBy,
    pub line: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PointedBy {
    Mouse,
    Caret,
}

impl CodeMirror {
    /// Without `on_change`, the text cannot be edited.
    pub fn new(
        host: &Host,
        parent: &Element,
        on_change: Option<Callback<Edit>>,
        on_point: Callback<Point>,
    ) -> Self {
        let on_change = on_change.map_or(JsValue::UNDEFINED, listener);
        Self(host.editor(parent, &on_change, &listener(on_point)))
    }

    /// Each edit of this text comes back with `loaded`.
    pub fn set_text(&self, text: &[u8], loaded: u32, is_undoable: bool) {
        self.0.set_text(&String::from_utf8_lossy(text), loaded, is_undoable);
    }

    pub fn set_marks(&self, marks: &Marks) {
        self.0.set_marks(to_js(marks));
    }

    pub fn go_to(&self, line: u32, column: u32) {
        self.0.go_to(line, column);
    }
}

fn listener<T: DeserializeOwned + 'static>(callback: Callback<T>) -> JsValue {
    Closure::<dyn Fn(JsValue)>::new(move |value| callback.emit(from_js(value))).into_js_value()
}
