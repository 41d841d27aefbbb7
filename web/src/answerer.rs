//! The engine, as a worker sees it: bytes in, bytes out.

use std::cell::OnceCell;

use js_sys::{Function, Uint8Array};
use phiscope::studio::{Engine, Reply};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Answerer(Engine);

thread_local! {
    static ON_PANIC: OnceCell<Function> = const { OnceCell::new() };
}

#[wasm_bindgen]
impl Answerer {
    #[wasm_bindgen(constructor)]
    pub fn new(on_panic: Function) -> Self {
        ON_PANIC.with(|cell| _ = cell.set(on_panic));
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.to_string().into();
            ON_PANIC.with(|cell| _ = cell.get().map(|tell| tell.call1(&JsValue::NULL, &message)));
        }));
        Self(Engine::default())
    }

    pub fn answer(&mut self, request: &[u8], send: &Function) {
        let request = postcard::from_bytes(request).expect("the page is of the same build");
        let mut send = |reply: Reply| {
            let bytes = postcard::to_allocvec(&reply).expect("a reply is plain data");
            _ = send.call1(&JsValue::NULL, &Uint8Array::from(&*bytes));
        };
        let last = self.0.answer(request, &mut send);
        send(last);
    }
}
