//! The object that `web/ts/host.ts` makes, and those that it gives out.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(PartialEq)]
    pub type Host;
    /// The text of `catalog.json`, if it could be loaded.
    #[wasm_bindgen(method, getter, js_name = libraryJson)]
    pub fn library_json(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub fn is_embedded(this: &Host) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Host) -> String;
    #[wasm_bindgen(method)]
    pub fn worker(this: &Host, on_reply: &JsValue, on_crash: &JsValue) -> WorkerConnection;
    #[wasm_bindgen(method)]
    pub fn editor(
        this: &Host,
        parent: &web_sys::Element,
        on_change: &JsValue,
        on_point: &JsValue,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn watch(this: &Host, send: &JsValue, make_link: &JsValue, catch_up: &JsValue);
    #[wasm_bindgen(method)]
    pub fn example(this: &Host, file: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn lesson(this: &Host, name: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn remember(this: &Host, snapshot: JsValue, new_source: Option<Uint8Array>);
    #[wasm_bindgen(method, js_name = storeProgress)]
    pub fn store_progress(this: &Host, lesson: &str, progress: JsValue);
    #[wasm_bindgen(method, js_name = forgetCourse)]
    pub fn forget_course(this: &Host);
    #[wasm_bindgen(method, js_name = openDraft)]
    pub fn open_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method, js_name = removeDraft)]
    pub fn remove_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method, js_name = undeleteDraft)]
    pub fn undelete_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, content: &[u8]);
    #[wasm_bindgen(method, js_name = downloadPng)]
    pub fn download_png(this: &Host, name: &str, svg: &str) -> Promise;
    #[wasm_bindgen(method, js_name = toggleTheme)]
    pub fn toggle_theme(this: &Host);

    pub type WorkerConnection;
    #[wasm_bindgen(method)]
    pub fn post(this: &WorkerConnection, request: JsValue);
    #[wasm_bindgen(method)]
    pub fn close(this: &WorkerConnection);

    pub type Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str, loaded: u32, is_undoable: bool);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, marks: JsValue);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32, column: u32);
}
