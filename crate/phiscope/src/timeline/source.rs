//! An input in any language, and the shaders and dumps in it.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{EmbeddedSource, Leader, RunConventions, Translation};
use phiscope_core::ir::{Module, Notation};
use phiscope_core::text::Document;
use phiscope_front_llvm::log::is_log;
use phiscope_protocol::{Error, Language, Stage, Syntax, files};

use super::detection::language_of;
use super::file_pair::FilePair;
use super::front_ends::FrontEnds;
use super::llvm_log::LlvmLog;
use super::syntax::notation_for;

pub struct Source {
    pub language: Language,
    pub conventions: RunConventions,
    content: Content,
}

enum Content {
    Nir(Document),
    /// Each of its shaders has one dump.
    Translated(Translation),
    /// Each shader has two dumps, one from each file.
    Pair(Box<FilePair>),
    /// Each module counts as a shader.
    LlvmLog(LlvmLog),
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
        if let Some(pair) = files::split(bytes) {
            return Ok(Self::of_pair(FilePair::open(bytes, pair, chosen, front_ends)?));
        }
        let language = language_of(bytes, chosen)?;
        if language == Language::Nir {
            let document = Document::scan(&String::from_utf8_lossy(bytes)).map_err(error_of)?;
            let conventions = document.conventions();
            return Ok(Self { language, conventions, content: Content::Nir(document) });
        }
        if language == Language::Llvm
            && let text = String::from_utf8_lossy(bytes)
            && is_log(&text)
        {
            let log = LlvmLog::open(text.into(), front_ends.llvm_reader()).map_err(error_of)?;
            let conventions = log.conventions().map_err(error_of)?;
            return Ok(Self { language, conventions, content: Content::LlvmLog(log) });
        }
        let translation = front_ends.read(language, bytes).map_err(error_of)?;
        let conventions = translation.conventions.clone();
        let language = with_stage_of(&translation.module, language);
        Ok(Self { language, conventions, content: Content::Translated(translation) })
    }

    /// Both are run as the first is, unless only the second has a way of its own.
    fn of_pair(pair: FilePair) -> Self {
        let [before, after] = &pair.files;
        let mut conventions = before.source.conventions.clone();
        if conventions == RunConventions::default() {
            conventions = after.source.conventions.clone();
        }
        let language = before.source.language;
        Self { language, conventions, content: Content::Pair(Box::new(pair)) }
    }

    /// The one that it is shown in, if the user has chosen this syntax or none.
    pub fn notation(&self, chosen: Option<Syntax>) -> Notation {
        notation_for(chosen.unwrap_or(self.language.syntax()))
    }

    pub fn is_pair_of_files(&self) -> bool {
        matches!(self.content, Content::Pair(_))
    }

    pub fn llvm_log(&self) -> Option<&LlvmLog> {
        match &self.content {
            Content::LlvmLog(log) => Some(log),
            _ => None,
        }
    }

    /// Never empty.
    pub fn shader_titles(&self) -> Vec<String> {
        match &self.content {
            Content::Nir(document) => {
                document.shaders.iter().map(|dumps| dumps[0].title.clone()).collect()
            }
            Content::Translated(first) if first.other_shaders.is_empty() => {
                vec![self.language.title().into()]
            }
            Content::Translated(first) => {
                let shaders = 0..=first.other_shaders.len();
                shaders.map(|shader| title_of(&nth_shader(first, shader).module)).collect()
            }
            Content::Pair(pair) => pair.shader_titles(),
            Content::LlvmLog(llvm) => {
                llvm.log.histories.iter().map(|history| history.title.clone()).collect()
            }
        }
    }

    /// Such as `VERTEX`, if a header says.
    pub fn stage(&self, shader: usize) -> Option<&str> {
        match &self.content {
            Content::Nir(document) => document.stage(&document.shaders[shader][0]),
            Content::Translated(first) => stage_of(&nth_shader(first, shader).module),
            _ => None,
        }
    }

    /// The shader that stands in for one that may not exist.
    pub fn nearest_shader(&self, shader: usize) -> usize {
        let count = self.shader_titles().len();
        if shader < count {
            return shader;
        }
        self.shader_of_unnamed_dump(shader).unwrap_or(count - 1)
    }

    /// A stored link may count each dump that no pass names as a shader.
    fn shader_of_unnamed_dump(&self, index: usize) -> Option<usize> {
        let Content::Nir(document) = &self.content else { return None };
        let mut dumps = Vec::new();
        for (shader, own) in document.shaders.iter().enumerate() {
            if own.iter().any(|dump| dump.pass.is_some()) {
                return None;
            }
            dumps.extend(own.iter().map(|dump| (dump.lines.start, shader)));
        }
        dumps.sort_unstable();
        dumps.get(index).map(|&(_, shader)| shader)
    }

    /// At least one.
    pub fn dump_count(&self, shader: usize) -> usize {
        match &self.content {
            Content::Nir(document) => document.shaders[shader].len(),
            Content::Translated(_) => 1,
            Content::Pair(_) => 2,
            Content::LlvmLog(llvm) => llvm.log.histories[shader].dump_count,
        }
    }

    /// Those up to `last` that are steps. LLVM also prints a dump when a pass has changed nothing.
    /// Never empty.
    pub fn dumps_up_to(&self, shader: usize, last: usize) -> Vec<usize> {
        let Content::LlvmLog(llvm) = &self.content else { return (0..=last).collect() };
        let history = &llvm.log.histories[shader];
        history.steps[..=history.step_at(last)].iter().map(|step| step.dump).collect()
    }

    /// Those that are about no one dump.
    pub fn notes(&self, shader: usize) -> Vec<Error> {
        let Content::LlvmLog(llvm) = &self.content else { return Vec::new() };
        llvm.log.histories[shader].notes.iter().cloned().map(error_of).collect()
    }

    /// The pass that printed the dump, if the log names it.
    pub fn dump_pass(&self, shader: usize, dump: usize) -> Option<&str> {
        if let Content::LlvmLog(llvm) = &self.content {
            return Some(&llvm.step(shader, dump).title);
        }
        let Content::Nir(document) = &self.content else { return None };
        document.shaders[shader][dump].pass.as_deref()
    }

    pub fn dump_title(&self, shader: usize, dump: usize) -> String {
        if let Content::Pair(pair) = &self.content {
            return pair.files[dump].name.clone();
        }
        if let Some(pass) = self.dump_pass(shader, dump) {
            return pass.into();
        }
        let is_unnamed_pair =
            self.dump_count(shader) == 2 && self.dump_pass(shader, 1 - dump).is_none();
        match dump {
            0 if is_unnamed_pair => "before".into(),
            1 if is_unnamed_pair => "after".into(),
            0 => "input".into(),
            _ => format!("dump {}", dump + 1),
        }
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
            Content::Translated(first) => Ok(Dump::of(nth_shader(first, shader).clone())),
            Content::LlvmLog(llvm) => {
                let text = llvm.log.text(llvm.step(shader, dump));
                Ok(Dump::of(llvm.read(&text).map_err(error_of)?))
            }
            Content::Pair(pair) => pair.parse(shader, dump),
        }
    }

    /// Only three-address code has any.
    pub fn leaders(&self) -> &[Leader] {
        match &self.content {
            Content::Translated(translation) => &translation.leaders,
            _ => &[],
        }
    }

    /// Only a binary by itself shows any.
    pub fn embedded_source(&self) -> Option<&EmbeddedSource> {
        match &self.content {
            Content::Translated(translation) if !self.language.is_text() => {
                translation.embedded_source.as_ref()
            }
            _ => None,
        }
    }

    /// Whether an error lies where the text ends, as in a log that a crash or a copy cut off.
    pub fn is_cut_off_at(&self, error: &Error) -> bool {
        let Content::Nir(document) = &self.content else { return false };
        document.unfinished_from().is_some_and(|line| error.line as usize >= line)
    }
}

impl Dump {
    fn of(translation: Translation) -> Self {
        let notes = translation.notes.into_iter().map(error_of).collect();
        Self { module: translation.module, notes, mesa_errors: Vec::new() }
    }
}

/// GLSL's reader settles the stage, if nobody has.
fn with_stage_of(module: &Module, language: Language) -> Language {
    if language != Language::Glsl(None) {
        return language;
    }
    Language::Glsl(stage_of(module).and_then(|stage| Stage::named(&stage.to_ascii_lowercase())))
}

fn stage_of(module: &Module) -> Option<&str> {
    module.header_value("shader")?.strip_prefix("MESA_SHADER_")
}

/// Such as `fragment shade`.
fn title_of(module: &Module) -> String {
    let stage = stage_of(module).unwrap_or_default().to_ascii_lowercase();
    format!("{stage} {}", module.functions[module.entry()].name)
}

fn nth_shader(first: &Translation, shader: usize) -> &Translation {
    shader.checked_sub(1).map_or(first, |index| &first.other_shaders[index])
}

pub(super) fn error_of(diagnostic: Diagnostic) -> Error {
    Error::at(diagnostic.line, diagnostic.column, diagnostic.message)
}
