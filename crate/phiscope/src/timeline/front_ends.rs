//! The readers of languages other than NIR. A worker loads each when a source first needs it.

use phiscope_back_glsl::Glsl;
use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::ir::Module;
use phiscope_front_glsl as glsl;
use phiscope_protocol::{Language, Stage};

pub type Reader = fn(&[u8]) -> Result<Translation, Diagnostic>;

/// NIR needs no front end, so no method is asked about it.
pub trait FrontEnds {
    /// Whether the language's reader is at hand.
    fn has(&self, language: Language) -> bool;

    /// It also fails if the reader is not at hand.
    fn read(&self, language: Language, source: &[u8]) -> Result<Translation, Diagnostic>;

    /// For a log to keep, as it reads each dump when that is asked for.
    fn llvm_reader(&self) -> Reader;

    /// The one back end, which a worker also loads only when it is needed.
    fn write_glsl(&self, module: &Module) -> Result<Glsl, Diagnostic>;
}

/// Every reader. A binary that never uses this holds none of them.
pub struct Linked;

impl FrontEnds for Linked {
    fn has(&self, _: Language) -> bool {
        true
    }

    fn read(&self, language: Language, source: &[u8]) -> Result<Translation, Diagnostic> {
        match language {
            Language::Nir => unreachable!("NIR needs no front end"),
            Language::Bril => phiscope_front_bril::read_text(source),
            Language::BrilJson => phiscope_front_bril::read_json(source),
            Language::Spirv => phiscope_front_spirv::read(source),
            Language::Figure => phiscope_front_figure::read(source),
            Language::Llvm => phiscope_front_llvm::read(source),
            Language::Glsl(stage) => glsl::read(source, stage.map(glsl_stage)),
            Language::Wgsl => phiscope_front_wgsl::read(source),
        }
    }

    fn llvm_reader(&self) -> Reader {
        phiscope_front_llvm::read
    }

    fn write_glsl(&self, module: &Module) -> Result<Glsl, Diagnostic> {
        phiscope_back_glsl::write(module)
    }
}

fn glsl_stage(stage: Stage) -> glsl::Stage {
    match stage {
        Stage::Vertex => glsl::Stage::Vertex,
        Stage::Fragment => glsl::Stage::Fragment,
        Stage::Compute => glsl::Stage::Compute,
    }
}
