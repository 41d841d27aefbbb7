//! Opcodes on the narrow floats of machine learning: bfloat16, and the two 8-bit formats. To NIR
//! these are plain bits, so their slots are unsigned.

use super::arguments::{Arguments, Cell, Rule};
use super::definitions::Definitions;
use super::family::Family::*;
use super::slot::*;

const U8: Slot = UINT.of_bits(8);
const U16: Slot = UINT.of_bits(16);

pub(super) fn define(table: &mut Definitions) {
    conversions(table);
    bfloat_arithmetic(table);
    dot_products(table);
}

fn conversions(t: &mut Definitions) {
    t.add(Bf2f, F32, &[U16], |x| x.encode(BFLOAT.value(x.uint(0)?).into()));
    t.add(E4m3fn2f, F32, &[U8], |x| x.encode(E4M3FN.value(x.uint(0)?).into()));
    t.add(E5m22f, F32, &[U8], |x| x.encode(E5M2.value(x.uint(0)?).into()));
    t.add(F2bf, U16, &[F32], |x| Some(BFLOAT.nearest(single(x, 0)?)));
    t.add(F2e4m3fn, U8, &[F32], |x| Some(E4M3FN.nearest(single(x, 0)?)));
    t.add(F2e5m2, U8, &[F32], |x| Some(E5M2.nearest(single(x, 0)?)));
    t.add(F2e4m3fnSat, U8, &[F32], |x| Some(E4M3FN.saturated(single(x, 0)?)));
    t.add(F2e5m2Sat, U8, &[F32], |x| Some(E5M2.saturated(single(x, 0)?)));
    t.add(F2e4m3fnSatfn, U8, &[F32], |x| match single(x, 0)? {
        infinite if infinite.is_infinite() => Some(E4M3FN.largest + 1),
        value => Some(E4M3FN.saturated(value)),
    });
}

/// Each is computed in 32 bits, and then narrowed.
fn bfloat_arithmetic(t: &mut Definitions) {
    t.add(Bfmul, U16, &[U16, U16], |x| Some(BFLOAT.nearest(bfloat(x, 0)? * bfloat(x, 1)?)));
    t.add(BfmulMixedIntel, U16, &[U16, F32], |x| {
        Some(BFLOAT.nearest(bfloat(x, 0)? * single(x, 1)?))
    });
    t.add(Bffma, U16, &[U16, U16, U16], |x| {
        Some(BFLOAT.nearest(libm::fmaf(bfloat(x, 0)?, bfloat(x, 1)?, bfloat(x, 2)?)))
    });
    t.add(BffmaMixedIntel, U16, &[F32, U16, U16], |x| {
        Some(BFLOAT.nearest(libm::fmaf(single(x, 0)?, bfloat(x, 1)?, bfloat(x, 2)?)))
    });
}

fn dot_products(t: &mut Definitions) {
    for width in [2, 3, 4, 5, 8, 16] {
        let rule: Rule = |x| Some(BFLOAT.nearest(bfloat_dot(x, -0.0)?));
        let name = format!("bfdot{width}");
        t.add_variant(Bfdot, name, U16.of_width(1), &[U16.of_width(width); 2], rule);
    }
    let pair = U16.of_width(2);
    t.add(Bfdot2Bfadd, U16.of_width(1), &[pair, pair, U16.of_width(1)], |x| {
        Some(BFLOAT.nearest(bfloat_dot(x, bfloat(x, 2)?)?))
    });
    let sum = F32.of_width(1);
    t.add(Bfdot2Fadd, sum, &[pair, pair, sum], |x| x.encode(bfloat_dot(x, single(x, 2)?)?.into()));
    let packed = [U32.of_width(1), U32.of_width(1), sum];
    t.add(E4m3fnDot4Fadd, sum, &packed, |x| byte_dot(x, E4M3FN, E4M3FN));
    t.add(E5m2Dot4Fadd, sum, &packed, |x| byte_dot(x, E5M2, E5M2));
    t.add(E4m3fnE5m2Dot4Fadd, sum, &packed, |x| byte_dot(x, E4M3FN, E5M2));
}

