//! Opcodes that gather, reduce, pack or unpack components.

use super::arguments::{Arguments, Cell, Rule, truth};
use super::definitions::Definitions;
use super::family::Family::{self, *};
use super::float::half_toward_zero;
use super::slot::*;
use crate::scalar::{Scalar, float_bits, float_value, signed_value};

pub(super) fn define(t: &mut Definitions) {
    t.add(Mov, UINT, &[UINT], |x| x.uint(0));
    // Registers and SPIR-V reach widths that Mesa's opcodes skip.
    for width in 2..=16 {
        let inputs = vec![UINT.of_width(1); width.into()];
        // An operation of this family is given only the operand that its component comes from.
        let rule: Rule = |x| x.uint(0);
        t.add_variant(Vector, format!("vec{width}"), UINT.of_width(width), &inputs, rule);
    }
    for width in [2, 3, 4, 5, 8, 16] {
        float_reductions(t, width);
        comparisons(t, width);
    }
    t.add(Fdph, FLOAT.of_width(1), &[FLOAT.of_width(3), FLOAT.of_width(4)], |x| {
        x.encode(dot(x)? + x.float_at(1, 3)?)
    });
    t.add(FdphReplicated, FLOAT, &[FLOAT.of_width(3), FLOAT.of_width(4)], |x| {
        x.encode(dot(x)? + x.float_at(1, 3)?)
    });
    let halves = FLOAT.of_bits(16).of_width(2);
    t.add(F16dot2Fadd, FLOAT.of_width(1), &[halves, halves, FLOAT.of_width(1)], |x| {
        let mut total = x.float(2)? as f32;
        for c in 0..2 {
            total = libm::fmaf(x.float_at(0, c)? as f32, x.float_at(1, c)? as f32, total);
        }
        x.encode(total.into())
    });
    for word_bits in [32, 64] {
        bit_packing(t, word_bits, 2);
        bit_packing(t, word_bits, 4);
    }
    integer_packing(t);
    float_packing(t);
    flushing_unpacks(t);
    packed_dot_products(t);
    saturating_dot_products(t);
}

fn float_reductions(t: &mut Definitions, n: u8) {
    let floats = [FLOAT.of_width(n); 2];
    let dot_product: Rule = |x| x.encode(dot(x)?);
    t.add_variant(Fdot, format!("fdot{n}"), FLOAT.of_width(1), &floats, dot_product);
    t.add_variant(Fdot, format!("fdot{n}_replicated"), FLOAT, &floats, dot_product);
    t.add_variant(Fsum, format!("fsum{n}"), FLOAT.of_width(1), &floats[..1], |x| {
        x.encode(sum(x, |c| x.float_at(0, c))?)
    });
    t.add_variant(FallEqual, format!("fall_equal{n}"), F32.of_width(1), &floats, |x| {
        x.encode(equal_floats(x)?.into())
    });
    t.add_variant(FanyNequal, format!("fany_nequal{n}"), F32.of_width(1), &floats, |x| {
        x.encode((!equal_floats(x)?).into())
    });
}

/// Whole vectors to one boolean: `ball_iequal3`, `b32any_fnequal4`.
fn comparisons(t: &mut Definitions, n: u8) {
    let tests: [(Family, _, Rule); 4] = [
        (AllIequal, INT, |x| truth(equal_bits(x)?)),
        (AnyInequal, INT, |x| truth(!equal_bits(x)?)),
        (AllFequal, FLOAT, |x| truth(equal_floats(x)?)),
        (AnyFnequal, FLOAT, |x| truth(!equal_floats(x)?)),
    ];
    for (family, input, rule) in tests {
        let inputs = [input.of_width(n); 2];
        for (prefix, bits) in [("b", 1), ("b8", 8), ("b16", 16), ("b32", 32)] {
            let result = BOOL.of_bits(bits).of_width(1);
            t.add_variant(family, format!("{prefix}{family}{n}"), result, &inputs, rule);
        }
    }
}

/// Between one word and its `n` parts, as a vector or as separate operands.
fn bit_packing(t: &mut Definitions, word_bits: u8, n: u8) {
    let word = UINT.of_bits(word_bits);
    let part = UINT.of_bits(word_bits / n);
    let name = format!("pack_{word_bits}_{n}x{}", part.bits);
    t.add_variant(Pack, name.clone(), word.of_width(1), &[part.of_width(n)], |x| {
        pack(x, |c| x.uint_at(0, c))
    });
    t.add_variant(Unpack, format!("un{name}"), part.of_width(n), &[word.of_width(1)], |x| {
        Some(x.uint(0)? >> (x.component * x.result_bits % 64))
    });
    t.add_variant(Pack, format!("{name}_split"), word, &vec![part; n.into()], pack_operands);
    if n == 2 {
        t.add_variant(Unpack, format!("un{name}_split_x"), part, &[word], |x| x.uint(0));
        t.add_variant(Unpack, format!("un{name}_split_y"), part, &[word], |x| {
            Some(x.uint(0)? >> (x.result_bits % 64))
        });
    }
}

