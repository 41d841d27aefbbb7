//! The engine's front ends, each in a module that web/ts/worker/front-ends.ts has fetched. Only that
//! of figures is linked in, as a first visit opens one.

use phiscope::engine::FrontEnds;
use phiscope::timeline::{Glsl, Reader};
use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Module;
use phiscope_protocol::Language;
use phiscope_web_bridge::{Reading, pack, unpack};
use wasm_bindgen::prelude::*;

pub struct Fetched;

impl FrontEnds for Fetched {
    fn has(&self, language: Language) -> bool {
        language == Language::Figure || is_loaded(language.name())
    }

    fn read(&self, language: Language, source: &[u8]) -> Reading {
        match language {
            Language::Figure => phiscope_front_figure::read(source),
            _ => unpack(&read(language.name(), source)),
        }
    }

    fn llvm_reader(&self) -> Reader {
        |source| Fetched.read(Language::Llvm, source)
    }

    fn write_glsl(&self, module: &Module) -> Result<Glsl, Diagnostic> {
        unpack(&write_glsl(&pack(module)))
    }
}

#[wasm_bindgen(raw_module = "web/ts/worker/export.ts")]
extern "C" {
    #[wasm_bindgen(js_name = writeGlsl)]
    fn write_glsl(module: &[u8]) -> Vec<u8>;
}

#[wasm_bindgen(raw_module = "web/ts/worker/front-ends.ts")]
extern "C" {
    #[wasm_bindgen(js_name = isLoaded)]
    fn is_loaded(language: &str) -> bool;
    fn read(language: &str, source: &[u8]) -> Vec<u8>;
}
