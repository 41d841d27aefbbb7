//! [`phiscope::Timeline`] for JavaScript. Doc comments here become those of the TypeScript types.

mod stats;
mod verdict;

use js_sys::{Reflect, TypeError, Uint8Array};
use phiscope::{Language, Syntax};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use stats::Stats;
use verdict::Verdict;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// A program at each step of a pipeline. Step 0 is the input, and a step that is left out, or is
/// past the end, means the last.
#[wasm_bindgen]
pub struct Timeline(phiscope::Timeline);

#[wasm_bindgen]
impl Timeline {
    /// Reads a figure, GLSL, WGSL, LLVM IR, NIR, a log, Bril or SPIR-V, and runs the pipeline on it.
    /// The language is recognised, unless it is given.
    /// @throws {InputError}
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] source: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "string | null")] pipeline: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Language")] language: Option<String>,
    ) -> Result<Self, JsValue> {
        console_error_panic_hook::set_once();
        let source = bytes_of(source)?;
        let pipeline = pipeline.unwrap_or_default();
        let timeline = match language {
            Some(name) => {
                phiscope::Timeline::in_language(source, language_named(&name)?, &pipeline)
            }
            None => phiscope::Timeline::new(source, &pipeline),
        };
        match timeline {
            Ok(timeline) => Ok(Self(timeline)),
            Err(error) => Err(input_error(&error)?),
        }
    }

    /// The name of each step: `input`, and then each pass with its options.
    #[wasm_bindgen(getter)]
    pub fn steps(&self) -> Vec<String> {
        (0..self.0.step_count()).map(|step| self.0.step_name(step).into()).collect()
    }

    /// The program, in Mesa's syntax unless another is asked for.
    pub fn text(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "number | null")] step: Option<usize>,
        #[wasm_bindgen(unchecked_optional_param_type = "Syntax")] syntax: Option<String>,
    ) -> Result<String, JsValue> {
        let Some(syntax) = syntax.as_deref().map_or(Some(Syntax::Mesa), Syntax::named) else {
            return Err(TypeError::new("a syntax is 'mesa', 'short' or 'textbook'").into());
        };
        Ok(self.0.text(or_last(step), syntax))
    }

    /// The program as Vulkan GLSL.
    /// @throws {InputError} for an operation that has no GLSL form.
    pub fn glsl(&self, step: Option<usize>) -> Result<String, JsValue> {
        self.0.glsl(or_last(step)).or_else(|error| Err(input_error(&error)?))
    }

    /// The entry function's graph, with the step's changes marked, as a self-contained SVG file.
    pub fn svg(&self, step: Option<usize>) -> String {
        self.0.svg(or_last(step))
    }

    /// Each decision of the step's pass, in plain words.
    pub fn sentences(&self, step: Option<usize>) -> Vec<String> {
        self.0.sentences(or_last(step))
    }

    /// Verifies the step, and runs it against the one before on seeded inputs.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verdict(&self, step: Option<usize>) -> Result<JsValue, JsValue> {
        to_js(&Verdict::from(self.0.verdict(or_last(step))))
    }

    /// The size of each function, and what is known of its loops.
    #[wasm_bindgen(unchecked_return_type = "Stats")]
    pub fn stats(&self, step: Option<usize>) -> Result<JsValue, JsValue> {
        to_js(&Stats::from(self.0.module_stats(or_last(step))))
    }
}

/// `None` becomes `null`, as in the command's JSON.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn bytes_of(source: &JsValue) -> Result<Vec<u8>, TypeError> {
    if let Some(text) = source.as_string() {
        return Ok(text.into_bytes());
    }
    match source.dyn_ref::<Uint8Array>() {
        Some(bytes) => Ok(bytes.to_vec()),
        None => Err(TypeError::new("a source is a string or a Uint8Array")),
    }
}

fn language_named(name: &str) -> Result<Language, TypeError> {
    let names = Language::ALL.map(Language::name).join(", ");
    Language::named(name).ok_or_else(|| TypeError::new(&format!("a language is one of {names}")))
}

fn or_last(step: Option<usize>) -> usize {
    step.unwrap_or(usize::MAX)
}

fn input_error(error: &phiscope::Error) -> Result<JsValue, JsValue> {
    let thrown = js_sys::Error::new(&error.to_string());
    thrown.set_name("InputError");
    Reflect::set(&thrown, &"line".into(), &error.line.into())?;
    Reflect::set(&thrown, &"column".into(), &error.column.into())?;
    Ok(thrown.into())
}
