//! What a shader's header asks of floats: Mesa's `float_controls_execution_mode`.
//!
//! Mesa prints it as a number, and has laid its bits out in four ways. A dump does not say which
//! version printed it, but other lines of the header tell.
//!
//! | Mesa | told by | the bits that keep -0, infinity or NaN |
//! |---|---|---|
//! | up to 23.2 | four digits | 6 to 8 |
//! | 23.3 to 24.1 | eight digits, and `source_sha1` | 6 to 14 |
//! | 24.2 to 25 | `source_blake3` | 0 to 8 |
//! | from 26 | `min_subgroup_size` | none: each instruction has its own |

use super::module::Module;

impl Module {
    /// Whether the header asks to keep signed zeros, infinities or NaNs, at any bit size.
    pub fn keeps_special_floats(&self) -> bool {
        let Some(text) = self.header_value("float_controls_execution_mode") else { return false };
        let digits = text.trim_start_matches("0x");
        let Ok(mode) = u32::from_str_radix(digits, 16) else { return false };
        let has = |key| self.header_value(key).is_some();
        if has("min_subgroup_size") && could_be_of_mesa_26(mode) {
            false
        } else if digits.len() <= 4 && !has("source_blake3") {
            mode & 0x01c0 != 0
        } else if has("source_sha1") {
            mode & 0x7fc0 != 0
        } else {
            mode & 0x01ff != 0
        }
    }
}

/// The last releases of 25 have the header of 26. But 26 has only twelve bits, and never asks both
/// to preserve and to flush the subnormals of one size.
fn could_be_of_mesa_26(mode: u32) -> bool {
    let preserves_subnormals = mode & 0b111;
    let flushes_subnormals = mode >> 3 & 0b111;
    mode < 1 << 12 && preserves_subnormals & flushes_subnormals == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_is_read_by_its_own_bits() {
        let up_to_24_1 = "source_sha1: {0x0}";
        let from_24_2 = "source_blake3: {0x0}";
        let from_25_3 = "source_blake3: {0x0}\nmin_subgroup_size: 1";
        let cases = [
            (up_to_24_1, "0x0080", true),
            (up_to_24_1, "0x0402", false),
            (up_to_24_1, "0x00000400", true),
            (up_to_24_1, "0x00010012", false),
            (from_24_2, "0x00000002", true),
            (from_24_2, "0x00010400", false),
            (from_25_3, "0x00000092", true),
            (from_25_3, "0x00000082", false),
            (from_25_3, "0x0090", false),
        ];
        for (lines, mode, expected) in cases {
            let text = format!("{lines}\nfloat_controls_execution_mode: {mode}");
            let header = text.lines().map(String::from).collect();
            let module = Module { header, ..Module::default() };
            assert_eq!(module.keeps_special_floats(), expected, "{text}");
        }
        assert!(!Module::default().keeps_special_floats());
    }
}
