//! Integer, bit and boolean opcodes.

use super::{Cell, Definitions, Inputs, signed_value, truth};
use crate::ir::Scalar;

pub(super) fn define(table: &mut Definitions) {
    arithmetic(table);
    logic(table);
    bit_fields(table);
}

fn arithmetic(t: &mut Definitions) {
    t.add("iadd", "i i i", |x| Some(x.u(0)?.wrapping_add(x.u(1)?)));
    t.add("iadd3", "i i i i", |x| Some((x.wide(0)? + x.wide(1)? + x.wide(2)?) as u64));
    t.add("isub", "i i i", |x| Some(x.u(0)?.wrapping_sub(x.u(1)?)));
    t.add("ineg", "i i", |x| Some(x.u(0)?.wrapping_neg()));
    t.add("iabs", "i i", |x| Some(x.i(0)?.unsigned_abs()));
    t.add("isign", "i i", |x| Some(x.i(0)?.signum() as u64));
    for name in ["imul", "amul", "imul24_relaxed", "umul24_relaxed"] {
        t.add(name, "i i i", |x| Some(x.u(0)?.wrapping_mul(x.u(1)?)));
    }
    t.add("imul24", "i32 i32 i32", |x| {
        Some((signed_value(x.u(0)?, 24) * signed_value(x.u(1)?, 24)) as u64)
    });
    t.add("umul24", "i32 i32 i32", |x| Some((x.u(0)? & 0xff_ffff) * (x.u(1)? & 0xff_ffff)));
    t.add("umad24", "u32 u32 u32 u32", |x| {
        Some(((x.u(0)? & 0xff_ffff) * (x.u(1)? & 0xff_ffff)).wrapping_add(x.u(2)?))
    });
    t.add("imul_32x16", "i32 i32 i32", |x| Some(x.u(0)?.wrapping_mul(x.u(1)? as i16 as u64)));
    t.add("umul_32x16", "i32 i32 i32", |x| Some(x.u(0)?.wrapping_mul(x.u(1)? & 0xffff)));
    t.add("imul_2x32_64", "i64 i32 i32", |x| Some(x.i(0)?.wrapping_mul(x.i(1)?) as u64));
    t.add("umul_2x32_64", "u64 u32 u32", |x| Some(x.u(0)?.wrapping_mul(x.u(1)?)));

    // The signature's signedness is all that sets these pairs apart.
    let mut pair = |signed, unsigned, rule| {
        t.add(signed, "i i i", rule);
        t.add(unsigned, "u u u", rule);
    };
    pair("imin", "umin", |x| Some(x.wide(0)?.min(x.wide(1)?) as u64));
    pair("imax", "umax", |x| Some(x.wide(0)?.max(x.wide(1)?) as u64));
    pair("idiv", "udiv", |x| Some(x.wide(0)?.checked_div(x.wide(1)?).unwrap_or(0) as u64));
    pair("irem", "umod", |x| Some(x.wide(0)?.checked_rem(x.wide(1)?).unwrap_or(0) as u64));
    pair("iadd_sat", "uadd_sat", |x| saturated(x, x.wide(0)? + x.wide(1)?));
    pair("isub_sat", "usub_sat", |x| saturated(x, x.wide(0)? - x.wide(1)?));
    pair("ihadd", "uhadd", |x| Some(((x.wide(0)? + x.wide(1)?) >> 1) as u64));
    pair("irhadd", "urhadd", |x| Some(((x.wide(0)? + x.wide(1)? + 1) >> 1) as u64));
    pair("uabs_isub", "uabs_usub", |x| Some(x.wide(0)?.abs_diff(x.wide(1)?) as u64));
    pair("imul_high", "umul_high", |x| {
        Some((x.wide(0)?.wrapping_mul(x.wide(1)?) >> x.bits[0]) as u64)
    });

    t.add("imod", "i i i", |x| {
        let (dividend, divisor) = (x.wide(0)?, x.wide(1)?);
        let rest = dividend.checked_rem(divisor).unwrap_or(0);
        Some(if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest } as u64)
    });
    t.add("uadd_carry", "u u u", |x| Some(((x.wide(0)? + x.wide(1)?) >> x.bits[0]) as u64));
    t.add("usub_borrow", "u u u", |x| Some((x.u(0)? < x.u(1)?).into()));
    t.add_conversion("i2i", |x| Some(x.i(0)? as u64));
    t.add_conversion("u2u", |x| x.u(0));
    t.add("i2imp", "i16 i32", |x| x.u(0));
}

