//! Conversions that saturate, or that round in a way of their own.

use phiscope_core::ir::Scalar::{self, Float, Int, Uint};
use phiscope_core::opcode::Family::*;
use spirv::FPRoundingMode::{self, RTE, RTN, RTP, RTZ};
use spirv::Op;

use super::number::Number;

pub struct Conversion {
    from: Scalar,
    to: Scalar,
    saturates: bool,
    rounding: Option<FPRoundingMode>,
}

impl Conversion {
    /// `None` for all but a conversion that no one opcode computes.
    pub fn special(op: Op, saturates: bool, rounding: Option<FPRoundingMode>) -> Option<Self> {
        let (from, to) = match op {
            Op::ConvertFToU => (Float, Uint),
            Op::ConvertFToS => (Float, Int),
            Op::ConvertSToF => (Int, Float),
            Op::ConvertUToF => (Uint, Float),
            Op::UConvert => (Uint, Uint),
            Op::SConvert => (Int, Int),
            Op::FConvert => (Float, Float),
            Op::SatConvertSToU => (Int, Uint),
            Op::SatConvertUToS => (Uint, Int),
            _ => return None,
        };
        let saturates = saturates || matches!(op, Op::SatConvertSToU | Op::SatConvertUToS);
        let usual = if to == Float { RTE } else { RTZ };
        let rounding = rounding.filter(|&mode| mode != usual);
        let is_special = rounding.is_some() || (saturates && to != Float);
        is_special.then_some(Self { from, to, saturates, rounding })
    }

    pub fn apply<'a>(&self, x: Number<'a>, bits: u8) -> Number<'a> {
        match (self.from, self.to) {
            (Float, Float) => self.float_to_float(x, bits),
            (Float, _) => self.float_to_integer(x, bits),
            (_, Float) => self.integer_to_float(x, bits),
            _ => self.integer_to_integer(x, bits),
        }
    }

    fn integer_to_integer<'a>(&self, mut x: Number<'a>, bits: u8) -> Number<'a> {
        let (lowest, highest) = range(self.to, bits);
        let (own_lowest, own_highest) = range(self.from, x.bits());
        if self.saturates && own_lowest < lowest {
            x = x.with(Imax, lowest as u64);
        }
        if self.saturates && own_highest > highest {
            x = x.with(if self.from == Int { Imin } else { Umin }, highest as u64);
        }
        x.resize(if self.from == Int { I2i } else { U2u }, bits)
    }

    fn float_to_integer<'a>(&self, x: Number<'a>, bits: u8) -> Number<'a> {
        let whole = match self.rounding {
            Some(RTE) => x.apply(FroundEven),
            Some(RTP) => x.apply(Fceil),
            Some(RTN) => x.apply(Ffloor),
            Some(RTZ) | None => x,
        };
        let mut result = whole.convert(if self.to == Int { F2i } else { F2u }, bits);
        if !self.saturates {
            return result;
        }
        // Both bounds are zero or powers of two, which floats hold exactly.
        let (lowest, highest) = range(self.to, bits);
        let is_too_high = whole.is_at_least((highest + 1) as f64);
        result = is_too_high.select(result.integer(highest as u64), result);
        let is_too_low = x.float(lowest as f64).is_at_least(whole);
        result = is_too_low.select(result.integer(lowest as u64), result);
        x.equals(x).select(result, result.integer(0))
    }

    /// One less in a float's bits is the next float toward zero, and one more the next away.
    fn float_to_float<'a>(&self, x: Number<'a>, bits: u8) -> Number<'a> {
        if bits >= x.bits() {
            return x.resize(F2f, bits);
        }
        if bits == 16 && self.rounding == Some(RTZ) {
            return x.convert(F2f16Rtz, bits);
        }
        let nearest = x.convert(F2f, bits);
        let back = nearest.convert(F2f, x.bits());
        let cut = x.abs().is_below(back.abs()).select(nearest.with(Isub, 1), nearest);
        let is_inexact = back.is_below(x).with(Ior, x.is_below(back));
        self.finish_rounding(cut, is_inexact, x.has_sign_bit())
    }

    /// The bits that the float has no room for are cleared first, so the conversion is exact.
    fn integer_to_float<'a>(&self, x: Number<'a>, bits: u8) -> Number<'a> {
        let size = if self.from == Int { x.apply(Iabs) } else { x };
        let precision = Number::precision_of(bits);
        let excess = size.convert(UfindMsb, 32).with(Isub, precision - 1).with(Imax, 0);
        let kept = size.with(Ushr, excess).with(Ishl, excess);
        let mut cut = kept.convert(U2f, bits);
        let mut is_inexact = kept.test(Ine, size);
        if bits == 16 {
            let overflows = cut.equals(f64::INFINITY);
            cut = overflows.select(cut.with(Isub, 1), cut);
            is_inexact = is_inexact.with(Ior, overflows);
        }
        let is_negative = x.test(if self.from == Int { Ilt } else { Ult }, 0);
        self.finish_rounding(is_negative.select(-cut, cut), is_inexact, is_negative)
    }

    /// `cut` has been rounded toward zero.
    fn finish_rounding<'a>(
        &self,
        cut: Number<'a>,
        is_inexact: Number<'a>,
        is_negative: Number<'a>,
    ) -> Number<'a> {
        let goes_outward = match self.rounding {
            Some(RTP) => is_negative.apply(Inot),
            Some(RTN) => is_negative,
            _ => return cut,
        };
        is_inexact.with(Iand, goes_outward).select(cut.with(Iadd, 1), cut)
    }
}

/// The lowest and the highest integer of a type.
fn range(scalar: Scalar, bits: u8) -> (i128, i128) {
    let count = 1i128 << bits;
    if scalar == Int { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
}
