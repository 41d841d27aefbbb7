//! Opcodes that stand for one maker's instruction, where Mesa says plainly what it computes.

use std::f64::consts::TAU;

use super::arguments::{Arguments, Cell, Rule};
use super::definitions::Definitions;
use super::family::Family::*;
use super::integer::{joined_words, shift};
use super::slot::*;
use crate::scalar::signed_value;

pub(super) fn define(table: &mut Definitions) {
    angles(table);
    cube_maps(table);
    bytes(table);
    fused_integers(table);
}

/// Sines and cosines of an angle that is not in radians.
fn angles(t: &mut Definitions) {
    let sines = ["fsin_normalized_2_pi", "fsin_amd", "fsin_r600"];
    let cosines = ["fcos_normalized_2_pi", "fcos_amd", "fcos_r600"];
    t.add_spellings(FsinTurns, &sines, FLOAT, &[FLOAT], |x| x.encode(libm::sin(radians(x, 1.0)?)));
    t.add_spellings(FcosTurns, &cosines, FLOAT, &[FLOAT], |x| {
        x.encode(libm::cos(radians(x, 1.0)?))
    });
    t.add(FsinMdg, FLOAT, &[FLOAT], |x| x.encode(libm::sin(radians(x, 2.0)?)));
    t.add(FcosMdg, FLOAT, &[FLOAT], |x| x.encode(libm::cos(radians(x, 2.0)?)));
    t.add(FsinAgx, FLOAT, &[FLOAT], |x| x.encode(libm::sin(radians(x, 4.0)?)));
}

fn cube_maps(t: &mut Definitions) {
    let direction = [F32.of_width(3)];
    t.add_spellings(Cube, &["cube_amd", "cube_r600"], F32.of_width(4), &direction, |x| {
        let hit = CubeHit::of(x)?;
        x.encode([hit.t, hit.s, 2.0 * hit.major, hit.face][usize::from(x.component % 4)])
    });
    let names = ["cube_face_index_amd", "cube_face_index"];
    t.add_spellings(CubeFaceIndex, &names, F32.of_width(1), &direction, |x| {
        x.encode(CubeHit::of(x)?.face)
    });
    let names = ["cube_face_coord_amd", "cube_face_coord"];
    t.add_spellings(CubeFaceCoord, &names, F32.of_width(2), &direction, |x| {
        let hit = CubeHit::of(x)?;
        let scale = x.rounded(1.0 / x.rounded(2.0 * hit.major));
        let coordinate = if x.component == 0 { hit.s } else { hit.t };
        x.encode(x.rounded(coordinate * scale) + 0.5)
    });
}

fn bytes(t: &mut Definitions) {
    t.add(AlignbyteAmd, U32, &[U32, U32, U32], |x| {
        Some(joined_words(x.uint(0)?, x.uint(1)?) >> ((x.uint(2)? & 3) * 8))
    });
    t.add(BytePermAmd, U32, &[U32, U32, U32], permuted_as_amd);
    t.add(PrmtNv, U32, &[U32, U32, U32], permuted_as_nvidia);
    t.add(SadU8x4, U32.of_width(1), &[U32.of_width(1); 3], |x| {
        Some(x.uint(2)? + byte_distance(x.uint(0)?, x.uint(1)?, Zeros::Count))
    });
    t.add(Msad4x8, U32, &[U32, U32, U32], |x| {
        Some(x.uint(2)? + byte_distance(x.uint(0)?, x.uint(1)?, Zeros::AreSkipped))
    });
    let inputs = [U32.of_width(1), U32.of_width(2), U32.of_width(4)];
    t.add(Mqsad4x8, U32.of_width(4), &inputs, |x| {
        let window = joined_words(x.uint_at(1, 1)?, x.uint_at(1, 0)?) >> (x.component % 4 * 8);
        Some(x.uint_at(2, x.component)? + byte_distance(x.uint(0)?, window, Zeros::AreSkipped))
    });
}

