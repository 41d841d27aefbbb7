//! The WGSL front end as a wasm module. web/ts/worker/front-ends.ts loads it.

use phiscope_web_bridge::{pack, report_panics};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    report_panics();
}

#[wasm_bindgen]
pub fn read(source: &[u8]) -> Vec<u8> {
    pack(&phiscope_front_wgsl::read(source))
}