/// A sign, an exponent and a mantissa, laid out as in IEEE 754.
#[derive(Clone, Copy)]
struct Format {
    sign: u64,
    mantissa_bits: i32,
    bias: i32,
    /// The bits of the largest finite number. Infinity comes next, if the format has it.
    largest: u64,
    has_infinity: bool,
    nan: u64,
}

const BFLOAT: Format = Format {
    sign: 0x8000,
    mantissa_bits: 7,
    bias: 127,
    largest: 0x7f7f,
    has_infinity: true,
    nan: 0x7fc0,
};
const E4M3FN: Format =
    Format { sign: 0x80, mantissa_bits: 3, bias: 7, largest: 0x7e, has_infinity: false, nan: 0xff };
const E5M2: Format =
    Format { sign: 0x80, mantissa_bits: 2, bias: 15, largest: 0x7b, has_infinity: true, nan: 0xfe };

impl Format {
    /// Bits above the sign are ignored.
    fn value(self, bits: u64) -> f32 {
        let unsigned = bits & (self.sign - 1);
        let magnitude = if unsigned <= self.largest {
            // Subnormal numbers have the spacing of the first normal ones.
            let binade = (unsigned >> self.mantissa_bits).saturating_sub(1);
            let steps = unsigned - (binade << self.mantissa_bits);
            libm::ldexpf(steps as f32, self.step_exponent(binade as i32))
        } else if self.has_infinity && unsigned == self.largest + 1 {
            f32::INFINITY
        } else {
            f32::NAN
        };
        if bits & self.sign == 0 { magnitude } else { -magnitude }
    }

    /// Ties go to the even neighbour. What is too large becomes infinity, or else NaN.
    fn nearest(self, value: f32) -> u64 {
        let sign = if value.is_sign_negative() { self.sign } else { 0 };
        if value.is_nan() {
            return self.nan;
        }
        if value == 0.0 {
            return sign;
        }
        if value.is_finite() {
            let binade = (libm::ilogbf(value) + self.bias - 1).max(0);
            let steps = libm::rintf(libm::ldexpf(value.abs(), -self.step_exponent(binade)));
            let unsigned = ((binade as u64) << self.mantissa_bits) + steps as u64;
            if unsigned <= self.largest {
                return sign | unsigned;
            }
        }
        if self.has_infinity { sign | (self.largest + 1) } else { self.nan }
    }

    fn saturated(self, value: f32) -> u64 {
        let limit = self.value(self.largest);
        self.nearest(value.clamp(-limit, limit))
    }

    /// Neighbours are two to this power apart. The first normal numbers are binade 0.
    fn step_exponent(self, binade: i32) -> i32 {
        binade + 1 - self.bias - self.mantissa_bits
    }
}

fn single(x: &Arguments, operand: usize) -> Option<f32> {
    Some(x.float(operand)? as f32)
}

fn bfloat(x: &Arguments, operand: usize) -> Option<f32> {
    Some(BFLOAT.value(x.uint(operand)?))
}

fn bfloat_dot(x: &Arguments, mut total: f32) -> Option<f32> {
    for component in 0..x.width() {
        let left = BFLOAT.value(x.uint_at(0, component)?);
        let right = BFLOAT.value(x.uint_at(1, component)?);
        total = libm::fmaf(left, right, total);
    }
    Some(total)
}

/// The dot product of two words of four floats each, added to the third operand.
fn byte_dot(x: &Arguments, left: Format, right: Format) -> Cell {
    let mut total = single(x, 2)?;
    for offset in [0, 8, 16, 24] {
        let factor = left.value(x.uint(0)? >> offset);
        total = libm::fmaf(factor, right.value(x.uint(1)? >> offset), total);
    }
    x.encode(total.into())
}
