//! Float opcodes and conversions.
//!
//! Each is computed in 64 bits and rounded once more, which for `+ - * /` and square roots gives
//! exactly the IEEE result at 16 and 32 bits. `libm` makes the rest the same on every platform.

use super::{Cell, Definitions, Inputs, float_bits, float_value, truth};

pub(super) fn define(t: &mut Definitions) {
    t.add("fadd", "f f f", |x| x.float(x.f(0)? + x.f(1)?));
    t.add("fsub", "f f f", |x| x.float(x.f(0)? - x.f(1)?));
    t.add("fmul", "f f f", |x| x.float(x.f(0)? * x.f(1)?));
    t.add("fdiv", "f f f", |x| x.float(x.f(0)? / x.f(1)?));
    t.add("ffma", "f f f f", fused);
    t.add("ffma_weak", "f f f f", fused);
    t.add("fmad", "f f f f", |x| x.float(x.rounded(x.f(0)? * x.f(1)?) + x.f(2)?));
    t.add("fmulz", "f32 f32 f32", |x| {
        x.float(if has_zero(x)? { 0.0 } else { x.f(0)? * x.f(1)? })
    });
    t.add(
        "ffmaz",
        "f32 f32 f32 f32",
        |x| if has_zero(x)? { x.float(0.0 + x.f(2)?) } else { fused(x) },
    );
    t.add("flrp", "f f f f", |x| {
        let share = x.f(2)?;
        x.float(x.rounded(x.f(0)? * x.rounded(1.0 - share)) + x.rounded(x.f(1)? * share))
    });
    t.add("fmod", "f f f", |x| remainder(x, libm::floor));
    t.add("frem", "f f f", |x| remainder(x, libm::trunc));
    t.add("fneg", "f f", |x| Some(x.u(0)? ^ 1 << (x.bits[0] - 1)));
    t.add("fabs", "f f", |x| Some(x.u(0)? & !(1 << (x.bits[0] - 1))));
    t.add("fsat", "f f", |x| x.float(smaller(-smaller(-x.f(0)?, -0.0), 1.0)));
    t.add("fmin", "f f f", |x| x.float(smaller(x.f(0)?, x.f(1)?)));
    t.add("fmax", "f f f", |x| x.float(-smaller(-x.f(0)?, -x.f(1)?)));
    t.add("fsign", "f f", |x| match x.f(0)? {
        nan if nan.is_nan() => x.float(0.0),
        value => x.float(if value == 0.0 { value } else { value.signum() }),
    });
    t.add("ffloor", "f f", |x| x.float(libm::floor(x.f(0)?)));
    t.add("fceil", "f f", |x| x.float(libm::ceil(x.f(0)?)));
    t.add("ftrunc", "f f", |x| x.float(libm::trunc(x.f(0)?)));
    t.add("fround_even", "f f", |x| x.float(libm::rint(x.f(0)?)));
    t.add("ffract", "f f", |x| x.float(x.f(0)? - libm::floor(x.f(0)?)));
    t.add("frcp", "f f", |x| x.float(1.0 / x.f(0)?));
    t.add("fsqrt", "f f", |x| x.float(libm::sqrt(x.f(0)?)));
    t.add("frsq", "f f", |x| x.float(1.0 / libm::sqrt(x.f(0)?)));
    t.add("fexp2", "f f", |x| x.float(libm::exp2(x.f(0)?)));
    t.add("flog2", "f f", |x| x.float(libm::log2(x.f(0)?)));
    t.add("fpow", "f f f", |x| x.float(libm::pow(x.f(0)?, x.f(1)?)));
    t.add("fsin", "f f", |x| x.float(libm::sin(x.f(0)?)));
    t.add("fcos", "f f", |x| x.float(libm::cos(x.f(0)?)));
    t.add("ldexp", "f f i32", |x| x.float(libm::ldexp(x.f(0)?, x.i(1)? as i32)));
    t.add("frexp_sig", "f f", |x| x.float(libm::frexp(x.f(0)?).0));
    t.add("frexp_exp", "i32 f", |x| Some(libm::frexp(x.f(0)?).1 as u64));
    t.add("fquantize2f16", "f f", |x| match x.f(0)? {
        tiny if tiny.abs() < 1.0 / 16384.0 => x.float(0f64.copysign(tiny)),
        value => x.float(float_value(float_bits(value, 16), 16)),
    });

    t.add_test("feq", "f f", |x| truth(x.f(0)? == x.f(1)?));
    t.add_test("fneu", "f f", |x| truth(x.f(0)? != x.f(1)?));
    t.add_test("flt", "f f", |x| truth(x.f(0)? < x.f(1)?));
    t.add_test("fge", "f f", |x| truth(x.f(0)? >= x.f(1)?));
    t.add_test("fisfinite", "f", |x| truth(x.f(0)?.is_finite()));
    t.add_test("fisnormal", "f", |x| {
        let smallest = float_value(
            match x.bits[0] {
                16 => 1 << 10,
                64 => 1 << 52,
                _ => 1 << 23,
            },
            x.bits[0],
        );
        truth(x.f(0)?.is_finite() && x.f(0)?.abs() >= smallest)
    });
    t.add("seq", "f f f", |x| x.float((x.f(0)? == x.f(1)?).into()));
    t.add("sne", "f f f", |x| x.float((x.f(0)? != x.f(1)?).into()));
    t.add("slt", "f f f", |x| x.float((x.f(0)? < x.f(1)?).into()));
    t.add("sge", "f f f", |x| x.float((x.f(0)? >= x.f(1)?).into()));
    t.add("fcsel", "f32 f32 f32 f32", |x| x.u(if x.f(0)? != 0.0 { 1 } else { 2 }));
    t.add("fcsel_gt", "f32 f32 f32 f32", |x| x.u(if x.f(0)? > 0.0 { 1 } else { 2 }));
    t.add("fcsel_ge", "f32 f32 f32 f32", |x| x.u(if x.f(0)? >= 0.0 { 1 } else { 2 }));

    t.add_conversion("f2f", |x| x.float(x.f(0)?));
    t.add_conversion("f2i", |x| Some(x.f(0)? as i64 as u64));
    t.add_conversion("f2u", |x| Some(x.f(0)? as u64));
    t.add_conversion("f2b", |x| truth(x.f(0)? != 0.0));
    t.add_conversion("b2f", |x| x.float((x.u(0)? != 0).into()));
    t.add_conversion("i2f", from_integer);
    t.add_conversion("u2f", from_integer);
    t.add("f2f16_rtne", "f16 f", |x| x.float(x.f(0)?));
    t.add("f2f16_rtz", "f16 f", |x| Some(half_toward_zero(x.f(0)?)));
    t.add("f2fmp", "f16 f32", |x| x.float(x.f(0)?));
    t.add("f2imp", "i16 f32", |x| Some(x.f(0)? as i64 as u64));
    t.add("f2ump", "u16 f32", |x| Some(x.f(0)? as u64));
    t.add("i2fmp", "f16 i32", from_integer);
    t.add("u2fmp", "f16 u32", from_integer);
}