/// Words to the parts of one word, clamped or cut.
fn integer_packing(t: &mut Definitions) {
    t.add(PackUint2x16, U32.of_width(1), &[U32.of_width(2)], |x| {
        pack(x, |c| Some(x.uint_at(0, c)?.min(0xffff)))
    });
    t.add(PackSint2x16, I32.of_width(1), &[I32.of_width(2)], |x| {
        pack(x, |c| Some(signed_value(x.uint_at(0, c)?, 32).clamp(-0x8000, 0x7fff) as u64))
    });
    t.add(PackUvec2ToUint, U32.of_width(1), &[U32.of_width(2)], |x| pack(x, |c| x.uint_at(0, c)));
    t.add(PackUvec4ToUint, U32.of_width(1), &[U32.of_width(4)], |x| pack(x, |c| x.uint_at(0, c)));
}

fn float_packing(t: &mut Definitions) {
    t.add(PackHalf2x16, U32.of_width(1), &[F32.of_width(2)], |x| {
        pack(x, |c| Some(float_bits(x.float_at(0, c)?, 16)))
    });
    t.add(PackHalf2x16Split, U32.of_width(1), &[F32.of_width(1), F32.of_width(1)], |x| {
        Some(float_bits(x.float(0)?, 16) | float_bits(x.float(1)?, 16) << 16)
    });
    t.add(PackHalf2x16RtzSplit, U32.of_width(1), &[F32.of_width(1), F32.of_width(1)], |x| {
        Some(half_toward_zero(x.float(0)?) | half_toward_zero(x.float(1)?) << 16)
    });
    t.add(UnpackHalf2x16, F32.of_width(2), &[U32.of_width(1)], |x| {
        x.encode(float_value(part(x, 16)?, 16))
    });
    t.add(UnpackHalf2x16SplitX, F32, &[U32], |x| x.encode(float_value(x.uint(0)?, 16)));
    t.add(UnpackHalf2x16SplitY, F32, &[U32], |x| x.encode(float_value(x.uint(0)? >> 16, 16)));
    t.add(PackUnorm2x16, U32.of_width(1), &[FLOAT.of_width(2)], |x| {
        pack_normalized(x, 0.0, 65535.0)
    });
    t.add(PackSnorm2x16, U32.of_width(1), &[FLOAT.of_width(2)], |x| {
        pack_normalized(x, -1.0, 32767.0)
    });
    t.add(PackUnorm4x8, U32.of_width(1), &[F32.of_width(4)], |x| pack_normalized(x, 0.0, 255.0));
    t.add(PackSnorm4x8, U32.of_width(1), &[F32.of_width(4)], |x| pack_normalized(x, -1.0, 127.0));
    t.add(UnpackUnorm2x16, F32.of_width(2), &[U32.of_width(1)], |x| {
        x.encode(part(x, 16)? as f64 / 65535.0)
    });
    t.add(UnpackUnorm4x8, F32.of_width(4), &[U32.of_width(1)], |x| {
        x.encode(part(x, 8)? as f64 / 255.0)
    });
    t.add(UnpackSnorm2x16, F32.of_width(2), &[U32.of_width(1)], |x| unpack_signed(x, 16));
    t.add(UnpackSnorm4x8, F32.of_width(4), &[U32.of_width(1)], |x| unpack_signed(x, 8));
}

fn flushing_unpacks(t: &mut Definitions) {
    t.add(UnpackHalf2x16FlushToZero, F32.of_width(2), &[U32.of_width(1)], |x| {
        x.encode(flushed_half(part(x, 16)?))
    });
    t.add(UnpackHalf2x16SplitXFlushToZero, F32, &[U32], |x| x.encode(flushed_half(x.uint(0)?)));
    t.add(UnpackHalf2x16SplitYFlushToZero, F32, &[U32], |x| {
        x.encode(flushed_half(x.uint(0)? >> 16))
    });
}

fn packed_dot_products(t: &mut Definitions) {
    t.add(Udot4x8Uadd, U32, &[U32, U32, U32], |x| packed_dot(x, 8, [Scalar::Uint; 2]));
    t.add(Sdot4x8Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 8, [Scalar::Int; 2]));
    t.add(Sudot4x8Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 8, [Scalar::Int, Scalar::Uint]));
    t.add(Udot2x16Uadd, U32, &[U32, U32, U32], |x| packed_dot(x, 16, [Scalar::Uint; 2]));
    t.add(Sdot2x16Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 16, [Scalar::Int; 2]));
}