/// Two or three integer operations in one.
fn fused_integers(t: &mut Definitions) {
    t.add(Imad32x16Intel, I32, &[I32, I32, I32], |x| {
        Some((x.int(0)? * signed_value(x.uint(1)?, 16) + x.int(2)?) as u64)
    });
    t.add(Umad32x16Intel, U32, &[U32, U32, U32], |x| {
        Some(x.uint(0)?.wrapping_mul(x.uint(1)? & 0xffff).wrapping_add(x.uint(2)?))
    });
    t.add(LeaNv, UINT, &[UINT, UINT, U32], |x| {
        Some(x.uint(0)?.wrapping_add(x.uint(1)? << (x.uint(2)? % u64::from(x.bits[0]))))
    });

    t.add(Imad24Ir3, I32, &[I32, I32, I32], |x| {
        let product = signed_value(x.uint(0)?, 24) * signed_value(x.uint(1)?, 24);
        Some((product as u64).wrapping_add(x.uint(2)?))
    });
    t.add(ShrmIr3, UINT, &[UINT, U32, UINT], |x| Some(x.uint(0)? >> shift(x)? & x.uint(2)?));
    t.add(ShlmIr3, UINT, &[UINT, U32, UINT], |x| Some(x.uint(0)? << shift(x)? & x.uint(2)?));
    t.add(ShrgIr3, UINT, &[UINT, U32, UINT], |x| Some(x.uint(0)? >> shift(x)? | x.uint(2)?));
    t.add(ShlgIr3, UINT, &[UINT, U32, UINT], |x| Some(x.uint(0)? << shift(x)? | x.uint(2)?));
    t.add(AndgIr3, UINT, &[UINT, UINT, UINT], |x| Some(x.uint(0)? & x.uint(1)? | x.uint(2)?));

    t.add(ImadshlAgx, INT, &[INT; 4], |x| {
        Some(x.uint(0)?.wrapping_mul(x.uint(1)?).wrapping_add(x.uint(2)? << (x.uint(3)? & 63)))
    });
    t.add(ImsubshlAgx, INT, &[INT; 4], |x| {
        Some(x.uint(0)?.wrapping_mul(x.uint(1)?).wrapping_sub(x.uint(2)? << (x.uint(3)? & 63)))
    });
    let address: Rule = |x| Some(x.uint(0)?.wrapping_add((x.wide(1)? as u64) << (x.uint(2)? & 63)));
    t.add(IleaAgx, UINT.of_bits(64), &[UINT.of_bits(64), I32, U32], address);
    t.add(UleaAgx, UINT.of_bits(64), &[UINT.of_bits(64), U32, U32], address);
}

/// The operand, of which `full_turn` make a circle. Whole turns go first, as that is exact.
fn radians(x: &Arguments, full_turn: f64) -> Option<f64> {
    let turns = x.float(0)? / full_turn;
    Some((turns - libm::trunc(turns)) * TAU)
}

/// Where a direction meets a cube map.
struct CubeHit {
    /// From 0 to 5: +x, -x, +y, -y, +z, -z.
    face: f64,
    /// The largest component.
    major: f64,
    /// The other two, along the face's own axes.
    s: f64,
    t: f64,
}

impl CubeHit {
    /// In a tie the later axis wins.
    fn of(operands: &Arguments) -> Option<Self> {
        let x = operands.float_at(0, 0)?;
        let y = operands.float_at(0, 1)?;
        let z = operands.float_at(0, 2)?;
        Some(if z.abs() >= x.abs() && z.abs() >= y.abs() {
            if z < 0.0 {
                Self { face: 5.0, major: z, s: -x, t: -y }
            } else {
                Self { face: 4.0, major: z, s: x, t: -y }
            }
        } else if y.abs() >= x.abs() {
            if y < 0.0 {
                Self { face: 3.0, major: y, s: x, t: -z }
            } else {
                Self { face: 2.0, major: y, s: x, t: z }
            }
        } else if x < 0.0 {
            Self { face: 1.0, major: x, s: z, t: -y }
        } else {
            Self { face: 0.0, major: x, s: -z, t: -y }
        })
    }
}

fn byte(word: u64, index: u64) -> u64 {
    word >> (index * 8) & 0xff
}

/// Eight copies of a byte's top bit.
fn sign_of(byte: u64) -> u64 {
    if byte >= 0x80 { 0xff } else { 0 }
}

/// Each byte of the last operand selects a byte of the other two, the sign of one, or a constant.
fn permuted_as_amd(x: &Arguments) -> Cell {
    let source = joined_words(x.uint(0)?, x.uint(1)?);
    let mut word = 0;
    for index in 0..4 {
        let selected = match byte(x.uint(2)?, index) {
            selector @ 0..8 => byte(source, selector),
            selector @ 8..12 => sign_of(byte(source, (selector - 8) * 2 + 1)),
            12 => 0,
            _ => 0xff,
        };
        word |= selected << (index * 8);
    }
    Some(word)
}

/// Each four bits of the first operand select a byte of the other two, or the sign of one.
fn permuted_as_nvidia(x: &Arguments) -> Cell {
    let source = joined_words(x.uint(2)?, x.uint(1)?);
    let mut word = 0;
    for index in 0..4 {
        let selected = match x.uint(0)? >> (index * 4) & 0xf {
            selector @ 0..8 => byte(source, selector),
            selector => sign_of(byte(source, selector - 8)),
        };
        word |= selected << (index * 8);
    }
    Some(word)
}

/// What becomes of the bytes that are zero in the reference.
#[derive(Clone, Copy, PartialEq)]
enum Zeros {
    Count,
    AreSkipped,
}

/// The sum of the absolute differences of four pairs of bytes.
fn byte_distance(reference: u64, sample: u64, zeros: Zeros) -> u64 {
    let mut total = 0;
    for index in 0..4 {
        if byte(reference, index) != 0 || zeros == Zeros::Count {
            total += byte(reference, index).abs_diff(byte(sample, index));
        }
    }
    total
}
