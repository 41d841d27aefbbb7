//! Float opcodes and conversions.
//!
//! Each is computed in 64 bits and rounded once more, which for `+ - * /` and square roots gives
//! exactly the IEEE result at 16 and 32 bits. `libm` makes the rest the same on every platform.

use super::arguments::{Arguments, Cell, truth};
use super::definitions::Definitions;
use super::family::Family::*;
use super::slot::*;
use crate::scalar::{float_bits, float_value};

pub(super) fn define(table: &mut Definitions) {
    arithmetic(table);
    functions(table);
    comparisons(table);
    conversions(table);
}

fn arithmetic(t: &mut Definitions) {
    t.add(Fadd, FLOAT, &[FLOAT, FLOAT], |x| x.encode(x.float(0)? + x.float(1)?));
    t.add(Fsub, FLOAT, &[FLOAT, FLOAT], |x| x.encode(x.float(0)? - x.float(1)?));
    t.add(Fmul, FLOAT, &[FLOAT, FLOAT], |x| x.encode(x.float(0)? * x.float(1)?));
    t.add(Fdiv, FLOAT, &[FLOAT, FLOAT], |x| x.encode(x.float(0)? / x.float(1)?));
    t.add(Ffma, FLOAT, &[FLOAT, FLOAT, FLOAT], fused);
    t.add(FfmaWeak, FLOAT, &[FLOAT, FLOAT, FLOAT], fused);
    t.add(Fmad, FLOAT, &[FLOAT, FLOAT, FLOAT], |x| {
        x.encode(x.rounded(x.float(0)? * x.float(1)?) + x.float(2)?)
    });
    t.add(Fmulz, F32, &[F32, F32], |x| {
        x.encode(if has_zero(x)? { 0.0 } else { x.float(0)? * x.float(1)? })
    });
    t.add(Ffmaz, F32, &[F32, F32, F32], |x| {
        if has_zero(x)? { x.encode(0.0 + x.float(2)?) } else { fused(x) }
    });
    t.add(Flrp, FLOAT, &[FLOAT, FLOAT, FLOAT], |x| {
        let share = x.float(2)?;
        x.encode(x.rounded(x.float(0)? * x.rounded(1.0 - share)) + x.rounded(x.float(1)? * share))
    });
    t.add(Fmod, FLOAT, &[FLOAT, FLOAT], |x| remainder(x, libm::floor));
    t.add(Frem, FLOAT, &[FLOAT, FLOAT], |x| remainder(x, libm::trunc));
    t.add(Fneg, FLOAT, &[FLOAT], |x| Some(x.uint(0)? ^ 1 << (x.bits[0] - 1)));
    t.add(Fabs, FLOAT, &[FLOAT], |x| Some(x.uint(0)? & !(1 << (x.bits[0] - 1))));
    t.add(Fsat, FLOAT, &[FLOAT], |x| x.encode(smaller(larger(x.float(0)?, 0.0), 1.0)));
    t.add(Fmin, FLOAT, &[FLOAT, FLOAT], |x| x.encode(smaller(x.float(0)?, x.float(1)?)));
    t.add(Fmax, FLOAT, &[FLOAT, FLOAT], |x| x.encode(larger(x.float(0)?, x.float(1)?)));
    t.add(Fsign, FLOAT, &[FLOAT], |x| match x.float(0)? {
        nan if nan.is_nan() => x.encode(0.0),
        value => x.encode(if value == 0.0 { value } else { value.signum() }),
    });
}

fn functions(t: &mut Definitions) {
    t.add(Ffloor, FLOAT, &[FLOAT], |x| x.encode(libm::floor(x.float(0)?)));
    t.add(Fceil, FLOAT, &[FLOAT], |x| x.encode(libm::ceil(x.float(0)?)));
    t.add(Ftrunc, FLOAT, &[FLOAT], |x| x.encode(libm::trunc(x.float(0)?)));
    t.add(FroundEven, FLOAT, &[FLOAT], |x| x.encode(libm::rint(x.float(0)?)));
    t.add(Ffract, FLOAT, &[FLOAT], |x| x.encode(x.float(0)? - libm::floor(x.float(0)?)));
    t.add(Frcp, FLOAT, &[FLOAT], |x| x.encode(1.0 / x.float(0)?));
    t.add(Fsqrt, FLOAT, &[FLOAT], |x| x.encode(libm::sqrt(x.float(0)?)));
    t.add(Frsq, FLOAT, &[FLOAT], |x| x.encode(1.0 / libm::sqrt(x.float(0)?)));
    t.add(Fexp2, FLOAT, &[FLOAT], |x| x.encode(libm::exp2(x.float(0)?)));
    t.add(Flog2, FLOAT, &[FLOAT], |x| x.encode(libm::log2(x.float(0)?)));
    t.add(Fpow, FLOAT, &[FLOAT, FLOAT], |x| x.encode(libm::pow(x.float(0)?, x.float(1)?)));
    t.add(Fsin, FLOAT, &[FLOAT], |x| x.encode(libm::sin(x.float(0)?)));
    t.add(Fcos, FLOAT, &[FLOAT], |x| x.encode(libm::cos(x.float(0)?)));
    t.add(Ldexp, FLOAT, &[FLOAT, I32], |x| x.encode(libm::ldexp(x.float(0)?, x.int(1)? as i32)));
    t.add(FrexpSig, FLOAT, &[FLOAT], |x| x.encode(libm::frexp(x.float(0)?).0));
    t.add(FrexpExp, I32, &[FLOAT], |x| Some(libm::frexp(x.float(0)?).1 as u64));
    t.add(Fquantize2f16, FLOAT, &[FLOAT], |x| match x.float(0)? {
        tiny if tiny.abs() < 1.0 / 16384.0 => x.encode(0f64.copysign(tiny)),
        value => x.encode(float_value(float_bits(value, 16), 16)),
    });
}

