//! Float opcodes and conversions.
//!
//! Each is computed in 64 bits and rounded once more, which for `+ - * /` and square roots gives
//! exactly the IEEE result at 16 and 32 bits. `libm` makes the rest the same on every platform.

use super::definitions::Definitions;
use super::family::Family::*;
use super::inputs::{Cell, Inputs, truth};
use super::slot::*;
use crate::scalar::{float_bits, float_value};

pub(super) fn define(t: &mut Definitions) {
    t.add(Fadd, FLOAT, &[FLOAT, FLOAT], |x| x.float(x.f(0)? + x.f(1)?));
    t.add(Fsub, FLOAT, &[FLOAT, FLOAT], |x| x.float(x.f(0)? - x.f(1)?));
    t.add(Fmul, FLOAT, &[FLOAT, FLOAT], |x| x.float(x.f(0)? * x.f(1)?));
    t.add(Fdiv, FLOAT, &[FLOAT, FLOAT], |x| x.float(x.f(0)? / x.f(1)?));
    t.add(Ffma, FLOAT, &[FLOAT, FLOAT, FLOAT], fused);
    t.add(FfmaWeak, FLOAT, &[FLOAT, FLOAT, FLOAT], fused);
    t.add(Fmad, FLOAT, &[FLOAT, FLOAT, FLOAT], |x| x.float(x.rounded(x.f(0)? * x.f(1)?) + x.f(2)?));
    t.add(Fmulz, F32, &[F32, F32], |x| {
        x.float(if has_zero(x)? { 0.0 } else { x.f(0)? * x.f(1)? })
    });
    t.add(Ffmaz, F32, &[F32, F32, F32], |x| {
        if has_zero(x)? { x.float(0.0 + x.f(2)?) } else { fused(x) }
    });
    t.add(Flrp, FLOAT, &[FLOAT, FLOAT, FLOAT], |x| {
        let share = x.f(2)?;
        x.float(x.rounded(x.f(0)? * x.rounded(1.0 - share)) + x.rounded(x.f(1)? * share))
    });
    t.add(Fmod, FLOAT, &[FLOAT, FLOAT], |x| remainder(x, libm::floor));
    t.add(Frem, FLOAT, &[FLOAT, FLOAT], |x| remainder(x, libm::trunc));
    t.add(Fneg, FLOAT, &[FLOAT], |x| Some(x.u(0)? ^ 1 << (x.bits[0] - 1)));
    t.add(Fabs, FLOAT, &[FLOAT], |x| Some(x.u(0)? & !(1 << (x.bits[0] - 1))));
    t.add(Fsat, FLOAT, &[FLOAT], |x| x.float(smaller(-smaller(-x.f(0)?, -0.0), 1.0)));
    t.add(Fmin, FLOAT, &[FLOAT, FLOAT], |x| x.float(smaller(x.f(0)?, x.f(1)?)));
    t.add(Fmax, FLOAT, &[FLOAT, FLOAT], |x| x.float(-smaller(-x.f(0)?, -x.f(1)?)));
    t.add(Fsign, FLOAT, &[FLOAT], |x| match x.f(0)? {
        nan if nan.is_nan() => x.float(0.0),
        value => x.float(if value == 0.0 { value } else { value.signum() }),
    });
    t.add(Ffloor, FLOAT, &[FLOAT], |x| x.float(libm::floor(x.f(0)?)));
    t.add(Fceil, FLOAT, &[FLOAT], |x| x.float(libm::ceil(x.f(0)?)));
    t.add(Ftrunc, FLOAT, &[FLOAT], |x| x.float(libm::trunc(x.f(0)?)));
    t.add(FroundEven, FLOAT, &[FLOAT], |x| x.float(libm::rint(x.f(0)?)));
    t.add(Ffract, FLOAT, &[FLOAT], |x| x.float(x.f(0)? - libm::floor(x.f(0)?)));
    t.add(Frcp, FLOAT, &[FLOAT], |x| x.float(1.0 / x.f(0)?));
    t.add(Fsqrt, FLOAT, &[FLOAT], |x| x.float(libm::sqrt(x.f(0)?)));
    t.add(Frsq, FLOAT, &[FLOAT], |x| x.float(1.0 / libm::sqrt(x.f(0)?)));
    t.add(Fexp2, FLOAT, &[FLOAT], |x| x.float(libm::exp2(x.f(0)?)));
    t.add(Flog2, FLOAT, &[FLOAT], |x| x.float(libm::log2(x.f(0)?)));
    t.add(Fpow, FLOAT, &[FLOAT, FLOAT], |x| x.float(libm::pow(x.f(0)?, x.f(1)?)));
    t.add(Fsin, FLOAT, &[FLOAT], |x| x.float(libm::sin(x.f(0)?)));
    t.add(Fcos, FLOAT, &[FLOAT], |x| x.float(libm::cos(x.f(0)?)));
    t.add(Ldexp, FLOAT, &[FLOAT, I32], |x| x.float(libm::ldexp(x.f(0)?, x.i(1)? as i32)));
    t.add(FrexpSig, FLOAT, &[FLOAT], |x| x.float(libm::frexp(x.f(0)?).0));
    t.add(FrexpExp, I32, &[FLOAT], |x| Some(libm::frexp(x.f(0)?).1 as u64));
    t.add(Fquantize2f16, FLOAT, &[FLOAT], |x| match x.f(0)? {
        tiny if tiny.abs() < 1.0 / 16384.0 => x.float(0f64.copysign(tiny)),
        value => x.float(float_value(float_bits(value, 16), 16)),
    });

    t.add_test(Feq, &[FLOAT, FLOAT], |x| truth(x.f(0)? == x.f(1)?));
    t.add_test(Fneu, &[FLOAT, FLOAT], |x| truth(x.f(0)? != x.f(1)?));
    t.add_test(Flt, &[FLOAT, FLOAT], |x| truth(x.f(0)? < x.f(1)?));
    t.add_test(Fge, &[FLOAT, FLOAT], |x| truth(x.f(0)? >= x.f(1)?));
    t.add_test(Fisfinite, &[FLOAT], |x| truth(x.f(0)?.is_finite()));
    t.add_test(Fisnormal, &[FLOAT], |x| {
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
    t.add(Seq, FLOAT, &[FLOAT, FLOAT], |x| x.float((x.f(0)? == x.f(1)?).into()));
    t.add(Sne, FLOAT, &[FLOAT, FLOAT], |x| x.float((x.f(0)? != x.f(1)?).into()));
    t.add(Slt, FLOAT, &[FLOAT, FLOAT], |x| x.float((x.f(0)? < x.f(1)?).into()));
    t.add(Sge, FLOAT, &[FLOAT, FLOAT], |x| x.float((x.f(0)? >= x.f(1)?).into()));
    t.add(Fcsel, F32, &[F32, F32, F32], |x| x.u(if x.f(0)? != 0.0 { 1 } else { 2 }));
    t.add(FcselGt, F32, &[F32, F32, F32], |x| x.u(if x.f(0)? > 0.0 { 1 } else { 2 }));
    t.add(FcselGe, F32, &[F32, F32, F32], |x| x.u(if x.f(0)? >= 0.0 { 1 } else { 2 }));

    t.add_conversion(F2f, FLOAT, FLOAT, |x| x.float(x.f(0)?));
    t.add_conversion(F2i, FLOAT, INT, |x| Some(x.f(0)? as i64 as u64));
    t.add_conversion(F2u, FLOAT, UINT, |x| Some(x.f(0)? as u64));
    t.add_conversion(F2b, FLOAT, BOOL, |x| truth(x.f(0)? != 0.0));
    t.add_conversion(B2f, BOOL, FLOAT, |x| x.float((x.u(0)? != 0).into()));
    t.add_conversion(I2f, INT, FLOAT, from_integer);
    t.add_conversion(U2f, UINT, FLOAT, from_integer);
    t.add(F2f16Rtne, FLOAT.of_bits(16), &[FLOAT], |x| x.float(x.f(0)?));
    t.add(F2f16Rtz, FLOAT.of_bits(16), &[FLOAT], |x| Some(half_toward_zero(x.f(0)?)));
    t.add(F2fmp, FLOAT.of_bits(16), &[F32], |x| x.float(x.f(0)?));
    t.add(F2imp, INT.of_bits(16), &[F32], |x| Some(x.f(0)? as i64 as u64));
    t.add(F2ump, UINT.of_bits(16), &[F32], |x| Some(x.f(0)? as u64));
    t.add(I2fmp, FLOAT.of_bits(16), &[I32], from_integer);
    t.add(U2fmp, FLOAT.of_bits(16), &[U32], from_integer);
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
    let a = x.f(0)?;
    let b = x.f(1)?;
    let c = x.f(2)?;
    match x.result_bits {
        32 => x.float(libm::fmaf(a as f32, b as f32, c as f32).into()),
        _ => x.float(libm::fma(a, b, c)),
    }
}

fn remainder(x: &Inputs, whole_part: fn(f64) -> f64) -> Cell {
    let dividend = x.f(0)?;
    let divisor = x.f(1)?;
    x.float(dividend - x.rounded(divisor * whole_part(x.rounded(dividend / divisor))))
}

fn from_integer(x: &Inputs) -> Cell {
    // Going through 64 bits would round a large integer twice.
    let integer = x.wide(0)?;
    x.float(if x.result_bits == 32 { (integer as f32).into() } else { integer as f64 })
}
