//! The words that both the reader and the printers must know.

use crate::opcode::Opcode;
use crate::spelling::spelled_enum;

spelled_enum! {
    /// Before a definition: whether all lanes get the same value.
    DivergenceMark {
        Convergent = "con",
        Divergent = "div",
    }
}

impl DivergenceMark {
    pub fn of(is_divergent: bool) -> Self {
        if is_divergent { Self::Divergent } else { Self::Convergent }
    }

    pub fn is_divergent(self) -> bool {
        self == Self::Divergent
    }
}

/// Whether the reader might take a variable of this name for something else.
pub fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word)
        || Opcode::named(word).is_some()
        || is_tex(word)
        || RESERVED_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// Whether it names a texture operation.
pub fn is_tex(word: &str) -> bool {
    word.strip_prefix("tx").is_some_and(|rest| rest.starts_with(['b', 'd', 'f', 'l', 's']))
        || OTHER_TEXTURE_OPERATIONS.contains(&word)
}

const RESERVED_PREFIXES: [&str; 5] = ["ssa_", "deref_", "decl_", "cmat_call_", "vec"];

const KEYWORDS: [&str; 31] = [
    "abort",
    "abs",
    "block",
    "break",
    "call",
    "con",
    "continue",
    "div",
    "else",
    "error",
    "false",
    "goto",
    "halt",
    "if",
    "impl",
    "inf",
    "intrinsic",
    "load_const",
    "loop",
    "nan",
    "or",
    "phi",
    "preamble",
    "print",
    "return",
    "struct",
    "then",
    "true",
    "undefined",
    "use",
    "var",
];

const OTHER_TEXTURE_OPERATIONS: [&str; 9] = [
    "tex",
    "tex_prefetch",
    "tg4",
    "lod",
    "query_levels",
    "texture_samples",
    "samples_identical",
    "fragment_fetch_amd",
    "fragment_mask_fetch_amd",
];
