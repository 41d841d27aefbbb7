//! The writer of GLSL as a wasm module. web/ts/worker/export.ts loads it.

use phiscope_web_bridge::{pack, report_panics, unpack};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    report_panics();
}

#[wasm_bindgen]
pub fn write(module: &[u8]) -> Vec<u8> {
    pack(&phiscope_back_glsl::write(&unpack(module)))
}
