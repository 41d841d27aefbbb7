//! Opcodes that gather, reduce, pack or unpack components.

use super::definitions::Definitions;
use super::family::Family::{self, *};
use super::float::half_toward_zero;
use super::inputs::{Cell, Inputs, Rule, truth};
use super::slot::*;
use crate::scalar::{float_bits, float_value, signed_value};

pub(super) fn define(t: &mut Definitions) {
    t.add(Mov, UINT, &[UINT], |x| x.u(0));
    // Registers and SPIR-V reach widths that Mesa's opcodes skip.
    for width in 2..=16 {
        let inputs = vec![UINT.of_width(1); width.into()];
        let rule: Rule = |x| x.at(x.component.into(), 0);
        t.add_variant(Vector, format!("vec{width}"), UINT.of_width(width), &inputs, rule);
    }
    for width in [2, 3, 4, 5, 8, 16] {
        float_reductions(t, width);
        comparisons(t, width);
    }
    t.add(Fdph, FLOAT.of_width(1), &[FLOAT.of_width(3), FLOAT.of_width(4)], |x| {
        x.float(dot(x)? + x.f_at(1, 3)?)
    });
    t.add(FdphReplicated, FLOAT, &[FLOAT.of_width(3), FLOAT.of_width(4)], |x| {
        x.float(dot(x)? + x.f_at(1, 3)?)
    });
    packing(t);
}

fn float_reductions(t: &mut Definitions, n: u8) {
    let floats = [FLOAT.of_width(n); 2];
    let dot_product: Rule = |x| x.float(dot(x)?);
    t.add_variant(Fdot, format!("fdot{n}"), FLOAT.of_width(1), &floats, dot_product);
    t.add_variant(Fdot, format!("fdot{n}_replicated"), FLOAT, &floats, dot_product);
    t.add_variant(Fsum, format!("fsum{n}"), FLOAT.of_width(1), &floats[..1], |x| {
        x.float(sum(x, |c| x.f_at(0, c))?)
    });
    t.add_variant(FallEqual, format!("fall_equal{n}"), F32.of_width(1), &floats, |x| {
        x.float(equal_floats(x)?.into())
    });
    t.add_variant(FanyNequal, format!("fany_nequal{n}"), F32.of_width(1), &floats, |x| {
        x.float((!equal_floats(x)?).into())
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
        pack(x, |c| x.at(0, c))
    });
    t.add_variant(Unpack, format!("un{name}"), part.of_width(n), &[word.of_width(1)], |x| {
        Some(x.u(0)? >> (x.component * x.result_bits % 64))
    });
    t.add_variant(Pack, format!("{name}_split"), word, &vec![part; n.into()], |x| {
        (0..x.slots.len()).rev().try_fold(0, |all, i| Some(all << x.slots[0].bits | x.u(i)?))
    });
    if n == 2 {
        t.add_variant(Unpack, format!("un{name}_split_x"), part, &[word], |x| x.u(0));
        t.add_variant(Unpack, format!("un{name}_split_y"), part, &[word], |x| {
            Some(x.u(0)? >> (x.result_bits % 64))
        });
    }
}

