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
    /// Seeds take turns: most give small counts, so that loops end; some add negative numbers; and
    /// the last of each turn gives any bits at all.
    pub const TURN: u64 = 8;

    pub fn new(seed: u64) -> Self {
        Self { seed, answers: FxHashMap::default() }
    }

    pub fn is_wild(seed: u64) -> bool {
        seed % Self::TURN == Self::TURN - 1
    }

    pub(super) fn len(&self) -> usize {
        self.answers.len()
    }

    pub(super) fn value(&mut self, key: u64, bits: u8, is_float: bool) -> u64 {
        let question = mix(key, bits.into());
        let known = self.answers.get(&question).copied();
        known.unwrap_or_else(|| self.remember(question, self.draw(key, bits, is_float)))
    }

    pub(super) fn remember(&mut self, key: u64, proposed: u64) -> u64 {
        *self.answers.entry(key).or_insert(proposed)
    }

    pub(super) fn draw(&self, key: u64, bits: u8, is_float: bool) -> u64 {
        let random = mix(mix(self.seed, key), 1);
        let value = match self.seed % Self::TURN {
            _ if bits == 1 => random,
            turn if is_float && bits >= 16 => {
                let sixteenths = if turn % 2 == 0 { random % 16 } else { random % 96 } as f64 + 1.0;
                float_bits(
                    sixteenths / if turn % 2 == 1 && random >> 62 == 0 { -16.0 } else { 16.0 },
                    bits,
                )
            }
            _ if Self::is_wild(self.seed) => random,
            5 | 6 => (random % 120).wrapping_sub(20),
            turn => random % [14, 8, 4, 14, 33][turn as usize],
        };
        value & Size { bits, width: 1 }.mask()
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
