//! The objects that `web/ts` supplies.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(PartialEq)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    pub fn catalog(this: &Host) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub fn is_embedded(this: &Host) -> bool;
    /// The address of the site, with no query and no fragment.
    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Host) -> String;
    #[wasm_bindgen(method)]
    pub fn worker(this: &Host, on_reply: &JsValue, on_crash: &JsValue) -> Line;
    #[wasm_bindgen(method)]
    pub fn editor(this: &Host, parent: &web_sys::Element, on_change: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn watch(this: &Host, send: &JsValue, catch_up: &JsValue);
    #[wasm_bindgen(method)]
    pub fn example(this: &Host, file: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn lesson(this: &Host, name: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn remember(this: &Host, moment: &str, new_text: Option<&str>);
    #[wasm_bindgen(method, js_name = openDraft)]
    pub fn open_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method, js_name = removeDraft)]
    pub fn remove_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method, js_name = undeleteDraft)]
    pub fn undelete_draft(this: &Host, draft: &str);
    #[wasm_bindgen(method, js_name = spirvToText)]
    pub fn spirv_to_text(this: &Host, bytes: &[u8]) -> Promise;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, content: &str);
    #[wasm_bindgen(method, js_name = downloadPng)]
    pub fn download_png(this: &Host, name: &str, svg: &str) -> Promise;
    #[wasm_bindgen(method, js_name = toggleTheme)]
    pub fn toggle_theme(this: &Host);

    pub type Line;
    #[wasm_bindgen(method)]
    pub fn post(this: &Line, request: &[u8]);
    #[wasm_bindgen(method)]
    pub fn close(this: &Line);

    pub type Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str, loaded: u32, is_undoable: bool);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32, column: u32);

    pub type News;
    #[wasm_bindgen(method, getter)]
    pub fn link(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn source(this: &News) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    pub fn settings(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn file(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn visit(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn drafts(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn start(this: &News) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn notice(this: &News) -> Option<String>;
}

/// Calls `then` with the text that the promise gives, or with the message of its error.
pub fn when_done(promise: Promise, then: impl FnOnce(Result<String, String>) + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        let result = wasm_bindgen_futures::JsFuture::from(promise).await;
        then(
            result
                .map(|text| text.as_string().unwrap_or_default())
                .map_err(|error| js_sys::Error::from(error).message().into()),
        );
    });
}
