//! The languages of a source, and what can be told of one without reading it.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::limits::SOURCE_BYTES;
use crate::state::Syntax;

/// What a source is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Nir,
    Bril,
    BrilJson,
    Spirv,
    Figure,
    Llvm,
    /// With no stage, the source tells which it is.
    Glsl(Option<Stage>),
    Wgsl,
}

/// What a GLSL shader is for. Its text need not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Vertex, Self::Fragment, Self::Compute];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }

    fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "vert" | "vs" | "vsh" | "glslv" => Some(Self::Vertex),
            "frag" | "fs" | "fsh" | "glslf" => Some(Self::Fragment),
            "comp" | "csh" => Some(Self::Compute),
            _ => None,
        }
    }
}

impl Language {
    pub const ALL: [Self; 11] = [
        Self::Figure,
        Self::Glsl(None),
        Self::Glsl(Some(Stage::Vertex)),
        Self::Glsl(Some(Stage::Fragment)),
        Self::Glsl(Some(Stage::Compute)),
        Self::Wgsl,
        Self::Nir,
        Self::Llvm,
        Self::Bril,
        Self::BrilJson,
        Self::Spirv,
    ];

    /// On the command line, and in lessons.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nir => "nir",
            Self::Bril => "bril",
            Self::BrilJson => "bril-json",
            Self::Spirv => "spirv",
            Self::Figure => "figure",
            Self::Llvm => "llvm",
            Self::Glsl(None) => "glsl",
            Self::Glsl(Some(Stage::Vertex)) => "glsl-vertex",
            Self::Glsl(Some(Stage::Fragment)) => "glsl-fragment",
            Self::Glsl(Some(Stage::Compute)) => "glsl-compute",
            Self::Wgsl => "wgsl",
        }
    }

    /// For people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Nir => "NIR",
            Self::Bril => "Bril",
            Self::BrilJson => "Bril JSON",
            Self::Spirv => "SPIR-V",
            Self::Figure => "Figure",
            Self::Llvm => "LLVM IR",
            Self::Glsl(None) => "GLSL",
            Self::Glsl(Some(Stage::Vertex)) => "GLSL vertex",
            Self::Glsl(Some(Stage::Fragment)) => "GLSL fragment",
            Self::Glsl(Some(Stage::Compute)) => "GLSL compute",
            Self::Wgsl => "WGSL",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.name() == name)
    }

    /// What a name such as `blur.frag`, `blur.vert.glsl` or `blur.wgsl` says.
    fn of_file_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        match extension {
            "wgsl" => Some(Self::Wgsl),
            "glsl" => {
                let inner = stem.rsplit(['.', '_', '-', '/']).next().unwrap_or_default();
                Some(Self::Glsl(Stage::of_extension(inner).or(Stage::named(inner))))
            }
            _ => Some(Self::Glsl(Some(Stage::of_extension(extension)?))),
        }
    }

    /// What the user has chosen, with what the file's name adds to that.
    #[doc(hidden)]
    pub fn for_file(chosen: Option<Self>, name: &str, bytes: &[u8]) -> Option<Self> {
        let Some(named) = Self::of_file_name(name) else { return chosen };
        match (chosen, named) {
            (Some(Self::Glsl(None)), Self::Glsl(_)) => Some(named),
            (Some(_), _) => chosen,
            // What is compiled from a shader may be saved under its name.
            (None, _) if Self::is_spirv(bytes) => None,
            (None, _) if String::from_utf8_lossy(bytes).contains("shader: MESA_SHADER_") => None,
            (None, _) => Some(named),
        }
    }

    /// The one that its programs are shown in, unless the user chooses another.
    pub fn syntax(self) -> Syntax {
        match self {
            Self::Figure | Self::Bril | Self::BrilJson => Syntax::Textbook,
            _ => Syntax::Short,
        }
    }

    /// Whether an editor or a lesson can hold it.
    pub fn is_text(self) -> bool {
        self != Self::Spirv
    }

    #[doc(hidden)]
    pub fn is_spirv(bytes: &[u8]) -> bool {
        matches!(bytes, [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..])
    }

    /// Whether the bytes go to the SPIR-V reader. Too many of them are refused as text is.
    #[doc(hidden)]
    pub fn is_binary(chosen: Option<Self>, bytes: &[u8]) -> bool {
        if bytes.len() > SOURCE_BYTES {
            return false;
        }
        match chosen {
            Some(language) => language == Self::Spirv,
            None => Self::is_spirv(bytes),
        }
    }
}

pub fn refuse_all_but_text(bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() > SOURCE_BYTES {
        let limit = SOURCE_BYTES >> 20;
        let message = format!("the input is larger than {limit} MB, which is the limit");
        return Err(Error::whole(message));
    }
    // A log of a crash may have stray zeros among its dumps.
    if bytes.contains(&0) && !holds_nir(&String::from_utf8_lossy(bytes)) {
        return Err(Error::whole(
            "this is neither UTF-8 text nor SPIR-V; unpack it if it is compressed, or save it as \
             UTF-8",
        ));
    }
    Ok(())
}

/// Whether the text has something that only NIR has. Text without may still be the short form.
pub fn holds_nir(text: &str) -> bool {
    text.contains("shader: MESA_SHADER_") || text.lines().any(is_line_of_nir)
}

fn is_line_of_nir(line: &str) -> bool {
    let opens_function = line.contains("impl ") && line.trim_end().ends_with('{');
    let opens_block = line.contains("block b") && line.contains(':');
    let defines_value = line.contains("32 ssa_");
    // A comment of Bril may quote NIR.
    let is_comment = line.contains('#');
    // The name of a function of Rust's, or a string, may have those words in LLVM IR too.
    let is_llvm = line.starts_with("define ") || line.contains(" x i8] c\"");
    (opens_function || opens_block || defines_value) && !is_comment && !is_llvm
}
