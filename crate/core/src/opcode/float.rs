//! Float opcodes and conversions.
//!
//! Each is computed in 64 bits and rounded once more, which for `+ - * /` and square roots gives
//! exactly the IEEE result at 16 and 32 bits. `libm` makes the rest the same on every platform.

use std::cmp::Ordering;

use super::arguments::{Arguments, Cell, truth};
use super::definitions::Definitions;
use super::family::Family::*;
use super::slot::*;
use crate::scalar::{float_bits, float_value};

pub(super) fn define(table: &mut Definitions) {
    arithmetic(table);
    functions(table);
    clamps(table);
    comparisons(table);
    comparisons_with_nan(table);
    logic(table);
    conversions(table);
    directed_conversions(table);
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
    t.add(Fmadz, F32, &[F32, F32, F32], |x| {
        let product = if has_zero(x)? { 0.0 } else { x.rounded(x.float(0)? * x.float(1)?) };
        x.encode(product + x.float(2)?)
    });
    t.add(FmulRtz, F32, &[F32, F32], |x| Some(toward_zero(x.float(0)? * x.float(1)?, 32)));
    t.add(Fcanonicalize, FLOAT, &[FLOAT], |x| x.encode(x.float(0)?));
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

fn clamps(t: &mut Definitions) {
    t.add_spellings(FsatSigned, &["fsat_signed", "fsat_signed_mali"], FLOAT, &[FLOAT], |x| {
        x.encode(smaller(larger(x.float(0)?, -1.0), 1.0))
    });
    t.add_spellings(FclampPos, &["fclamp_pos", "fclamp_pos_mali"], FLOAT, &[FLOAT], |x| {
        x.encode(larger(x.float(0)?, 0.0))
    });
    t.add(Fmin3, FLOAT, &[FLOAT; 3], |x| {
        x.encode(smaller(smaller(x.float(0)?, x.float(1)?), x.float(2)?))
    });
    t.add(Fmax3, FLOAT, &[FLOAT; 3], |x| {
        x.encode(larger(larger(x.float(0)?, x.float(1)?), x.float(2)?))
    });
    t.add(Fmed3, FLOAT, &[FLOAT; 3], |x| {
        let low = smaller(x.float(0)?, x.float(1)?);
        let high = larger(x.float(0)?, x.float(1)?);
        x.encode(larger(low, smaller(high, x.float(2)?)))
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

/// Those that treat a NaN the other way than C's operators do.
fn comparisons_with_nan(t: &mut Definitions) {
    t.add_test(Ford, &[FLOAT, FLOAT], |x| truth(order(x)?.is_some()));
    t.add_test(Funord, &[FLOAT, FLOAT], |x| truth(order(x)?.is_none()));
    t.add_test(Fneo, &[FLOAT, FLOAT], |x| truth(order(x)?.is_some_and(Ordering::is_ne)));
    t.add_test(Fequ, &[FLOAT, FLOAT], |x| truth(order(x)?.is_none_or(Ordering::is_eq)));
    t.add_test(Fltu, &[FLOAT, FLOAT], |x| truth(order(x)?.is_none_or(Ordering::is_lt)));
    t.add_test(Fgeu, &[FLOAT, FLOAT], |x| truth(order(x)?.is_none_or(Ordering::is_ge)));
}

/// On booleans that are 0.0 or 1.0, for hardware without integers.
fn logic(t: &mut Definitions) {
    t.add(Fnot, FLOAT, &[FLOAT], |x| x.encode((!is_true(x, 0)?).into()));
    t.add(Fand, F32, &[F32, F32], |x| x.encode((is_true(x, 0)? & is_true(x, 1)?).into()));
    t.add(For, F32, &[F32, F32], |x| x.encode((is_true(x, 0)? | is_true(x, 1)?).into()));
    t.add(Fxor, F32, &[F32, F32], |x| x.encode((is_true(x, 0)? ^ is_true(x, 1)?).into()));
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

/// Conversions that say how they round, or what becomes of a number that does not fit.
fn directed_conversions(t: &mut Definitions) {
    t.add(F2f16Ru, FLOAT.of_bits(16), &[FLOAT], |x| Some(half_toward(x.float(0)?, 1.0)));
    t.add(F2f16Rd, FLOAT.of_bits(16), &[FLOAT], |x| Some(half_toward(x.float(0)?, -1.0)));
    t.add(F2i32Rtne, I32, &[F32], |x| Some(libm::rint(x.float(0)?) as i64 as u64));
    t.add(F2u32Rtne, U32, &[F32], |x| Some(libm::rint(x.float(0)?) as u64));
    for bits in [8, 16, 32] {
        t.add_variant(F2iSat, format!("f2i{bits}_sat"), INT.of_bits(bits), &[FLOAT], |x| {
            let highest = i64::MAX >> (64 - x.result_bits);
            Some((x.float(0)? as i64).clamp(-highest - 1, highest) as u64)
        });
        t.add_variant(F2uSat, format!("f2u{bits}_sat"), UINT.of_bits(bits), &[FLOAT], |x| {
            Some((x.float(0)? as u64).min(u64::MAX >> (64 - x.result_bits)))
        });
    }
}

pub(super) fn half_toward_zero(value: f64) -> u64 {
    toward_zero(value, 16)
}

fn toward_zero(value: f64, bits: u8) -> u64 {
    let nearest = float_bits(value, bits);
    let was_rounded_away = float_value(nearest, bits).abs() > value.abs();
    if was_rounded_away { nearest - 1 } else { nearest }
}

/// Rounds up for a `direction` of 1, and down for one of -1.
fn half_toward(value: f64, direction: f64) -> u64 {
    let truncated = half_toward_zero(value);
    let falls_short = float_value(truncated, 16) * direction < value * direction;
    if falls_short { truncated + 1 } else { truncated }
}

/// Of the two operands. There is none if either is a NaN.
fn order(x: &Arguments) -> Option<Option<Ordering>> {
    Some(x.float(0)?.partial_cmp(&x.float(1)?))
}

fn is_true(x: &Arguments, operand: usize) -> Option<bool> {
    Some(x.float(operand)? != 0.0)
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
