//! The playground's worker: the engine, with postcard bytes in and out.
//! web/ts/worker.ts starts it, and hands it each request.

use js_sys::Uint8Array;
use phiscope::studio::{Engine, Reply};
use wasm_bindgen::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        send_crash(&panic.to_string());
    }));
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Answerer {
    engine: Engine,
}

#[wasm_bindgen]
impl Answerer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, request: &[u8]) {
        let request = postcard::from_bytes(request).expect("the page is of this release");
        let last = self.engine.answer(request, &mut send);
        send(last);
    }
}

fn send(reply: Reply) {
    let bytes = postcard::to_allocvec(&reply).expect("a reply is plain data");
    send_reply(Uint8Array::from(bytes.as_slice()));
}

#[wasm_bindgen(raw_module = "web/ts/worker-messages.ts")]
extern "C" {
    #[wasm_bindgen(js_name = sendReply)]
    fn send_reply(bytes: Uint8Array);
    #[wasm_bindgen(js_name = sendCrash)]
    fn send_crash(message: &str);
}
