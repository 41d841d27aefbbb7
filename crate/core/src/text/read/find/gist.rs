//! What a dump computes, in terms that last from one version of Mesa's syntax to the next.

use super::contents::{Bag, CHURNED, compared_part};

#[derive(Default)]
pub struct Gist {
    /// By name, without bit sizes: `flt32` is `flt`.
    operations: Bag,
    constants: Bag,
}

// Percentages, which lie between those of real drivers' dumps of one shader, and of two.
const CONSTANTS_KEPT: u32 = 60;
const KINDS_KEPT: u32 = 80;
const OPERATIONS_KEPT: u32 = 75;
/// Optimizing may remove half of the operations, but seldom the last of a kind.
const KINDS_KEPT_BY_OPTIMIZING: u32 = 88;
const KINDS_KEPT_BY_LOWERING: u32 = 40;

impl Gist {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut gist = Self::default();
        // A back end's assembly may follow the last function.
        let mut open_braces = None;
        for line in lines {
            if line.ends_with('{') {
                *open_braces.get_or_insert(0) += 1;
            }
            if open_braces != Some(0)
                && let Some(text) = compared_part(line)
            {
                gist.add(text);
            }
            if line.starts_with('}') {
                *open_braces.get_or_insert(0) -= 1;
            }
        }
        gist
    }

    /// Whether the code alone shows that the two are versions of one shader.
    pub fn is_like(&self, other: &Self) -> bool {
        let kinds = self.operations.likeness_of_kinds(&other.operations);
        let operations = self.operations.likeness(&other.operations);
        let keeps_operations = kinds >= KINDS_KEPT && operations >= OPERATIONS_KEPT;
        self.constants.likeness_of_kinds(&other.constants) >= CONSTANTS_KEPT
            && (keeps_operations || kinds >= KINDS_KEPT_BY_OPTIMIZING)
    }

    /// Whether the code does not rule that out.
    pub fn may_be_like(&self, other: &Self) -> bool {
        self.operations.likeness_of_kinds(&other.operations) >= KINDS_KEPT_BY_LOWERING
    }

    /// Higher for a likelier match.
    pub fn nearness(&self, other: &Self) -> u32 {
        self.operations.likeness(&other.operations) + self.constants.likeness(&other.constants)
    }

    fn add(&mut self, text: &str) {
        match operation_name(text) {
            "decl_var" => {}
            "load_const" => self.add_constants(text),
            name if CHURNED.iter().any(|churned| name.contains(churned)) => {}
            name => self.operations.add(name.trim_end_matches(|c: char| c.is_ascii_digit())),
        }
    }

    fn add_constants(&mut self, text: &str) {
        for word in text.split(|c: char| !c.is_ascii_alphanumeric()) {
            if let Some(digits) = word.strip_prefix("0x") {
                self.constants.add(digits.trim_start_matches('0'));
            }
        }
    }
}

/// Of `fadd %1, %2`, `@load_ubo (...)`, `intrinsic load_ubo (...)` or `(float32)tex ...`.
fn operation_name(text: &str) -> &str {
    let mut rest = text.trim_start_matches("intrinsic ").trim_start_matches('@');
    if rest.starts_with('(') {
        rest = rest.split_once(')').map_or(rest, |(_, after_type)| after_type);
    }
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}
