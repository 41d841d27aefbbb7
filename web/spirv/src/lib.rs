//! SPIR-V to the short form, in a module of its own so that a first visit does not load it.

use phiscope_core::text::print_short;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn spirv_to_text(bytes: &[u8]) -> Result<String, JsError> {
    let parsed = phiscope_front_spirv::read(bytes).map_err(|error| JsError::new(&error.message))?;
    let notes = parsed.notes.iter().map(|note| format!("// {}\n", note.message.replace('\n', " ")));
    Ok(notes.collect::<String>() + &print_short(&parsed.module))
}
