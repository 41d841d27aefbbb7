//! An input in any language, and the shaders and dumps in it.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::ir::Module;
use phiscope_core::text::Document;
use phiscope_protocol::{Error, Language};

use super::detection::language_of;
use super::front_ends::FrontEnds;

pub struct Source {
    pub language: Language,
    /// From Bril's `# ARGS:` comment.
    pub arguments: Vec<String>,
    content: Content,
}

enum Content {
    Nir {
        document: Document,
        /// The line from which the text may be unfinished, counting from 1.
        unfinished_from: Option<usize>,
    },
    /// It counts as one shader with one dump.
    Translated(Translation),
}

pub struct Dump {
    pub module: Module,
    /// One for each guess.
    pub notes: Vec<Error>,
    /// What Mesa's validator said, on the lines that it said it of.
    pub mesa_errors: Vec<Error>,
}

impl Source {
    pub fn open(
        bytes: &[u8],
        chosen: Option<Language>,
        front_ends: &dyn FrontEnds,
    ) -> Result<Self, Error> {
        let language = language_of(bytes, chosen)?;
        let content = if language == Language::Nir {
            let text = String::from_utf8_lossy(bytes);
            let document = Document::scan(&text).map_err(error_of)?;
            Content::Nir { document, unfinished_from: unfinished_from(&text) }
        } else {
            Content::Translated(front_ends.read(language, bytes).map_err(error_of)?)
        };
        let arguments = match &content {
            Content::Nir { .. } => Vec::new(),
            Content::Translated(translation) => translation.arguments.clone(),
        };
        Ok(Self { language, arguments, content })
    }

    pub fn is_bril(&self) -> bool {
        matches!(self.language, Language::Bril | Language::BrilJson)
    }

    /// Never empty.
    pub fn shader_titles(&self) -> Vec<String> {
        match &self.content {
            Content::Nir { document, .. } => {
                document.shaders.iter().map(|dumps| dumps[0].title.clone()).collect()
            }
            Content::Translated(_) => vec![self.language.title().into()],
        }
    }

    /// The shader that stands in for one that may not exist.
    pub fn nearest_shader(&self, shader: usize) -> usize {
        shader.min(self.shader_titles().len() - 1)
    }

    /// At least one.
    pub fn dump_count(&self, shader: usize) -> usize {
        match &self.content {
            Content::Nir { document, .. } => document.shaders[shader].len(),
            Content::Translated(_) => 1,
        }
    }

    /// The pass that printed the dump, if the log names it.
    pub fn dump_title(&self, shader: usize, dump: usize) -> String {
        if let Content::Nir { document, .. } = &self.content
            && let Some(pass) = &document.shaders[shader][dump].pass
        {
            return pass.clone();
        }
        if dump == 0 { "input".into() } else { format!("dump {}", dump + 1) }
    }

    pub fn parse(&self, shader: usize, dump: usize) -> Result<Dump, Error> {
        match &self.content {
            Content::Nir { document, .. } => {
                let parsed = document.parse(&document.shaders[shader][dump]).map_err(error_of)?;
                Ok(Dump {
                    module: parsed.module,
                    notes: parsed.notes.into_iter().map(error_of).collect(),
                    mesa_errors: parsed.mesa_errors.into_iter().map(error_of).collect(),
                })
            }
            Content::Translated(translation) => Ok(Dump {
                module: translation.module.clone(),
                notes: translation.notes.iter().cloned().map(error_of).collect(),
                mesa_errors: Vec::new(),
            }),
        }
    }

    /// Whether an error lies where the text ends, as in a log that a crash or a copy cut off.
    pub fn is_cut_off_at(&self, error: &Error) -> bool {
        match self.content {
            Content::Nir { unfinished_from: Some(line), .. } => error.line as usize >= line,
            _ => false,
        }
    }
}

fn error_of(diagnostic: Diagnostic) -> Error {
    Error::at(diagnostic.line, diagnostic.column, diagnostic.message)
}

/// The last function if it is never closed, or else what follows it. Nothing, if a `}` ends the text.
fn unfinished_from(text: &str) -> Option<usize> {
    if text.trim_end().ends_with("\n}") {
        return None;
    }
    let start = text.rfind("impl ")?;
    let first_line = text[..start].matches('\n').count() + 1;
    let mut opened = 0;
    let mut closed = 0;
    for (number, line) in (first_line..).zip(text[start..].lines()) {
        opened += line.matches('{').count();
        closed += line.matches('}').count();
        if closed >= opened && line.contains('}') {
            return Some(number + 1);
        }
    }
    Some(first_line)
}
