//! An input in any language, and the shaders and dumps in it.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{RunConventions, Translation};
use phiscope_core::ir::Module;
use phiscope_core::text::Document;
use phiscope_protocol::{Error, Language};

use super::detection::language_of;
use super::front_ends::FrontEnds;

pub struct Source {
    pub language: Language,
    pub conventions: RunConventions,
    content: Content,
}

enum Content {
    Nir(Document),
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
            Content::Nir(Document::scan(&String::from_utf8_lossy(bytes)).map_err(error_of)?)
        } else {
            Content::Translated(front_ends.read(language, bytes).map_err(error_of)?)
        };
        let conventions = match &content {
            Content::Nir(_) => RunConventions::default(),
            Content::Translated(translation) => translation.conventions.clone(),
        };
        Ok(Self { language, conventions, content })
    }

    /// Never empty.
    pub fn shader_titles(&self) -> Vec<String> {
        match &self.content {
            Content::Nir(document) => {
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
            Content::Nir(document) => document.shaders[shader].len(),
            Content::Translated(_) => 1,
        }
    }

    /// The pass that printed the dump, if the log names it.
    pub fn dump_title(&self, shader: usize, dump: usize) -> String {
        if let Content::Nir(document) = &self.content
            && let Some(pass) = &document.shaders[shader][dump].pass
        {
            return pass.clone();
        }
        if dump == 0 { "input".into() } else { format!("dump {}", dump + 1) }
    }

    pub fn parse(&self, shader: usize, dump: usize) -> Result<Dump, Error> {
        match &self.content {
            Content::Nir(document) => {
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
        let Content::Nir(document) = &self.content else { return false };
        document.unfinished_from().is_some_and(|line| error.line as usize >= line)
    }
}

fn error_of(diagnostic: Diagnostic) -> Error {
    Error::at(diagnostic.line, diagnostic.column, diagnostic.message)
}
