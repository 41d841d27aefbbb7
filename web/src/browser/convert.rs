//! Data on its way to TypeScript and back. `web/ts/messages.ts` has the types of that side.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

/// A link may hold an integer that is too large for a JavaScript number.
const TO_JS: Serializer = Serializer::new().serialize_large_number_types_as_bigints(true);

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&TO_JS).expect("plain data")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).expect("the type's twin in TypeScript")
}
