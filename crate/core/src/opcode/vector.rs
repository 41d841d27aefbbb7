//! Opcodes that gather, reduce, pack or unpack components.

use super::float::half_toward_zero;
use super::{Cell, Definitions, Inputs, Rule, float_bits, float_value, signed_value, truth};

pub(super) fn define(t: &mut Definitions) {
    t.add("mov", "u u", |x| x.u(0));
    // Registers and SPIR-V reach widths that Mesa's opcodes skip.
    for width in 2..=16 {
        let signature = format!("ux{width}{}", " ux1".repeat(width));
        t.add_variant("vec", format!("vec{width}"), &signature, |x| x.at(x.component.into(), 0));
    }
    [2, 3, 4, 5, 8, 16].into_iter().for_each(|width| reductions(t, width));
    t.add("fdph", "fx1 fx3 fx4", |x| x.float(dot(x)? + x.f_at(1, 3)?));
    t.add("fdph_replicated", "f fx3 fx4", |x| x.float(dot(x)? + x.f_at(1, 3)?));
    packing(t);
}

fn reductions(t: &mut Definitions, n: u8) {
    let floats = format!("fx{n} fx{n}");
    t.add_variant("fdot", format!("fdot{n}"), &format!("fx1 {floats}"), |x| x.float(dot(x)?));
    t.add_variant("fdot", format!("fdot{n}_replicated"), &format!("f {floats}"), |x| {
        x.float(dot(x)?)
    });
    t.add_variant("fsum", format!("fsum{n}"), &format!("fx1 fx{n}"), |x| {
        x.float(sum(x, |c| x.f_at(0, c))?)
    });
    t.add_variant("fall_equal", format!("fall_equal{n}"), &format!("f32x1 {floats}"), |x| {
        x.float(equal_floats(x)?.into())
    });
    t.add_variant("fany_nequal", format!("fany_nequal{n}"), &format!("f32x1 {floats}"), |x| {
        x.float((!equal_floats(x)?).into())
    });
    let tests: [(_, _, Rule); 4] = [
        ("all_iequal", 'i', |x| truth(equal_bits(x)?)),
        ("any_inequal", 'i', |x| truth(!equal_bits(x)?)),
        ("all_fequal", 'f', |x| truth(equal_floats(x)?)),
        ("any_fnequal", 'f', |x| truth(!equal_floats(x)?)),
    ];
    for (family, input, rule) in tests {
        for (prefix, bits) in [("b", 1), ("b8", 8), ("b16", 16), ("b32", 32)] {
            let signature = format!("b{bits}x1 {input}x{n} {input}x{n}");
            t.add_variant(family, format!("{prefix}{family}{n}"), &signature, rule);
        }
    }
}

fn packing(t: &mut Definitions) {
    for (whole, n, part) in [(32, 2, 16), (32, 4, 8), (64, 2, 32), (64, 4, 16)] {
        let name = format!("pack_{whole}_{n}x{part}");
        let (packed, parts) = (format!("u{whole}x1"), format!("u{part}x{n}"));
        t.add_variant("pack", name.clone(), &format!("{packed} {parts}"), |x| {
            pack(x, |c| x.at(0, c))
        });
        t.add_variant("unpack", format!("un{name}"), &format!("{parts} {packed}"), |x| {
            Some(x.u(0)? >> (x.component * x.result_bits % 64))
        });
        let split = format!("u{whole}{}", format!(" u{part}").repeat(n));
        t.add_variant("pack", format!("{name}_split"), &split, |x| {
            (0..x.slots.len()).rev().try_fold(0, |all, i| Some(all << x.slots[0].bits | x.u(i)?))
        });
        if n == 2 {
            let half = format!("u{part} u{whole}");
            t.add_variant("unpack", format!("un{name}_split_x"), &half, |x| x.u(0));
            t.add_variant("unpack", format!("un{name}_split_y"), &half, |x| {
                Some(x.u(0)? >> (x.result_bits % 64))
            });
        }
    }
    t.add("pack_half_2x16", "u32x1 f32x2", |x| pack(x, |c| Some(float_bits(x.f_at(0, c)?, 16))));
    t.add("pack_half_2x16_split", "u32x1 f32x1 f32x1", |x| {
        Some(float_bits(x.f(0)?, 16) | float_bits(x.f(1)?, 16) << 16)
    });
    t.add("pack_half_2x16_rtz_split", "u32x1 f32x1 f32x1", |x| {
        Some(half_toward_zero(x.f(0)?) | half_toward_zero(x.f(1)?) << 16)
    });
    t.add("unpack_half_2x16", "f32x2 u32x1", |x| x.float(float_value(part(x, 16)?, 16)));
    t.add("unpack_half_2x16_split_x", "f32 u32", |x| x.float(float_value(x.u(0)?, 16)));
    t.add("unpack_half_2x16_split_y", "f32 u32", |x| x.float(float_value(x.u(0)? >> 16, 16)));
    t.add("pack_unorm_2x16", "u32x1 f32x2", |x| pack_normalized(x, 0.0, 65535.0));
    t.add("pack_snorm_2x16", "u32x1 f32x2", |x| pack_normalized(x, -1.0, 32767.0));
    t.add("pack_unorm_4x8", "u32x1 f32x4", |x| pack_normalized(x, 0.0, 255.0));
    t.add("pack_snorm_4x8", "u32x1 f32x4", |x| pack_normalized(x, -1.0, 127.0));
    t.add("unpack_unorm_2x16", "f32x2 u32x1", |x| x.float(part(x, 16)? as f64 / 65535.0));
    t.add("unpack_unorm_4x8", "f32x4 u32x1", |x| x.float(part(x, 8)? as f64 / 255.0));
    t.add("unpack_snorm_2x16", "f32x2 u32x1", |x| unpack_signed(x, 16));
    t.add("unpack_snorm_4x8", "f32x4 u32x1", |x| unpack_signed(x, 8));
    t.add("udot_4x8_uadd", "u32 u32 u32 u32", |x| packed_dot(x, 8, [false, false]));
    t.add("sdot_4x8_iadd", "i32 u32 u32 i32", |x| packed_dot(x, 8, [true, true]));
    t.add("sudot_4x8_iadd", "i32 u32 u32 i32", |x| packed_dot(x, 8, [true, false]));
    t.add("udot_2x16_uadd", "u32 u32 u32 u32", |x| packed_dot(x, 16, [false, false]));
    t.add("sdot_2x16_iadd", "i32 u32 u32 i32", |x| packed_dot(x, 16, [true, true]));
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