fn saturating_dot_products(t: &mut Definitions) {
    use Scalar::{Int, Uint};
    t.add(Udot4x8UaddSat, U32, &[U32, U32, U32], |x| saturated_dot(x, 8, [Uint, Uint]));
    t.add(Sdot4x8IaddSat, I32, &[U32, U32, I32], |x| saturated_dot(x, 8, [Int, Int]));
    t.add(Sudot4x8IaddSat, I32, &[U32, U32, I32], |x| saturated_dot(x, 8, [Int, Uint]));
    t.add(Udot2x16UaddSat, U32, &[U32, U32, U32], |x| saturated_dot(x, 16, [Uint, Uint]));
    t.add(Sdot2x16IaddSat, I32, &[U32, U32, I32], |x| saturated_dot(x, 16, [Int, Int]));
}

/// From the first component on, rounding each time.
fn sum(x: &Arguments, term: impl Fn(u8) -> Option<f64>) -> Option<f64> {
    let mut total = term(0)?;
    for component in 1..x.width() {
        total = x.rounded(total + term(component)?);
    }
    Some(total)
}

fn dot(x: &Arguments) -> Option<f64> {
    sum(x, |c| Some(x.rounded(x.float_at(0, c)? * x.float_at(1, c)?)))
}

/// An undefined component makes it undefined, even if another differs.
fn equal_bits(x: &Arguments) -> Option<bool> {
    let mut are_equal = true;
    for component in 0..x.width() {
        are_equal &= x.uint_at(0, component)? == x.uint_at(1, component)?;
    }
    Some(are_equal)
}

fn equal_floats(x: &Arguments) -> Option<bool> {
    let mut are_equal = true;
    for component in 0..x.width() {
        are_equal &= x.float_at(0, component)? == x.float_at(1, component)?;
    }
    Some(are_equal)
}

/// Packs the first input's components, the first lowest.
fn pack(x: &Arguments, encode: impl Fn(u8) -> Cell) -> Cell {
    let bits = x.result_bits / x.width();
    let mut word = 0;
    for component in (0..x.width()).rev() {
        let part = encode(component)? & ((1 << bits) - 1);
        word = word << bits | part;
    }
    Some(word)
}

/// The first lowest.
fn pack_operands(x: &Arguments) -> Cell {
    let mut word = 0;
    for operand in (0..x.slots.len()).rev() {
        word = word << x.slots[0].bits | x.uint(operand)?;
    }
    Some(word)
}

fn pack_normalized(x: &Arguments, lowest: f64, scale: f64) -> Cell {
    let scaled = |value: f64| libm::rint(float_value(float_bits(value * scale, 32), 32));
    pack(x, |c| Some(scaled(x.float_at(0, c)?.clamp(lowest, 1.0)) as i64 as u64))
}

/// The part of a packed word that the wanted component comes from.
fn part(x: &Arguments, bits: u8) -> Cell {
    Some(x.uint(0)? >> (x.component * bits % 32) & ((1 << bits) - 1))
}

/// A subnormal one is zero.
fn flushed_half(bits: u64) -> f64 {
    let has_exponent = bits & 0x7c00 != 0;
    float_value(if has_exponent { bits } else { bits & 0x8000 }, 16)
}

fn unpack_signed(x: &Arguments, bits: u8) -> Cell {
    let scale = f64::from((1u32 << (bits - 1)) - 1);
    x.encode((signed_value(part(x, bits)?, bits) as f64 / scale).max(-1.0))
}

fn packed_dot(x: &Arguments, bits: u8, types: [Scalar; 2]) -> Cell {
    Some(exact_packed_dot(x, bits, types)? as u64)
}

fn saturated_dot(x: &Arguments, bits: u8, types: [Scalar; 2]) -> Cell {
    let lowest = if x.slots[2].scalar == Scalar::Int { i32::MIN.into() } else { 0 };
    Some(exact_packed_dot(x, bits, types)?.clamp(lowest, lowest + i64::from(u32::MAX)) as u64)
}

/// The dot product of two packed words, whose parts have these types, added to the third operand.
fn exact_packed_dot(x: &Arguments, bits: u8, types: [Scalar; 2]) -> Option<i64> {
    let factor = |operand: usize, index: u8| {
        let part = x.uint(operand)? >> (index * bits) & ((1 << bits) - 1);
        Some(if types[operand] == Scalar::Int { signed_value(part, bits) } else { part as i64 })
    };
    let mut total = x.wide(2)? as i64;
    for index in 0..32 / bits {
        total += factor(0, index)? * factor(1, index)?;
    }
    Some(total)
}
