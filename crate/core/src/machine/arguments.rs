//! The entry function's arguments, from their text.

use super::run_error::ArgumentKind;
use crate::ir::{Format, Size};
use crate::scalar::float_bits;

/// The error says what the text should have been.
pub(super) fn parse_argument(text: &str, format: Format, size: Size) -> Result<u64, ArgumentKind> {
    match format {
        Format::Float => match text.parse::<f64>() {
            Ok(number) if !number.is_nan() => Ok(float_bits(number, size.bits)),
            _ => Err(ArgumentKind::Float),
        },
        Format::Character => match text.parse::<char>() {
            Ok(character) => Ok(u64::from(character) & size.mask()),
            Err(_) => Err(ArgumentKind::Character),
        },
        Format::Integer if size.bits == 1 => match text.parse::<bool>() {
            Ok(truth) => Ok(truth.into()),
            Err(_) => Err(ArgumentKind::Boolean),
        },
        Format::Integer => match text.parse::<i64>() {
            Ok(number) => Ok(number as u64 & size.mask()),
            Err(_) => Err(ArgumentKind::Integer),
        },
    }
}
