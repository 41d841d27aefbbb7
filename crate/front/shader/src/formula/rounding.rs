//! OpenCL's exact functions of floats: remainders, rounding and choices.

use phiscope_core::opcode::Family::*;

use super::number::Number;

/// NIR's `frem` rounds the quotient, and so is wrong once that is large. This is long division of
/// the significands, with as many bits in each step as fit in a 64-bit integer.
pub fn fmod<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let precision = x.precision();
    // From the smallest denormal to the largest float.
    let exponent_range: u64 = match x.bits() {
        16 => 40,
        64 => 2098,
        _ => 277,
    };
    let step = 64 - precision;

    let divisor = significand(y);
    let exponent = y.convert(FrexpExp, 32);
    let mut bits_left = x.convert(FrexpExp, 32).with(Isub, exponent);
    let mut rest = significand(x);
    for _ in 0..exponent_range.div_ceil(step) {
        let shift = bits_left.with(Umin, step);
        rest = rest.with(Ishl, shift).with(Umod, divisor);
        bits_left = bits_left.with(Isub, shift);
    }
    let size = rest.convert(U2f, x.bits()).with(Ldexp, exponent.with(Isub, precision));

    let has_value = x.is_finite().with(Iand, x.float(0.0).is_below(y.abs()));
    let remainder = x.abs().is_below(y.abs()).select(x, size.times_sign_of(x));
    has_value.select(remainder, x.float(f64::NAN))
}

/// As a whole number.
fn significand(x: Number) -> Number {
    x.abs().apply(FrexpSig).with(Ldexp, x.word(x.precision())).convert(F2u, 64)
}

/// What is left by the nearest quotient, or of two such by the even one.
pub fn remainder<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let y = y.abs();
    let rest = fmod(x.abs(), y * 2.0);
    let once_less = rest - y;
    let reduced = (once_less * 2.0).is_at_least(y).select(once_less - y, once_less);
    y.is_below(rest * 2.0).select(reduced, rest).times_sign_of(x)
}

/// Halves go away from zero.
pub fn round(x: Number) -> Number {
    let whole = x.apply(Ftrunc);
    (x - whole).abs().is_at_least(0.5).select(whole + x.apply(Fsign), whole)
}

pub fn copysign<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    x.abs().times_sign_of(y)
}

pub fn fdim<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    y.is_at_least(x).select(x.float(0.0), x - y)
}

pub fn maxmag<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let unless_y = y.abs().is_below(x.abs()).select(x, x.with(Fmax, y));
    x.abs().is_below(y.abs()).select(y, unless_y)
}

pub fn minmag<'a>(x: Number<'a>, y: Number<'a>) -> Number<'a> {
    let unless_y = x.abs().is_below(y.abs()).select(x, x.with(Fmin, y));
    y.abs().is_below(x.abs()).select(y, unless_y)
}
