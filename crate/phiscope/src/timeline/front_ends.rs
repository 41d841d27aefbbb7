//! The readers of languages other than NIR. A worker loads each when a source first needs it.

use phiscope_core::error::Diagnostic;
use phiscope_protocol::Language;

pub type Translation = phiscope_core::text::Parsed;

/// NIR needs no front end, so neither method is asked about it.
pub trait FrontEnds {
    /// Whether the language's reader is at hand.
    fn has(&self, language: Language) -> bool;

    /// It also fails if the reader is not at hand.
    fn read(&self, language: Language, source: &[u8]) -> Result<Translation, Diagnostic>;
}

/// Every reader. A binary that never uses this holds none of them.
pub struct Linked;

impl FrontEnds for Linked {
    fn has(&self, _: Language) -> bool {
        true
    }

    fn read(&self, language: Language, source: &[u8]) -> Result<Translation, Diagnostic> {
        match language {
            Language::Nir => phiscope_core::text::read(&String::from_utf8_lossy(source)),
            Language::Bril => phiscope_import::read_bril(&String::from_utf8_lossy(source)),
            Language::BrilJson => phiscope_import::read_bril_json(&String::from_utf8_lossy(source)),
            Language::Spirv => phiscope_import::read_spirv(source),
        }
    }
}
