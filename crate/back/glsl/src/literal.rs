//! Constants, written so that they read back with the same bits.

use phiscope_core::ir::{Constant, Scalar, Size, Type};
use phiscope_core::scalar::{float_value, signed_value};

use crate::expression::Expression;
use crate::refusal::{Refusal, Written};
use crate::types::{Structs, Vector};

/// An initializer that is `null` is written out, up to this many scalars and vectors.
const MOST_ZEROS: usize = 65_536;

pub fn literal(ty: Vector, components: &[u64]) -> Expression {
    let is_splat = components.iter().all(|&bits| bits == components[0]);
    let distinct = if is_splat { &components[..1] } else { components };
    let parts: Vec<_> = distinct.iter().map(|&bits| scalar(ty.with_width(1), bits)).collect();
    Expression::construct(ty, &parts)
}

pub fn zero(ty: Vector) -> Expression {
    literal(ty, &[0])
}

pub fn int(number: i64) -> Expression {
    literal(Vector::INT, &[number as u64])
}

fn scalar(ty: Vector, bits: u64) -> Expression {
    let bits = bits & ty.size.mask();
    let text = match ty.scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int | Scalar::Uint => integer(ty, bits),
        Scalar::Float => match float(ty.size, bits) {
            Some(text) => text,
            None => return scalar(Vector::new(Scalar::Uint, ty.size), bits).cast(Scalar::Float),
        },
    };
    Expression::word(text, ty)
}

fn integer(ty: Vector, bits: u64) -> String {
    let number = match ty.scalar {
        Scalar::Int => i128::from(signed_value(bits, ty.size.bits)),
        _ => i128::from(bits),
    };
    // A large number is more often a mask or a hash's than a count.
    let is_count = number.abs() < 1 << 16 || number % 1000 == 0;
    let digits = if is_count { number.to_string() } else { format!("{bits:#x}") };
    let sign = if ty.scalar == Scalar::Uint { "u" } else { "" };
    match ty.size.bits {
        32 => format!("{digits}{sign}"),
        64 => format!("{ty}({digits}{sign}l)"),
        _ => format!("{ty}({digits})"),
    }
}

/// `None` for an infinity, a NaN or a subnormal, which only its bits can give.
fn float(size: Size, bits: u64) -> Option<String> {
    let number = float_value(bits, size.bits);
    let is_normal = if size.bits == 64 { number.is_normal() } else { (number as f32).is_normal() };
    if !is_normal && number != 0.0 {
        return None;
    }
    if size.bits == 64 {
        return Some(format!("{number:?}lf"));
    }
    let mut digits = format!("{:?}", number as f32);
    // A compiler may round twice, by way of a double.
    if digits.parse::<f64>().map(|read| read as f32) != Ok(number as f32) {
        digits = format!("{number:?}");
    }
    Some(if size.bits == 16 { format!("float16_t({digits})") } else { digits })
}

/// The first value of the variable `name`.
pub fn initial_value(
    name: &str,
    ty: &Type,
    value: &Constant,
    structs: &Structs,
) -> Written<String> {
    let mut budget = MOST_ZEROS;
    let text = aggregate(ty, value, structs, &mut budget, 0);
    text.ok_or_else(|| Refusal::no_form(format_args!("the initializer of `{name}`")))
}

fn aggregate(
    ty: &Type,
    value: &Constant,
    structs: &Structs,
    budget: &mut usize,
    depth: usize,
) -> Option<String> {
    if depth > phiscope_core::limits::BRACKETS || matches!(value, Constant::Unknown) {
        return None;
    }
    *budget = budget.checked_sub(1)?;
    if ty.as_vector().is_some() {
        return Some(match value {
            Constant::Vector(components) => literal(Vector::of(ty), components).text,
            _ => zero(Vector::of(ty)).text,
        });
    }
    let mut parts = Vec::new();
    if let Some(declared) = structs.get(ty) {
        for (_, field) in &declared.fields {
            parts.push(aggregate(field, value, structs, budget, depth + 1)?);
        }
        if parts.is_empty() {
            parts.push("0".into());
        }
    } else {
        let element = ty.element()?;
        for index in 0..ty.length()? {
            parts.push(aggregate(&element, value.element(index)?, structs, budget, depth + 1)?);
        }
    }
    Some(format!("{}({})", structs.type_name(ty).ok()?, parts.join(", ")))
}
