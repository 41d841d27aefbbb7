//! The functions of integers whose formulas depend on the operands' sizes.

use phiscope_core::opcode::Family::{self, *};

use super::number::Number;

pub fn leading_zeros(x: Number) -> Number {
    x.word(u64::from(x.bits()) - 1).with(Isub, x.convert(UfindMsb, 32))
}

pub fn trailing_zeros(x: Number) -> Number {
    x.convert(FindLsb, 32).with(Umin, u64::from(x.bits()))
}

/// Joins two halves.
pub fn upsample<'a>(high: Number<'a>, low: Number<'a>) -> Number<'a> {
    let bits = 2 * high.bits();
    let upper = high.resize(U2u, bits).with(Ishl, high.word(high.bits().into()));
    upper.with(Ior, low.resize(U2u, bits))
}

/// OpenCL's `select` asks whether a scalar is not zero, but of a vector for each top bit.
pub fn selects(condition: Number) -> Number {
    if condition.size().width == 1 { condition.test(Ine, 0) } else { condition.has_sign_bit() }
}

/// The factors are widened to `bits`, each by its own conversion. A scalar holds four bytes.
pub fn dot_product<'a>(factors: [(Number<'a>, Family); 2], bits: u8) -> Number<'a> {
    let [left, right] = factors.map(|(factor, widening)| unpacked(factor).resize(widening, bits));
    let products = left.with(Imul, right);
    let mut sum = products.component(0);
    for index in 1..products.size().width {
        sum = sum.with(Iadd, products.component(index));
    }
    sum
}

fn unpacked(factor: Number) -> Number {
    if factor.size().width > 1 {
        return factor;
    }
    Number::vector(&[0, 8, 16, 24].map(|shift| factor.with(Ushr, shift).convert(U2u, 8)))
}
