//! Numbers as GLSL writes them.

use phiscope_core::ir::Scalar;
use phiscope_core::scalar::float_bits;
use phiscope_front_shader::Read;

use crate::types::Component;

pub struct Literal {
    pub component: Component,
    pub bits: u64,
}

impl Literal {
    pub fn parse(text: &str) -> Read<Self> {
        let lower = text.to_ascii_lowercase();
        let is_float = !lower.starts_with("0x") && lower.contains(['.', 'e', 'f']);
        let literal = if is_float { Self::float(&lower) } else { Self::integer(&lower) };
        let literal = literal.ok_or_else(|| format!("`{text}` is not a number"))?;
        if literal.bits > literal.component.size(1).mask() {
            return Err(format!("`{text}` does not fit in {} bits", literal.component.bits));
        }
        Ok(literal)
    }

    pub fn is_integer(&self) -> bool {
        self.component.is_integer()
    }

    fn float(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['l', 'h', 'f']);
        let (value, bits) = match &text[digits.len()..] {
            "" | "f" => (digits.parse::<f32>().ok()?.into(), 32),
            "lf" => (digits.parse().ok()?, 64),
            "hf" => (digits.parse().ok()?, 16),
            _ => return None,
        };
        let component = Component { scalar: Scalar::Float, bits };
        Some(Self { component, bits: float_bits(value, bits) })
    }

    fn integer(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['u', 'l', 's']);
        let (scalar, bits) = match &text[digits.len()..] {
            "" => (Scalar::Int, 32),
            "u" => (Scalar::Uint, 32),
            "l" => (Scalar::Int, 64),
            "ul" => (Scalar::Uint, 64),
            "s" => (Scalar::Int, 16),
            "us" => (Scalar::Uint, 16),
            _ => return None,
        };
        let value = match digits.strip_prefix("0x") {
            Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
            None if digits.starts_with('0') => u64::from_str_radix(digits, 8),
            None => digits.parse(),
        };
        Some(Self { component: Component { scalar, bits }, bits: value.ok()? })
    }
}
