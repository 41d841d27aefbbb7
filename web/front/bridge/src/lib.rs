//! What the worker and the front ends' modules share.
//!
//! Each wasm module has a memory of its own, so a translation goes from one to the other as bytes.
//! JavaScript only carries them across.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub type Reading = Result<Translation, Diagnostic>;

pub fn pack(data: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(data).expect("it is plain data")
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both modules are of this release")
}

/// Without this, the page would learn of a panic only as "unreachable".
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        send_crash(&panic.to_string());
    }));
}

#[wasm_bindgen(raw_module = "web/ts/worker/messages.ts")]
extern "C" {
    #[wasm_bindgen(js_name = sendCrash)]
    fn send_crash(message: &str);
}
