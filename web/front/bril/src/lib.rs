//! The Bril front end as a wasm module. web/ts/worker/front-ends.ts loads it.

use phiscope_web_bridge::{pack, report_panics};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    report_panics();
}

#[wasm_bindgen]
pub fn read_text(source: &[u8]) -> Vec<u8> {
    pack(&phiscope_front_bril::read_text(source))
}

#[wasm_bindgen]
pub fn read_json(source: &[u8]) -> Vec<u8> {
    pack(&phiscope_front_bril::read_json(source))
}
