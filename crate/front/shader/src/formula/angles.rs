//! The inverse trigonometric functions, and those that count in half turns.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use phiscope_core::opcode::Family::*;

use super::number::Number;

pub fn atan(x: Number) -> Number {
    acute_angle(x.abs(), x.float(1.0)).times_sign_of(x)
}

pub fn atan2<'a>(y: Number<'a>, x: Number<'a>) -> Number<'a> {
    upper_angle(y.abs(), x).times_sign_of(y)
}

pub fn asin(x: Number) -> Number {
    acute_angle(x.abs(), other_leg(x)).times_sign_of(x)
}

pub fn acos(x: Number) -> Number {
    upper_angle(other_leg(x), x)
}

/// `sqrt(1 - x²)`, in a form that keeps its digits near 1.
fn other_leg(x: Number) -> Number {
    ((x.float(1.0) - x) * (x + 1.0)).sqrt()
}

/// Of a point that is not below the x axis.
fn upper_angle<'a>(y: Number<'a>, x: Number<'a>) -> Number<'a> {
    let angle = acute_angle(y, x.abs());
    x.has_sign_bit().select(x.float(PI) - angle, angle)
}

/// Of a point in the first quadrant.
fn acute_angle<'a>(y: Number<'a>, x: Number<'a>) -> Number<'a> {
    let is_steep = x.is_below(y);
    let slope = is_steep.select(x, y) / is_steep.select(y, x);
    // Two zeros have the slope 0, and two infinities the slope 1.
    let slope = x.equals(y).select(y.apply(Fsign), slope);
    let angle = atan_up_to_one(slope);
    is_steep.select(angle.float(FRAC_PI_2) - angle, angle)
}

/// Taylor's series, about 0 or about 1, whichever gives the smaller angle.
fn atan_up_to_one(x: Number) -> Number {
    let is_near_one = x.is_at_least(SQRT_2 - 1.0);
    let t = is_near_one.select((x - 1.0) / (x + 1.0), x);
    // Each term gains more than two and a half bits.
    let term_count = (x.precision() * 3).div_ceil(8);
    let mut coefficients = Vec::new();
    for n in 0..term_count {
        let sign = if n % 2 == 0 { 1.0 } else { -1.0 };
        coefficients.push(sign / (2 * n + 1) as f64);
    }
    let angle = t * (t * t).polynomial(&coefficients);
    is_near_one.select(angle + FRAC_PI_4, angle)
}

pub fn sinpi(x: Number) -> Number {
    let turn = within_one(x);
    let distance = turn.abs();
    let to_nearest_zero = distance.with(Fmin, x.float(1.0) - distance);
    (to_nearest_zero * PI).apply(Fsin).times_sign_of(turn)
}

pub fn cospi(x: Number) -> Number {
    ((x.float(0.5) - within_one(x).abs()) * PI).apply(Fsin)
}

/// Less the nearest even number, which loses no bits.
fn within_one(x: Number) -> Number {
    x - (x * 0.5).apply(FroundEven) * 2.0
}
