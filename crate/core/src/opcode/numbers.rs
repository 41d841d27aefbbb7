//! Between bit patterns and the numbers that they stand for.

use half::f16;

pub fn signed_value(bits: u64, size: u8) -> i64 {
    let unused = 64 - u32::from(size.clamp(1, 64));
    (bits << unused) as i64 >> unused
}

pub fn float_value(bits: u64, size: u8) -> f64 {
    match size {
        16 => f16::from_bits(bits as u16).to_f64_const(),
        64 => f64::from_bits(bits),
        _ => f32::from_bits(bits as u32).into(),
    }
}

/// Rounds to nearest even. Every NaN becomes the same one, since processors differ in theirs.
pub fn float_bits(value: f64, size: u8) -> u64 {
    match size {
        16 if value.is_nan() => 0x7e00,
        64 if value.is_nan() => 0x7ff8 << 48,
        _ if value.is_nan() => 0x7fc0_0000,
        16 => {
            // `half` ignores the low 32 bits, which can decide a tie.
            let sticky = u64::from(value.to_bits() as u32 != 0) << 32;
            f16::from_f64_const(f64::from_bits(value.to_bits() | sticky)).to_bits().into()
        }
        64 => value.to_bits(),
        _ => (value as f32).to_bits().into(),
    }
}
