//! What a variable is declared to start as: the `{ { 1.0 }, { -2.5 } }` or `null` after its `=`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::types::Type;
use crate::brackets::Brackets;
use crate::limits;
use crate::scalar::{Scalar, Size, float_bits};

/// It is parsed once. The text stays beside it, so that a dump prints as it came.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Initializer {
    constant: Arc<Constant>,
    is_rounded: bool,
    text: Arc<str>,
}

/// The value of an initializer, or of a part of one.
#[derive(Debug, Serialize, Deserialize)]
pub enum Constant {
    /// The bits of each component. A scalar is a vector of one.
    Vector(Vec<u64>),
    /// An array's elements, or a matrix's columns.
    Array(Vec<Constant>),
    /// An array or a matrix that is `null`, with the value of every element.
    Filled(Box<Constant>),
    /// A struct that is `null`.
    Zeroed,
    /// Such as a pointer, or any other struct: dumps do not say which field comes first.
    Unknown,
}

const NULL: &str = "null";

impl Initializer {
    /// Any text is some initializer.
    pub fn parse(text: &str, ty: &Type) -> Self {
        let constant = Arc::new(Constant::parse(text.trim(), ty, 0));
        Self { constant, is_rounded: text.contains('.'), text: text.into() }
    }

    pub fn constant(&self) -> &Constant {
        &self.constant
    }

    /// Whether it has floats in decimal, which Mesa prints rounded.
    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Constant {
    fn parse(text: &str, ty: &Type, depth: usize) -> Self {
        if let Some((scalar, size)) = ty.as_vector() {
            return parse_vector(text, scalar, size).map_or(Self::Unknown, Self::Vector);
        }
        match ty.element() {
            Some(element) if depth < limits::BRACKETS => Self::parse_array(text, &element, depth),
            _ if text == NULL => Self::Zeroed,
            _ => Self::Unknown,
        }
    }

    fn parse_array(text: &str, element: &Type, depth: usize) -> Self {
        if text == NULL {
            return Self::Filled(Box::new(Self::parse(NULL, element, depth + 1)));
        }
        let mut elements = Vec::new();
        for item in braced_items(text) {
            elements.push(Self::parse(item, element, depth + 1));
        }
        match elements[..] {
            // The text may be no list at all, and stand for every element.
            [Self::Unknown] => Self::Unknown,
            _ => Self::Array(elements),
        }
    }

    /// `None` if there is no such element.
    pub fn element(&self, index: u64) -> Option<&Self> {
        match self {
            Self::Vector(_) => None,
            Self::Array(elements) => elements.get(usize::try_from(index).ok()?),
            Self::Filled(element) => Some(element),
            Self::Zeroed | Self::Unknown => Some(self),
        }
    }

    pub fn has_unknown_part(&self) -> bool {
        match self {
            Self::Vector(_) | Self::Filled(_) | Self::Zeroed => false,
            Self::Array(elements) => elements.iter().any(Self::has_unknown_part),
            Self::Unknown => true,
        }
    }
}

fn parse_vector(text: &str, scalar: Scalar, size: Size) -> Option<Vec<u64>> {
    if text == NULL {
        return Some(vec![0; size.width.into()]);
    }
    let mut components = Vec::new();
    for item in braced_items(text) {
        components.push(parse_component(item, scalar, size)?);
    }
    if components.len() != usize::from(size.width) {
        return None;
    }
    Some(components)
}

/// The comma-separated items of `{ a, { b, c } }`, or the one item of a text without braces.
fn braced_items(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    Brackets::CURLY.split_at_commas(inner.unwrap_or(text))
}

fn parse_component(text: &str, scalar: Scalar, size: Size) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok();
    }
    match scalar {
        Scalar::Bool => text.parse::<bool>().ok().map(u64::from),
        Scalar::Float => Some(float_bits(text.parse().ok()?, size.bits)),
        Scalar::Int | Scalar::Uint => Some(text.parse::<i128>().ok()? as u64 & size.mask()),
    }
}

impl fmt::Display for Initializer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
