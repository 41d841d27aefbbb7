//! An input in any language, and the shaders and dumps in it.

use phiscope_core::limits;
use phiscope_core::text::{Document, Parsed};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Nir,
    Bril,
    BrilJson,
    Spirv,
}

pub struct Source {
    pub language: Language,
    content: Content,
    /// From Bril's `# ARGS:` comment.
    pub arguments: Vec<String>,
}

enum Content {
    Dumps(Document),
    Imported(Parsed),
}

impl Language {
    /// Each with its name on the command line, and for people.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Nir, "nir", "NIR"),
        (Self::Bril, "bril", "Bril"),
        (Self::BrilJson, "bril-json", "Bril JSON"),
        (Self::Spirv, "spirv", "SPIR-V"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub fn is_spirv(bytes: &[u8]) -> bool {
        matches!(bytes, [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..])
    }

    fn of_text(text: &str) -> Self {
        let code = text
            .lines()
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        let mut code = code
            .filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("```"));
        // A NIR fragment can start with `@` too, but its first lines open no brace after a bare signature.
        let opens_bril_function = |first: &str, second: &str| {
            let signature = first.split('{').next().unwrap_or_default();
            first.starts_with('@')
                && !signature.contains(['%', '='])
                && (first.contains('{')
                    || second.starts_with('{')
                    || first.contains(':')
                    || first.ends_with('('))
        };
        match (code.next().unwrap_or_default(), code.next().unwrap_or_default()) {
            (first, _) if first.starts_with('{') && text.contains("\"functions\"") => {
                Self::BrilJson
            }
            (first, second)
                if opens_bril_function(first, second)
                    || (first.starts_with("from \"") && first.contains("import")) =>
            {
                Self::Bril
            }
            _ => Self::Nir,
        }
    }
}

impl Source {
    pub fn open(bytes: &[u8], language: Option<Language>) -> Result<Self, Error> {
        if bytes.len() > limits::SOURCE_BYTES {
            return Err(Error::whole(format!(
                "the input is larger than {} MB, which is the limit",
                limits::SOURCE_BYTES >> 20
            )));
        }
        if language.map_or(Language::is_spirv(bytes), |language| language == Language::Spirv) {
            let content = Content::Imported(phiscope_import::read_spirv(bytes)?);
            return Ok(Self { language: Language::Spirv, content, arguments: Vec::new() });
        }
        let text = String::from_utf8_lossy(bytes);
        if let Some(advice) = advice(&text).filter(|_| language.is_none()) {
            return Err(Error::whole(advice));
        }
        let language = language.unwrap_or_else(|| Language::of_text(&text));
        let (content, arguments) = match language {
            Language::Bril => (
                Content::Imported(phiscope_import::read_bril(&text)?),
                phiscope_import::bril_arguments(&text),
            ),
            Language::BrilJson => {
                (Content::Imported(phiscope_import::read_bril_json(&text)?), Vec::new())
            }
            _ => (Content::Dumps(Document::scan(&text)?), Vec::new()),
        };
        Ok(Self { language, content, arguments })
    }

    pub fn is_bril(&self) -> bool {
        matches!(self.language, Language::Bril | Language::BrilJson)
    }

    pub fn shader_titles(&self) -> Vec<String> {
        match &self.content {
            Content::Dumps(document) => {
                document.shaders.iter().map(|dumps| dumps[0].title.clone()).collect()
            }
            Content::Imported(_) => vec![self.language.title().into()],
        }
    }

    /// The pass that printed each dump of a shader.
    pub fn passes(&self, shader: usize) -> Vec<Option<String>> {
        match &self.content {
            Content::Dumps(document) => {
                document.shaders[shader].iter().map(|dump| dump.pass.clone()).collect()
            }
            Content::Imported(_) => vec![None],
        }
    }

    pub fn parse(&self, shader: usize, dump: usize) -> Result<Parsed, Error> {
        match &self.content {
            Content::Dumps(document) => Ok(document.parse(&document.shaders[shader][dump])?),
            Content::Imported(parsed) => Ok(parsed.clone()),
        }
    }
}

/// For the languages that people paste and phiscope does not read.
fn advice(text: &str) -> Option<&'static str> {
    const LANGUAGES: [(&[&str], &str); 5] = [
        (
            &["; SPIR-V", "OpCapability", "OpMemoryModel", "OpEntryPoint"],
            "this is SPIR-V assembly. Assemble it with `spirv-as shader.spvasm -o shader.spv`, and open the .spv file",
        ),
        (
            &["@compute", "@vertex", "@fragment", "@group(", "@workgroup_size", "fn "],
            "this looks like WGSL. Compile it with `naga shader.wgsl shader.spv`, and open the .spv file",
        ),
        (
            &["define ", "; ModuleID", "target triple", "target datalayout"],
            "this is LLVM IR. Translate a kernel with `llvm-spirv`, and open the .spv file; or retype the blocks in the short form",
        ),
        (
            &["[numthreads", "cbuffer ", "RWStructuredBuffer", "[shader("],
            "this looks like HLSL or Slang. Compile it with `dxc -spirv` or `slangc -target spirv`, and open the .spv file",
        ),
        (
            &["#version", "void main", "layout(", "layout (", "precision ", "uniform "],
            "this is GLSL. Compile it with `glslangValidator -V shader.comp -o shader.spv`, and open the .spv file",
        ),
    ];
    // Logs and bug reports quote the source beside the dump.
    if ["shader: MESA_SHADER_", "impl ", "ssa_", "block b"].iter().any(|mark| text.contains(mark)) {
        return None;
    }
    if text.contains('\0') {
        return Some("this is neither text nor SPIR-V; if it is compressed, unpack it first");
    }
    let code = text
        .lines()
        .take(400)
        .map(|line| line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    let is_assignment =
        |line: &str| line.split_whitespace().nth(1) == Some("=") && !line.contains('"');
    let opens = |line: &str, marks: &[&str]| {
        marks.iter().any(|mark| line.starts_with(mark))
            && !is_assignment(line)
            && !line.contains(": int")
    };
    let (_, advice) =
        LANGUAGES.iter().find(|(marks, _)| code.clone().any(|line| opens(line, marks)))?;
    (Language::of_text(text) != Language::Bril || text.contains("fn ")).then_some(advice)
}
