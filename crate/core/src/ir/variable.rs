//! Variables: named memory, which instructions reach through derefs.

use serde::{Deserialize, Serialize};

use super::ids::Local;
use super::mode::Mode;
use super::types::Type;
use crate::brackets::Brackets;
use crate::scalar::{Scalar, Size, float_bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Var {
    Local(Local),
    Global(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub mode: Mode,
    /// All that Mesa printed between `decl_var` and the type, if it came from Mesa.
    pub qualifiers: Option<String>,
    /// The text in parentheses after the name.
    pub location: Option<String>,
    /// The text after `=`.
    pub initializer: Option<String>,
}

impl Variable {
    pub fn new(name: impl Into<String>, ty: Type, mode: Mode) -> Self {
        Self { name: name.into(), ty, mode, qualifiers: None, location: None, initializer: None }
    }

    /// The first value of the scalar or vector that `indices` lead to, if the initializer says.
    pub fn initial_value(&self, indices: &[u64]) -> Option<Vec<u64>> {
        let mut text = self.initializer.as_deref()?.trim();
        let mut ty = self.ty.clone();
        for &index in indices {
            ty = ty.element()?;
            if text != "null" {
                text = braced_items(text).nth(index as usize)?;
            }
        }
        let (scalar, size) = ty.as_vector()?;
        if text == "null" {
            return Some(vec![0; size.width.into()]);
        }
        let mut components = Vec::new();
        for item in braced_items(text) {
            components.push(initial_component(item, scalar, size)?);
        }
        (components.len() == usize::from(size.width)).then_some(components)
    }
}

/// The comma-separated items of `{ a, { b, c } }`, or the one item of a text without braces.
fn braced_items(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    Brackets::CURLY.split_at_commas(inner.unwrap_or(text))
}

fn initial_component(text: &str, scalar: Scalar, size: Size) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    match scalar {
        Scalar::Bool => text.parse::<bool>().ok().map(u64::from),
        Scalar::Float => Some(float_bits(text.parse().ok()?, size.bits)),
        Scalar::Int | Scalar::Uint => Some(text.parse::<i128>().ok()? as u64 & size.mask()),
    }
}
