//! Values for what cannot be computed: a seeded function of a key, shaped to suit its use.

use rustc_hash::FxHashMap;

use crate::ir::Size;
use crate::scalar::float_bits;

/// Two runs that are compared share one oracle. It remembers its answers, so they agree even if a
/// pass has changed what a value's uses suggest.
#[derive(Debug)]
pub struct Oracle {
    seed: u64,
    answers: FxHashMap<u64, u64>,
}

impl Oracle {
    /// The kinds of number repeat with the seed: most seeds give small counts, so that loops end;
    /// some add negative numbers; and the last of each period gives any bits at all.
    pub const SEED_PERIOD: u64 = 8;

    pub fn new(seed: u64) -> Self {
        Self { seed, answers: FxHashMap::default() }
    }

    pub fn gives_any_bits(seed: u64) -> bool {
        seed % Self::SEED_PERIOD == Self::SEED_PERIOD - 1
    }

    pub(super) fn answer_count(&self) -> usize {
        self.answers.len()
    }

    pub(super) fn value(&mut self, key: u64, bits: u8, is_float: bool) -> u64 {
        let question = mix(key, bits.into());
        if let Some(&known) = self.answers.get(&question) {
            return known;
        }
        self.remember(question, self.draw(key, bits, is_float))
    }

    /// Returns the first answer that was proposed for the key.
    pub(super) fn remember(&mut self, key: u64, proposed: u64) -> u64 {
        *self.answers.entry(key).or_insert(proposed)
    }

    pub(super) fn draw(&self, key: u64, bits: u8, is_float: bool) -> u64 {
        let random = mix(mix(self.seed, key), 1);
        let value = if bits == 1 {
            random
        } else if is_float && bits >= 16 {
            float_bits(self.float_from(random), bits)
        } else {
            self.integer_from(random)
        };
        value & Size { bits, width: 1 }.mask()
    }

    /// Sixteenths: up to 1 for an even seed, and for an odd one up to 6, a quarter of them negative.
    fn float_from(&self, random: u64) -> f64 {
        if self.seed.is_multiple_of(2) {
            return (random % 16 + 1) as f64 / 16.0;
        }
        let magnitude = (random % 96 + 1) as f64 / 16.0;
        if random >> 62 == 0 { -magnitude } else { magnitude }
    }

    fn integer_from(&self, random: u64) -> u64 {
        match self.seed % Self::SEED_PERIOD {
            0 | 3 => random % 14,
            1 => random % 8,
            2 => random % 4,
            4 => random % 33,
            5 | 6 => (random % 120).wrapping_sub(20),
            _ => random,
        }
    }
}

/// The same on every platform, unlike the standard hashers. The constants are SplitMix64's.
pub(super) fn mix(state: u64, next: u64) -> u64 {
    let mut bits =
        state.rotate_left(23) ^ next.wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(state | 1);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub(super) fn key_of(text: &str) -> u64 {
    text.bytes().fold(0, |key, byte| mix(key, byte.into()))
}