fn logic(t: &mut Definitions) {
    t.add_test("ieq", "i i", |x| truth(x.u(0)? == x.u(1)?));
    t.add_test("ine", "i i", |x| truth(x.u(0)? != x.u(1)?));
    t.add_test("ilt", "i i", |x| truth(x.i(0)? < x.i(1)?));
    t.add_test("ige", "i i", |x| truth(x.i(0)? >= x.i(1)?));
    t.add_test("ult", "u u", |x| truth(x.u(0)? < x.u(1)?));
    t.add_test("uge", "u u", |x| truth(x.u(0)? >= x.u(1)?));
    t.add_test("bitz", "u u32", |x| truth(x.u(0)? >> shift(x)? & 1 == 0));
    t.add_test("bitnz", "u u32", |x| truth(x.u(0)? >> shift(x)? & 1 == 1));
    t.add_conversion("b2i", |x| Some((x.u(0)? != 0).into()));
    t.add_conversion("b2b", |x| truth(x.u(0)? != 0));
    t.add_conversion("i2b", |x| truth(x.u(0)? != 0));

    // One operand can settle these, even when the other is undefined.
    t.add("iand", "u u u", |x| absorbing(x, 0, |a, b| a & b));
    t.add("ior", "u u u", |x| absorbing(x, u64::MAX >> (64 - x.bits[0]), |a, b| a | b));
    t.add("ixor", "u u u", |x| Some(x.u(0)? ^ x.u(1)?));
    t.add("inot", "i i", |x| Some(!x.u(0)?));

    for name in ["bcsel", "b8csel", "b16csel", "b32csel"] {
        t.add_variant("bcsel", name.into(), "u b u u", |x| x.u(if x.u(0)? != 0 { 1 } else { 2 }));
    }
    t.add("i32csel_gt", "i32 i32 i32 i32", |x| x.u(if x.i(0)? > 0 { 1 } else { 2 }));
    t.add("i32csel_ge", "i32 i32 i32 i32", |x| x.u(if x.i(0)? >= 0 { 1 } else { 2 }));
}

fn bit_fields(t: &mut Definitions) {
    t.add("ishl", "i i u32", |x| Some(x.u(0)? << shift(x)?));
    t.add("ishr", "i i u32", |x| Some((x.i(0)? >> shift(x)?) as u64));
    t.add("ushr", "u u u32", |x| Some(x.u(0)? >> shift(x)?));
    t.add("urol", "u u u32", |x| rotated_left(x, shift(x)?));
    t.add("uror", "u u u32", |x| rotated_left(x, u32::from(x.bits[0]) - shift(x)?));
    t.add("bit_count", "u32 u", |x| Some(x.u(0)?.count_ones().into()));
    t.add("bitfield_reverse", "u u", |x| Some(x.u(0)?.reverse_bits() >> (64 - x.bits[0])));
    t.add("bitfield_select", "u u u u", |x| Some(x.u(0)? & x.u(1)? | !x.u(0)? & x.u(2)?));
    t.add("uclz", "u32 u32", |x| Some((x.u(0)? as u32).leading_zeros().into()));
    t.add("find_lsb", "i32 i", |x| highest_bit(x.u(0)? & x.u(0)?.wrapping_neg()));
    t.add("ufind_msb", "i32 u", |x| highest_bit(x.u(0)?));
    t.add("ifind_msb", "i32 i32", |x| highest_bit(x.i(0)?.max(!x.i(0)?) as u64));
    t.add("ufind_msb_rev", "i32 u", |x| highest_bit(x.u(0)?).map(from_the_top));
    t.add("ifind_msb_rev", "i32 i32", |x| {
        highest_bit(x.i(0)?.max(!x.i(0)?) as u64).map(from_the_top)
    });
    t.add("bfm", "u32 i32 i32", |x| Some(((1 << (x.u(0)? & 31)) - 1) << (x.u(1)? & 31)));
    t.add("bfi", "u32 u32 u32 u32", |x| {
        let mask = x.u(0)?;
        Some(x.u(2)? & !mask | x.u(1)? << (mask.trailing_zeros() & 31) & mask)
    });
    t.add("bitfield_insert", "u u u i32 i32", inserted_field);
    t.add("ubfe", "u32 u32 u32 u32", wrapping_field);
    t.add("ibfe", "i32 i32 u32 u32", wrapping_field);
    t.add("ubitfield_extract", "u u i32 i32", checked_field);
    t.add("ibitfield_extract", "i i i32 i32", checked_field);
    t.add("extract_u8", "u u u", |x| field(x, (x.u(1)? & 7) * 8, 8));
    t.add("extract_i8", "i i i", |x| field(x, (x.u(1)? & 7) * 8, 8));
    t.add("extract_u16", "u u u", |x| field(x, (x.u(1)? & 3) * 16, 16));
    t.add("extract_i16", "i i i", |x| field(x, (x.u(1)? & 3) * 16, 16));
    t.add("insert_u8", "u u u", |x| Some((x.u(0)? & 0xff) << ((x.u(1)? & 7) * 8)));
    t.add("insert_u16", "u u u", |x| Some((x.u(0)? & 0xffff) << ((x.u(1)? & 3) * 16)));
}

