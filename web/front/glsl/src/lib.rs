//! The GLSL front end as a wasm module. web/ts/worker/front-ends.ts loads it.

use phiscope_front_glsl::Stage;
use phiscope_web_bridge::{pack, report_panics};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    report_panics();
}

/// `language` is a `Language::name`, which may hold a stage.
#[wasm_bindgen]
pub fn read(source: &[u8], language: &str) -> Vec<u8> {
    let stage = match language {
        "glsl-vertex" => Some(Stage::Vertex),
        "glsl-fragment" => Some(Stage::Fragment),
        "glsl-compute" => Some(Stage::Compute),
        _ => None,
    };
    pack(&phiscope_front_glsl::read(source, stage))
}