pub(super) fn half_toward_zero(value: f64) -> u64 {
    let nearest = float_bits(value, 16);
    nearest - u64::from(float_value(nearest, 16).abs() > value.abs())
}

/// Ignores a NaN, and puts -0 below +0.
fn smaller(a: f64, b: f64) -> f64 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_le()) { a } else { b }
}

fn has_zero(x: &Inputs) -> Option<bool> {
    Some(x.f(0)? == 0.0 || x.f(1)? == 0.0)
}

fn fused(x: &Inputs) -> Cell {
    let (a, b, c) = (x.f(0)?, x.f(1)?, x.f(2)?);
    match x.result_bits {
        32 => x.float(libm::fmaf(a as f32, b as f32, c as f32).into()),
        _ => x.float(libm::fma(a, b, c)),
    }
}

fn remainder(x: &Inputs, whole_part: fn(f64) -> f64) -> Cell {
    let (dividend, divisor) = (x.f(0)?, x.f(1)?);
    x.float(dividend - x.rounded(divisor * whole_part(x.rounded(dividend / divisor))))
}

fn from_integer(x: &Inputs) -> Cell {
    // Going through 64 bits would round a large integer twice.
    let integer = x.wide(0)?;
    x.float(if x.result_bits == 32 { (integer as f32).into() } else { integer as f64 })
}