fn packing(t: &mut Definitions) {
    for word_bits in [32, 64] {
        bit_packing(t, word_bits, 2);
        bit_packing(t, word_bits, 4);
    }
    t.add(PackHalf2x16, U32.of_width(1), &[F32.of_width(2)], |x| {
        pack(x, |c| Some(float_bits(x.f_at(0, c)?, 16)))
    });
    t.add(PackHalf2x16Split, U32.of_width(1), &[F32.of_width(1), F32.of_width(1)], |x| {
        Some(float_bits(x.f(0)?, 16) | float_bits(x.f(1)?, 16) << 16)
    });
    t.add(PackHalf2x16RtzSplit, U32.of_width(1), &[F32.of_width(1), F32.of_width(1)], |x| {
        Some(half_toward_zero(x.f(0)?) | half_toward_zero(x.f(1)?) << 16)
    });
    t.add(UnpackHalf2x16, F32.of_width(2), &[U32.of_width(1)], |x| {
        x.float(float_value(part(x, 16)?, 16))
    });
    t.add(UnpackHalf2x16SplitX, F32, &[U32], |x| x.float(float_value(x.u(0)?, 16)));
    t.add(UnpackHalf2x16SplitY, F32, &[U32], |x| x.float(float_value(x.u(0)? >> 16, 16)));
    t.add(PackUnorm2x16, U32.of_width(1), &[F32.of_width(2)], |x| pack_normalized(x, 0.0, 65535.0));
    t.add(PackSnorm2x16, U32.of_width(1), &[F32.of_width(2)], |x| {
        pack_normalized(x, -1.0, 32767.0)
    });
    t.add(PackUnorm4x8, U32.of_width(1), &[F32.of_width(4)], |x| pack_normalized(x, 0.0, 255.0));
    t.add(PackSnorm4x8, U32.of_width(1), &[F32.of_width(4)], |x| pack_normalized(x, -1.0, 127.0));
    t.add(UnpackUnorm2x16, F32.of_width(2), &[U32.of_width(1)], |x| {
        x.float(part(x, 16)? as f64 / 65535.0)
    });
    t.add(UnpackUnorm4x8, F32.of_width(4), &[U32.of_width(1)], |x| {
        x.float(part(x, 8)? as f64 / 255.0)
    });
    t.add(UnpackSnorm2x16, F32.of_width(2), &[U32.of_width(1)], |x| unpack_signed(x, 16));
    t.add(UnpackSnorm4x8, F32.of_width(4), &[U32.of_width(1)], |x| unpack_signed(x, 8));
    t.add(Udot4x8Uadd, U32, &[U32, U32, U32], |x| packed_dot(x, 8, [false, false]));
    t.add(Sdot4x8Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 8, [true, true]));
    t.add(Sudot4x8Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 8, [true, false]));
    t.add(Udot2x16Uadd, U32, &[U32, U32, U32], |x| packed_dot(x, 16, [false, false]));
    t.add(Sdot2x16Iadd, I32, &[U32, U32, I32], |x| packed_dot(x, 16, [true, true]));
}

fn sum(x: &Inputs, term: impl Fn(u8) -> Option<f64>) -> Option<f64> {
    (1..x.width()).try_fold(term(0)?, |total, c| Some(x.rounded(total + term(c)?)))
}

fn dot(x: &Inputs) -> Option<f64> {
    sum(x, |c| Some(x.rounded(x.f_at(0, c)? * x.f_at(1, c)?)))
}

fn equal_bits(x: &Inputs) -> Option<bool> {
    (0..x.width()).try_fold(true, |all, c| Some(all & (x.at(0, c)? == x.at(1, c)?)))
}

fn equal_floats(x: &Inputs) -> Option<bool> {
    (0..x.width()).try_fold(true, |all, c| Some(all & (x.f_at(0, c)? == x.f_at(1, c)?)))
}

/// Packs the first input's components, the first lowest.
fn pack(x: &Inputs, encode: impl Fn(u8) -> Cell) -> Cell {
    let bits = x.result_bits / x.width();
    (0..x.width()).rev().try_fold(0, |all, c| Some(all << bits | encode(c)? & ((1 << bits) - 1)))
}

fn pack_normalized(x: &Inputs, lowest: f64, scale: f64) -> Cell {
    let scaled = |value: f64| libm::rint(float_value(float_bits(value * scale, 32), 32));
    pack(x, |c| Some(scaled(x.f_at(0, c)?.clamp(lowest, 1.0)) as i64 as u64))
}

/// The part of a packed word that the wanted component comes from.
fn part(x: &Inputs, bits: u8) -> Cell {
    Some(x.u(0)? >> (x.component * bits % 32) & ((1 << bits) - 1))
}

fn unpack_signed(x: &Inputs, bits: u8) -> Cell {
    let scale = f64::from((1u32 << (bits - 1)) - 1);
    x.float((signed_value(part(x, bits)?, bits) as f64 / scale).max(-1.0))
}

fn packed_dot(x: &Inputs, bits: u8, signed: [bool; 2]) -> Cell {
    let factor = |operand: usize, index: u8| {
        let field = x.u(operand)? >> (index * bits) & ((1 << bits) - 1);
        Some(if signed[operand] { signed_value(field, bits) } else { field as i64 })
    };
    let add = |total: u64, i| Some(total.wrapping_add((factor(0, i)? * factor(1, i)?) as u64));
    (0..32 / bits).try_fold(x.u(2)?, add)
}
