//! An input in any language, and the shaders and dumps in it.

use phiscope_core::limits;
use phiscope_core::text::{Document, Parsed, code_in, holds_nir};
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
    /// The line from which the text may be unfinished, counting from 1.
    unfinished_from: Option<usize>,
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

    /// Whether the bytes go to the SPIR-V reader. Too many of them are refused as text is.
    pub fn is_binary(chosen: Option<Self>, bytes: &[u8]) -> bool {
        bytes.len() <= limits::SOURCE_BYTES
            && chosen.map_or(Self::is_spirv(bytes), |language| language == Self::Spirv)
    }

    /// For a language that people paste and phiscope does not read, the error says what to do.
    fn of_text(text: &str) -> Result<Self, Error> {
        match () {
            // Logs and bug reports quote the source beside the dump.
            _ if holds_nir(text) => Ok(Self::Nir),
            _ if phiscope_import::is_bril(text) => Ok(Self::Bril),
            _ if phiscope_import::is_bril_json(text) => Ok(Self::BrilJson),
            _ => advice(text).map_or(Ok(Self::Nir), |advice| Err(Error::whole(advice))),
        }
    }
}

impl Source {
    pub fn open(bytes: &[u8], language: Option<Language>) -> Result<Self, Error> {
        if !Language::is_binary(language, bytes) {
            return Self::open_text(bytes, language);
        }
        let content = Content::Imported(phiscope_import::read_spirv(bytes)?);
        Ok(Self {
            language: Language::Spirv,
            content,
            arguments: Vec::new(),
            unfinished_from: None,
        })
    }

    /// The page calls only this, which keeps the SPIR-V reader out of its module.
    pub fn open_text(bytes: &[u8], language: Option<Language>) -> Result<Self, Error> {
        refuse_all_but_text(bytes)?;
        let text = String::from_utf8_lossy(bytes);
        let language = language.map_or_else(|| Language::of_text(&text), Ok)?;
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
        Ok(Self { language, content, arguments, unfinished_from: unfinished_from(&text) })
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

    /// Whether an error lies where the text ends, as in a log that a crash or a copy cut off.
    pub fn is_cut_off_at(&self, error: &Error) -> bool {
        self.unfinished_from.is_some_and(|line| error.line as usize >= line)
    }

    pub fn parse(&self, shader: usize, dump: usize) -> Result<Parsed, Error> {
        match &self.content {
            Content::Dumps(document) => Ok(document.parse(&document.shaders[shader][dump])?),
            Content::Imported(parsed) => Ok(parsed.clone()),
        }
    }
}

/// The last function if it is never closed, or else what follows it. Nothing, if a `}` ends the text.
fn unfinished_from(text: &str) -> Option<usize> {
    if text.trim_end().ends_with("\n}") {
        return None;
    }
    let start = text.rfind("impl ")?;
    let first_line = text[..start].matches('\n').count() + 1;
    let mut depth = 0;
    for (number, line) in (first_line..).zip(text[start..].lines()) {
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        if depth <= 0 && line.contains('}') {
            return Some(number + 1);
        }
    }
    Some(first_line)
}

pub fn refuse_all_but_text(bytes: &[u8]) -> Result<(), Error> {
    if bytes.len() > limits::SOURCE_BYTES {
        let limit = limits::SOURCE_BYTES >> 20;
        return Err(Error::whole(format!(
            "the input is larger than {limit} MB, which is the limit"
        )));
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

/// What a line starts with, what it holds, and the advice for a text that has such a line.
const OTHER_LANGUAGES: [(&[&str], &[&str], &str); 5] = [
    (
        &["; SPIR-V", "OpCapability", "OpMemoryModel", "OpEntryPoint", "OpStore %", "OpBranch"],
        &[" = OpType", " = OpLabel", " = OpLoad", " = OpFunction", ": TypeVoid"],
        "this is SPIR-V assembly. Assemble it with `spirv-as shader.spvasm -o shader.spv`, and \
         open the .spv file",
    ),
    (
        &["@compute", "@vertex", "@fragment", "@group(", "@workgroup_size", "fn ", "var<"],
        &[],
        "this looks like WGSL. Compile it with `naga shader.wgsl shader.spv`, and open the .spv \
         file",
    ),
    (
        &["define ", "; ModuleID", "target triple", "br i1 ", "br label ", "ret void", "ret i32"],
        &[" = alloca ", " = phi i", " = icmp ", " = load i", " = getelementptr ", " nsw i"],
        "this is LLVM IR. Translate a kernel with `llvm-spirv`, and open the .spv file; or retype \
         the blocks in the short form",
    ),
    (
        &["[numthreads", "cbuffer ", "RWStructuredBuffer", "Texture2D", "[shader("],
        &[": SV_", "__kernel ", "kernel void "],
        "this looks like HLSL, Slang or OpenCL C. Compile it with `dxc -spirv`, `slangc -target \
         spirv` or `clang --target=spirv64`, and open the .spv file",
    ),
    (
        &["#version", "void main", "layout(", "layout (", "precision ", "uniform ", "varying "],
        &["void mainImage("],
        "this is GLSL. Compile it with `glslangValidator -V shader.comp -o shader.spv`, and open \
         the .spv file",
    ),
];

fn advice(text: &str) -> Option<&'static str> {
    let code = code_in(text);
    let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default().trim_start());
    // A textbook's variable may be called `precision`.
    let lines = lines.filter(|line| line.starts_with('%') || line.split(' ').nth(1) != Some("="));
    let is_in_text = |starts: &[&str], parts: &[&str]| {
        lines.clone().any(|line| {
            starts.iter().any(|start| line.starts_with(start))
                || parts.iter().any(|part| line.contains(part))
        })
    };
    OTHER_LANGUAGES.iter().find(|(starts, parts, _)| is_in_text(starts, parts)).map(|row| row.2)
}
