//! The kinds of number that a seed gives.
//!
//! The first seeds are *plain*: small counts and short fractions, which a person can follow. Every
//! later one pairs a kind of integer with a kind of float, and looks for trouble.

use crate::ir::Size;
use crate::scalar::float_bits;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    integers: Integers,
    floats: Floats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Integers {
    Below(u64),
    /// From -20 to 99.
    Signed,
    AnyBits,
    /// As often a short number as a long one.
    AnyLength,
    /// The ends of each type, and their neighbours.
    Edges,
    Mixed,
    /// Of bits, as shifts and bitfields take them.
    Counts,
    /// For where a float has been taken for an integer.
    BitsOfFloats,
}

#[derive(Clone, Copy, Debug)]
enum Floats {
    SixteenthsToOne,
    /// A quarter of them are negative.
    SixteenthsToSix,
    Between(f64, f64),
    /// Of either sign, from two to the minus this much up to two to this much.
    Powers(u64),
    /// So few values that many are equal, with zero and the halves at which rounding ties.
    Ties,
    Mixed,
}

/// Numbers that are worth trying on two particular programs.
#[derive(Debug, Default)]
pub(crate) struct Dictionary {
    pub integers: Vec<u64>,
    pub floats: Vec<f64>,
}

const PLAIN_INTEGERS: [Integers; 8] = {
    use Integers::*;
    [Below(14), Below(8), Below(4), Below(14), Below(33), Signed, Signed, AnyBits]
};

/// The two tables have lengths with no common factor, so that every pair turns up.
const INTEGERS: [Integers; 13] = {
    use Integers::*;
    [
        Below(8),
        Edges,
        Below(300),
        Mixed,
        Below(3),
        AnyLength,
        Signed,
        AnyBits,
        Below(33),
        BitsOfFloats,
        Below(16),
        Counts,
        Below(2),
    ]
};

const FLOATS: [Floats; 10] = {
    use Floats::*;
    [
        Between(-1.0, 1.0),
        Ties,
        Between(0.0, 1.0),
        Powers(10),
        Between(-4.0, 4.0),
        Mixed,
        Between(0.0, 20.0),
        Between(0.0, 0.125),
        Between(-300.0, 300.0),
        Powers(3),
    ]
};

impl Palette {
    pub const PLAIN_SEEDS: u64 = 16;
    /// After the plain ones, seeds that are this far apart have the same palette.
    pub const PERIOD: u64 = (INTEGERS.len() * FLOATS.len()) as u64;

    pub fn of_seed(seed: u64) -> Self {
        let Some(turn) = seed.checked_sub(Self::PLAIN_SEEDS) else {
            let is_even = seed.is_multiple_of(2);
            let floats = if is_even { Floats::SixteenthsToOne } else { Floats::SixteenthsToSix };
            return Self { integers: pick(&PLAIN_INTEGERS, seed), floats };
        };
        Self { integers: pick(&INTEGERS, turn), floats: pick(&FLOATS, turn) }
    }

    /// Whether a loop that counts up to one of its integers is likely to end.
    pub fn has_small_integers(self) -> bool {
        matches!(self.integers, Integers::Below(_) | Integers::Signed)
    }

    pub fn integer(self, random: u64, bits: u8) -> u64 {
        self.integers.draw(random, bits) & Size { bits, width: 1 }.mask()
    }

    pub fn float(self, random: u64, bits: u8) -> u64 {
        float_bits(self.floats.draw(random), bits)
    }
}

impl Integers {
    fn draw(self, random: u64, bits: u8) -> u64 {
        match self {
            Self::Below(limit) => random % limit,
            Self::Signed => (random % 120).wrapping_sub(20),
            Self::AnyBits => random,
            Self::Counts => pick(&[0, 0, 1, 8, 16, 31, 32, 32, 33, u64::MAX], random),
            Self::BitsOfFloats => float_bits(Floats::Between(-4.0, 4.0).draw(random), bits),
            Self::AnyLength => (random >> 6) % (2 << (random % u64::from(bits.min(62)))),
            Self::Edges => {
                let sign = 1u64 << (bits - 1);
                let edge = pick(&[0, 0, sign, sign, 1 << 7, 1 << 8, 1 << 16, 1 << 24], random);
                edge.wrapping_add_signed(pick(&[-1, -1, 0, 0, 1], random >> 8))
            }
            Self::Mixed => {
                let kinds = [Self::Below(4), Self::Below(40), Self::Signed, Self::Edges];
                pick(&kinds, random).draw(random >> 2, bits)
            }
        }
    }
}

impl Floats {
    fn draw(self, random: u64) -> f64 {
        const STEPS: u64 = 1 << 40;
        let fraction = (random >> 8 & (STEPS - 1)) as f64 / STEPS as f64;
        match self {
            Self::SixteenthsToOne => (random % 16 + 1) as f64 / 16.0,
            Self::SixteenthsToSix => {
                let magnitude = (random % 96 + 1) as f64 / 16.0;
                if random >> 62 == 0 { -magnitude } else { magnitude }
            }
            Self::Between(low, high) => low + (high - low) * fraction,
            Self::Powers(most) => {
                let magnitude = libm::exp2(most as f64 * (2.0 * fraction - 1.0));
                if random.is_multiple_of(4) { -magnitude } else { magnitude }
            }
            Self::Ties => pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 0.5, -0.5, 2.0, 1.5, 2.5], random),
            Self::Mixed => {
                let kinds =
                    [Self::Ties, Self::Between(0.0, 1.0), Self::Powers(4), Self::Powers(34)];
                pick(&kinds, random).draw(random >> 2)
            }
        }
    }
}

impl Dictionary {
    /// `None` if it has no number of this kind.
    pub fn draw(&self, random: u64, bits: u8, is_float: bool) -> Option<u64> {
        if is_float && !self.floats.is_empty() {
            return Some(float_bits(pick(&self.floats, random), bits));
        }
        if !is_float && !self.integers.is_empty() {
            return Some(pick(&self.integers, random) & Size { bits, width: 1 }.mask());
        }
        None
    }
}

fn pick<T: Copy>(choices: &[T], random: u64) -> T {
    choices[(random % choices.len() as u64) as usize]
}