fn saturated(x: &Inputs, value: i128) -> Cell {
    let span = 1i128 << x.bits[0];
    let lowest = if x.slots[0].scalar == Scalar::Int { -span / 2 } else { 0 };
    Some(value.clamp(lowest, lowest + span - 1) as u64)
}

fn absorbing(x: &Inputs, absorber: u64, combine: fn(u64, u64) -> u64) -> Cell {
    match (x.u(0), x.u(1)) {
        (Some(a), Some(b)) => Some(combine(a, b)),
        (a, b) => a.or(b).filter(|&known| known == absorber),
    }
}

fn shift(x: &Inputs) -> Option<u32> {
    Some(x.u(1)? as u32 % u32::from(x.bits[0]))
}

fn rotated_left(x: &Inputs, count: u32) -> Cell {
    let shifted = u128::from(x.u(0)?) << count;
    Some((shifted | shifted >> x.bits[0]) as u64)
}

fn highest_bit(value: u64) -> Cell {
    Some(value.checked_ilog2().map_or(u64::MAX, u64::from))
}

fn from_the_top(bit: u64) -> u64 {
    31u64.checked_sub(bit).unwrap_or(u64::MAX)
}

fn fits_in_value(x: &Inputs, offset: i128, count: i128) -> bool {
    offset >= 0 && count > 0 && offset + count <= x.bits[0].into()
}

fn low_bits(count: u64) -> u64 {
    ((1u128 << count) - 1) as u64
}

fn inserted_field(x: &Inputs) -> Cell {
    let offset = x.wide(2)?;
    let count = x.wide(3)?;
    if count == 0 {
        return x.u(0);
    }
    if !fits_in_value(x, offset, count) {
        return Some(0);
    }
    let mask = low_bits(count as u64) << offset;
    Some(x.u(0)? & !mask | x.u(1)? << offset & mask)
}

fn wrapping_field(x: &Inputs) -> Cell {
    let offset = x.u(1)? & 31;
    field(x, offset, (x.u(2)? & 31).min(32 - offset))
}

fn checked_field(x: &Inputs) -> Cell {
    if fits_in_value(x, x.wide(1)?, x.wide(2)?) { field(x, x.u(1)?, x.u(2)?) } else { Some(0) }
}

/// `count` bits of the first operand from `offset` on, extended as its type says.
fn field(x: &Inputs, offset: u64, count: u64) -> Cell {
    let bits = x.u(0)? >> offset & low_bits(count);
    let signed = x.slots[0].scalar == Scalar::Int && count > 0;
    Some(if signed { signed_value(bits, count as u8) as u64 } else { bits })
}
