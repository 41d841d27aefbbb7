//! The playground's worker: the engine, between JavaScript's values and its own.
//! web/ts/worker/worker.ts starts it, and hands it each request.

mod front_ends;

use std::rc::Rc;

use phiscope::engine::Engine;
use phiscope_protocol::{Reply, Request, Work};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// A buffer's index may be too large for a JavaScript number.
const TO_JS: Serializer = Serializer::new().serialize_large_number_types_as_bigints(true);

fn main() {
    phiscope_web_bridge::report_panics();
}

/// A request, which may have to wait for a front end.
#[wasm_bindgen]
pub struct PendingRequest(Request);

#[wasm_bindgen]
impl PendingRequest {
    pub fn of(request: JsValue) -> Self {
        Self(serde_wasm_bindgen::from_value(request).expect("the page is of this release"))
    }

    #[wasm_bindgen(js_name = exportsGlsl)]
    pub fn exports_glsl(&self) -> bool {
        self.0.work == Work::PrintGlsl
    }
}

#[wasm_bindgen]
pub struct WorkerEngine(Engine);

#[wasm_bindgen]
impl WorkerEngine {
    pub fn start() -> Self {
        Self(Engine::new(Rc::new(front_ends::Fetched)))
    }

    /// The name of a language whose reader has to be loaded before the request is answered.
    #[wasm_bindgen(js_name = missingLanguage)]
    pub fn missing_language(&self, request: &PendingRequest) -> Option<String> {
        let language = self.0.front_end_needed(&request.0)?;
        Some(language.name().into())
    }

    pub fn answer(&mut self, request: PendingRequest) {
        let last = self.0.answer(request.0, &mut send);
        send(last);
    }
}

fn send(reply: Reply) {
    send_reply(reply.serialize(&TO_JS).expect("a reply is plain data"));
}

#[wasm_bindgen(raw_module = "web/ts/worker/messages.ts")]
extern "C" {
    #[wasm_bindgen(js_name = sendReply)]
    fn send_reply(reply: JsValue);
}
