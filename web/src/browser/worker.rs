//! A running worker. Dropping it ends the worker.

use phiscope_protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::convert::{from_js, to_js};
use super::host::{Host, WorkerConnection};

pub struct Worker {
    connection: WorkerConnection,
    _on_reply: Closure<dyn Fn(JsValue)>,
    _on_crash: Closure<dyn Fn(String)>,
}

impl Worker {
    pub fn start(host: &Host, on_reply: Callback<Reply>, on_crash: Callback<String>) -> Self {
        let on_reply = Closure::new(move |reply| on_reply.emit(from_js(reply)));
        let on_crash = Closure::new(move |message| on_crash.emit(message));
        let connection = host.worker(on_reply.as_ref(), on_crash.as_ref());
        Self { connection, _on_reply: on_reply, _on_crash: on_crash }
    }

    pub fn post(&self, request: &Request) {
        self.connection.post(to_js(request));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.connection.close();
    }
}
