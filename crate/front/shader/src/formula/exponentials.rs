//! Powers, logarithms and the hyperbolic functions. The textbook's forms cancel near zero or
//! overflow early, so these go through `expm1` and `log1p`.

use std::f64::consts::{LN_2, LOG2_E};

use phiscope_core::opcode::Family::*;

use super::number::Number;

fn log(x: Number) -> Number {
    x.apply(Flog2) * LN_2
}

/// `e^|x| / 2`
fn half_exp(x: Number) -> Number {
    (x.abs() * LOG2_E - 1.0).apply(Fexp2)
}

pub fn expm1(x: Number) -> Number {
    let mut coefficients = vec![1.0];
    for n in 2..=x.precision() / 3 + 1 {
        coefficients.push(coefficients[coefficients.len() - 1] / n as f64);
    }
    let series = x * x.polynomial(&coefficients);
    x.abs().is_below(0.5).select(series, (x * LOG2_E).apply(Fexp2) - 1.0)
}

/// Kahan's way: the logarithm of the rounded sum, scaled by what the rounding changed.
pub fn log1p(x: Number) -> Number {
    let sum = x + 1.0;
    let kept = sum - 1.0;
    let scale = kept.equals(x).select(x.float(1.0), x / kept);
    kept.equals(0.0).select(x, log(sum) * scale)
}

pub fn sinh(x: Number) -> Number {
    (half_exp(x) * -expm1(x.abs() * -2.0)).times_sign_of(x)
}

pub fn cosh(x: Number) -> Number {
    let half = half_exp(x);
    half + x.float(0.25) / half
}

pub fn tanh(x: Number) -> Number {
    let fall = expm1(x.abs() * -2.0);
    (-fall / (fall + 2.0)).times_sign_of(x)
}

pub fn asinh(x: Number) -> Number {
    let size = x.abs();
    let square = x * x;
    let usual = log1p(size + square / ((square + 1.0).sqrt() + 1.0));
    dwarfs_one(size).select(log(size) + LN_2, usual).times_sign_of(x)
}

pub fn acosh(x: Number) -> Number {
    let excess = x - 1.0;
    let usual = log1p(excess + excess.sqrt() * (x + 1.0).sqrt());
    dwarfs_one(x).select(log(x) + LN_2, usual)
}

pub fn atanh(x: Number) -> Number {
    let size = x.abs();
    (log1p(size * 2.0 / (x.float(1.0) - size)) * 0.5).times_sign_of(x)
}

/// Whether `x² + 1` rounds to `x²`.
fn dwarfs_one(x: Number) -> Number {
    x.is_at_least((2u64 << (x.precision() / 2)) as f64)
}

/// C's, which unlike NIR's takes a negative base to a whole power.
pub fn pow<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let size = x.abs().with(Fpow, y);
    let is_odd = (y * 0.5).apply(Ffract).equals(0.5);
    let power = is_odd.select(size.times_sign_of(x), size);
    let is_negative = x.is_below(0.0).with(Iand, x.is_finite());
    let has_no_value = is_negative.with(Iand, y.apply(Ffloor).test(Fneu, y));
    has_no_value.select(x.float(f64::NAN), power)
}

pub fn pown<'a>(x: Number<'a>, n: Number<'a>) -> Number<'a> {
    let size = x.abs().with(Fpow, n.convert(I2f, x.bits()));
    is_odd(n).select(size.times_sign_of(x), size)
}

pub fn rootn<'a>(x: Number<'a>, n: Number<'a>) -> Number<'a> {
    let size = x.abs().with(Fpow, n.convert(I2f, x.bits()).apply(Frcp));
    let has_no_value = x.is_below(0.0).with(Ior, n.test(Ieq, 0));
    is_odd(n).select(size.times_sign_of(x), has_no_value.select(x.float(f64::NAN), size))
}

fn is_odd(integer: Number) -> Number {
    integer.with(Iand, 1).test(Ine, 0)
}

pub fn cbrt(x: Number) -> Number {
    x.abs().with(Fpow, 1.0 / 3.0).times_sign_of(x)
}

/// Scaled by the longer leg, so that no square overflows.
pub fn hypot<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let x = x.abs();
    let y = y.abs();
    let is_steep = x.is_below(y);
    let longer = is_steep.select(y, x);
    let slope = x.equals(y).select(x.float(1.0), is_steep.select(x, y) / longer);
    longer * (slope * slope + 1.0).sqrt()
}

pub fn logb(x: Number) -> Number {
    let exponent = x.convert(FrexpExp, 32).with(Isub, 1).convert(I2f, x.bits());
    let of_nonzero = x.is_finite().select(exponent, x.abs());
    x.equals(0.0).select(x.float(f64::NEG_INFINITY), of_nonzero)
}

pub fn ilogb(x: Number) -> Number {
    let exponent = x.convert(FrexpExp, 32).with(Isub, 1);
    let of_nonzero = x.is_finite().select(exponent, x.word(i32::MAX as u64));
    x.equals(0.0).select(x.word(i32::MIN as u64), of_nonzero)
}
