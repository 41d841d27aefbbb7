//! Which components of a value an operand reads, and in which order: the `.zx` of `%3.zx`.

use serde::{Deserialize, Serialize};

/// Up to 16 component numbers. Every operand has one, so they are packed, four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swizzle {
    components: [u8; 8],
    len: u8,
}

impl Swizzle {
    /// Every component in order, however many there are.
    pub const WHOLE: Self = Self { components: 0xfedc_ba98_7654_3210_u64.to_le_bytes(), len: 0 };

    /// Reads `xyzw` or `a` to `p`.
    pub fn parse(letters: &str) -> Option<Self> {
        if letters.is_empty() || letters.len() > 16 {
            return None;
        }
        let width = if letters.starts_with(['x', 'y', 'z', 'w']) { 4 } else { 16 };
        let alphabet = Self::alphabet(width);
        letters.chars().map(|letter| Some(alphabet.find(letter)? as u8)).collect()
    }

    /// The letters for the components of a value that is `width` wide.
    pub fn alphabet(width: u8) -> &'static str {
        if width <= 4 { "xyzw" } else { "abcdefghijklmnop" }
    }

    /// The components that are set in a write mask.
    pub fn of_mask(mask: u16) -> Self {
        (0..16).filter(|component| mask >> component & 1 == 1).collect()
    }

    /// A write mask as it is written: `xz`.
    pub fn mask_letters(mask: u16, width: u8) -> String {
        if mask == 0 { String::new() } else { Self::of_mask(mask).letters(width) }
    }

    pub fn get(self, index: u8) -> u8 {
        (u64::from_le_bytes(self.components) >> (4 * (index & 15))) as u8 & 15
    }

    /// How many components this reads from a value that is `width` wide.
    pub fn len(self, width: u8) -> u8 {
        if self.len == 0 { width } else { self.len }
    }

    pub fn components(self, width: u8) -> impl Iterator<Item = u8> + Clone {
        (0..self.len(width)).map(move |index| self.get(index))
    }

    pub fn mask(self, width: u8) -> u16 {
        self.components(width).fold(0, |mask, component| mask | 1 << component)
    }

    pub fn is_identity(self, width: u8) -> bool {
        self.len == 0 || self.components(width).eq(0..width)
    }

    pub fn letters(self, width: u8) -> String {
        let highest = self.components(width).max().unwrap_or(0);
        let alphabet = Self::alphabet(width.max(highest + 1)).as_bytes();
        self.components(width).map(|c| char::from(alphabet[usize::from(c)])).collect()
    }
}

impl FromIterator<u8> for Swizzle {
    fn from_iter<I: IntoIterator<Item = u8>>(components: I) -> Self {
        let mut packed = 0;
        let mut len = 0;
        for component in components.into_iter().take(16) {
            packed |= u64::from(component & 15) << (4 * len);
            len += 1;
        }
        Self { components: packed.to_le_bytes(), len }
    }
}
