//! The playground's page.
//!
//! [`model`] holds all state and changes it; [`views`] and [`graph`] draw it; [`services`] talk to
//! the browser; and [`app`] joins them.

mod app;
mod commands;
mod graph;
mod inbox;
mod keys;
mod message;
mod model;
mod services;
mod views;

use std::rc::Rc;

use wasm_bindgen::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
}

/// web/ts/main.ts calls this once the host is ready.
#[wasm_bindgen]
pub fn start_page(host: services::Host) {
    yew::Renderer::<app::App>::with_props(app::Props { host: Rc::new(host) }).render();
}