fn comparisons(t: &mut Definitions) {
    t.add_test(Feq, &[FLOAT, FLOAT], |x| truth(x.float(0)? == x.float(1)?));
    t.add_test(Fneu, &[FLOAT, FLOAT], |x| truth(x.float(0)? != x.float(1)?));
    t.add_test(Flt, &[FLOAT, FLOAT], |x| truth(x.float(0)? < x.float(1)?));
    t.add_test(Fge, &[FLOAT, FLOAT], |x| truth(x.float(0)? >= x.float(1)?));
    t.add_test(Fisfinite, &[FLOAT], |x| truth(x.float(0)?.is_finite()));
    t.add_test(Fisnormal, &[FLOAT], |x| truth(is_normal(x.float(0)?, x.bits[0])));
    t.add(Seq, FLOAT, &[FLOAT, FLOAT], |x| x.encode((x.float(0)? == x.float(1)?).into()));
    t.add(Sne, FLOAT, &[FLOAT, FLOAT], |x| x.encode((x.float(0)? != x.float(1)?).into()));
    t.add(Slt, FLOAT, &[FLOAT, FLOAT], |x| x.encode((x.float(0)? < x.float(1)?).into()));
    t.add(Sge, FLOAT, &[FLOAT, FLOAT], |x| x.encode((x.float(0)? >= x.float(1)?).into()));
    t.add(Fcsel, F32, &[F32, F32, F32], |x| x.uint(if x.float(0)? != 0.0 { 1 } else { 2 }));
    t.add(FcselGt, F32, &[F32, F32, F32], |x| x.uint(if x.float(0)? > 0.0 { 1 } else { 2 }));
    t.add(FcselGe, F32, &[F32, F32, F32], |x| x.uint(if x.float(0)? >= 0.0 { 1 } else { 2 }));
}

fn conversions(t: &mut Definitions) {
    t.add_conversion(F2f, FLOAT, FLOAT, |x| x.encode(x.float(0)?));
    t.add_conversion(F2i, FLOAT, INT, |x| Some(x.float(0)? as i64 as u64));
    t.add_conversion(F2u, FLOAT, UINT, |x| Some(x.float(0)? as u64));
    t.add_conversion(F2b, FLOAT, BOOL, |x| truth(x.float(0)? != 0.0));
    t.add_conversion(B2f, BOOL, FLOAT, |x| x.encode((x.uint(0)? != 0).into()));
    t.add_conversion(I2f, INT, FLOAT, from_integer);
    t.add_conversion(U2f, UINT, FLOAT, from_integer);
    t.add(F2f16Rtne, FLOAT.of_bits(16), &[FLOAT], |x| x.encode(x.float(0)?));
    t.add(F2f16Rtz, FLOAT.of_bits(16), &[FLOAT], |x| Some(half_toward_zero(x.float(0)?)));
    t.add(F2fmp, FLOAT.of_bits(16), &[F32], |x| x.encode(x.float(0)?));
    t.add(F2imp, INT.of_bits(16), &[F32], |x| Some(x.float(0)? as i64 as u64));
    t.add(F2ump, UINT.of_bits(16), &[F32], |x| Some(x.float(0)? as u64));
    t.add(I2fmp, FLOAT.of_bits(16), &[I32], from_integer);
    t.add(U2fmp, FLOAT.of_bits(16), &[U32], from_integer);
}

pub(super) fn half_toward_zero(value: f64) -> u64 {
    let nearest = float_bits(value, 16);
    let was_rounded_away = float_value(nearest, 16).abs() > value.abs();
    if was_rounded_away { nearest - 1 } else { nearest }
}

/// Ignores a NaN, and puts -0 below +0.
fn smaller(a: f64, b: f64) -> f64 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_le()) { a } else { b }
}

fn larger(a: f64, b: f64) -> f64 {
    -smaller(-a, -b)
}

fn is_normal(value: f64, bits: u8) -> bool {
    let mantissa_bits = match bits {
        16 => 10,
        64 => 52,
        _ => 23,
    };
    let smallest_normal = float_value(1 << mantissa_bits, bits);
    value.is_finite() && value.abs() >= smallest_normal
}

fn has_zero(x: &Arguments) -> Option<bool> {
    Some(x.float(0)? == 0.0 || x.float(1)? == 0.0)
}

fn fused(x: &Arguments) -> Cell {
    let a = x.float(0)?;
    let b = x.float(1)?;
    let c = x.float(2)?;
    match x.result_bits {
        32 => x.encode(libm::fmaf(a as f32, b as f32, c as f32).into()),
        _ => x.encode(libm::fma(a, b, c)),
    }
}

fn remainder(x: &Arguments, whole_part: fn(f64) -> f64) -> Cell {
    let dividend = x.float(0)?;
    let divisor = x.float(1)?;
    x.encode(dividend - x.rounded(divisor * whole_part(x.rounded(dividend / divisor))))
}

fn from_integer(x: &Arguments) -> Cell {
    // Going through 64 bits would round a large integer twice.
    let integer = x.wide(0)?;
    x.encode(if x.result_bits == 32 { (integer as f32).into() } else { integer as f64 })
}
