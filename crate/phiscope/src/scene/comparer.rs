//! Whether a line of one step says the same as a line of another.
//!
//! Where the numbers in the two texts are unrelated, a name counts as the key of what it names. So
//! a line that is only renumbered is the same, and one that reads another value is not.

use std::hash::{Hash, Hasher};

use phiscope_core::ir::Function;
use phiscope_protocol::scene::{Code, Token};
use rustc_hash::{FxHashMap, FxHasher};

use crate::frame::{Frame, constant_hashes};

/// How the texts that are compared number their values and blocks.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// As in the short form, where they last until the next dump.
    Lasting,
    /// As in Mesa's syntax.
    InTextOrder,
}

pub struct Comparer {
    ignores_names: bool,
    /// `div` and `con` come and go for all values at once, which would hide every other change.
    ignores_marks: bool,
    /// By key. Between dumps, nothing tells equal constants apart, so they count as one.
    constants: FxHashMap<u32, u64>,
}

impl Comparer {
    pub fn new(earlier: &Frame, later: &Frame, numbers: Numbers) -> Self {
        let is_other_dump = !earlier.keys.is_of_same_dump(&later.keys);
        let mut constants = FxHashMap::default();
        if is_other_dump {
            for frame in [earlier, later] {
                for (value, &hash) in constant_hashes(&frame.module, frame.func()).iter() {
                    if let Some(hash) = hash {
                        constants.insert(frame.keys.value(value), hash);
                    }
                }
            }
        }
        Self {
            ignores_names: is_other_dump || numbers == Numbers::InTextOrder,
            ignores_marks: !is_analysed(earlier.func()) || !is_analysed(later.func()),
            constants,
        }
    }

    /// Equal for lines that say the same. Spaces do not count, since Mesa pads its columns.
    pub fn fingerprint(&self, code: &Code) -> u64 {
        let mut hasher = FxHasher::default();
        for (text, token) in code.pieces() {
            match token {
                Some(Token::Definition(key) | Token::Use(key)) if self.ignores_names => {
                    self.identity(key).hash(&mut hasher);
                }
                Some(Token::Block(key)) if self.ignores_names => key.hash(&mut hasher),
                Some(Token::Detail) if self.ignores_marks && matches!(text, "div" | "con") => {}
                _ => {
                    for word in text.split_whitespace() {
                        word.hash(&mut hasher);
                    }
                }
            }
        }
        hasher.finish()
    }

    /// What the value with this key counts as.
    pub fn identity(&self, key: u32) -> u64 {
        self.constants.get(&key).copied().unwrap_or(key.into())
    }
}

/// Whether its values are marked `div` and `con`.
pub fn has_marks(func: &Function) -> bool {
    func.placed().any(|(_, value)| func.facts.is_divergent(value).is_some())
}

/// Whether its marks are up to date. Mesa 22 prints `div` on all that is newer than its last
/// analysis, even on constants.
pub fn is_analysed(func: &Function) -> bool {
    let mut constants = func.placed().filter(|&(_, value)| func[value].as_const().is_some());
    has_marks(func) && !constants.any(|(_, value)| func.facts.is_divergent(value) == Some(true))
}
