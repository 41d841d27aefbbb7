//! The playground's worker: the engine, between JavaScript's values and its own.
//! web/ts/worker.ts starts it, and hands it each request.

use std::rc::Rc;

use phiscope::engine::{Engine, Linked};
use phiscope_protocol::Reply;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// A buffer's index may be too large for a JavaScript number.
const TO_JS: Serializer = Serializer::new().serialize_large_number_types_as_bigints(true);

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        send_crash(&panic.to_string());
    }));
}

#[wasm_bindgen]
pub struct Answerer {
    engine: Engine,
}

#[wasm_bindgen]
impl Answerer {
    pub fn start() -> Self {
        Self { engine: Engine::new(Rc::new(Linked)) }
    }

    pub fn answer(&mut self, request: JsValue) {
        let request = serde_wasm_bindgen::from_value(request).expect("the page is of this release");
        let last = self.engine.answer(request, &mut send);
        send(last);
    }
}

fn send(reply: Reply) {
    send_reply(reply.serialize(&TO_JS).expect("a reply is plain data"));
}

#[wasm_bindgen(raw_module = "web/ts/worker-messages.ts")]
extern "C" {
    #[wasm_bindgen(js_name = sendReply)]
    fn send_reply(reply: JsValue);
    #[wasm_bindgen(js_name = sendCrash)]
    fn send_crash(message: &str);
}
