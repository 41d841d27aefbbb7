//! A file or a link, opened as the command line says, and the messages about it.

use std::fs::File;
use std::io::{self, Read};
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use phiscope::Error;
use phiscope::studio::core::ir::Module;
use phiscope::studio::core::limits;
use phiscope::studio::core::pipeline::Pipeline;
use phiscope::studio::inputs::{self, Asked};
use phiscope::studio::opening::{self, Kind, Opened};
use phiscope::studio::{Language, Source, State, Steps, left_out, link};

use crate::arguments::{Input, Position, Running};
use crate::{Failure, say};

pub struct Job {
    pub name: String,
    pub state: State,
    pub source: Rc<Source>,
}

/// What to do with the settings in a listing's first comments.
#[derive(Clone, Copy, PartialEq)]
pub enum Comments {
    Follow,
    /// For the commands that show the file itself unless they are given a pipeline.
    Ignore,
}

/// Notes about guesses that are printed in full.
const NOTES_SHOWN: usize = 20;

impl Job {
    pub fn open(input: &Input, comments: Comments) -> Result<Self, Failure> {
        let is_link = link::is_link(&input.file) && !std::path::Path::new(&input.file).exists();
        let bytes = if is_link { input.file.clone().into_bytes() } else { read(&input.file)? };
        let name = if is_link { "the link".into() } else { input.file.clone() };
        let Opened { mut state, kind } = match input.from.as_deref().and_then(Language::named) {
            Some(Language::Spirv) if !is_link => Opened {
                state: State { source: bytes.into(), ..State::default() },
                kind: Kind::Program,
            },
            _ => opening::open(bytes.into())
                .map_err(|error| Failure(format!("error: {name}: {error}")))?,
        };
        if kind == Kind::Listing && comments == Comments::Ignore {
            state = State { source: state.source, ..State::default() };
        }
        if let Some(pipeline) = &input.pipeline {
            state.pipeline = pipeline.clone();
            state.step = None;
            state.event = None;
            state.compared = None;
        } else if kind == Kind::Listing && !state.pipeline.is_empty() {
            let pipeline = &state.pipeline;
            say(format_args!("note: {name} names its pipeline: {pipeline}; -p overrules it"));
        }
        Pipeline::parse(&state.pipeline).map_err(Error::from)?;
        state.language = input.from.as_deref().and_then(Language::named).or(state.language);
        let source = Source::open(&state.source, state.language)
            .map_err(|error| located(&name, &state, &error))?;

        let titles = source.shader_titles();
        state.shader =
            input.shader.map_or(state.shader.min(titles.len() - 1), |number| number as usize - 1);
        if state.shader >= titles.len() {
            return Err(Failure(format!(
                "error: there is no shader {}; {name} holds {}",
                state.shader + 1,
                titles.len()
            )));
        }
        let dumps = source.passes(state.shader).len();
        state.dump = input
            .dump
            .map(|number| number as usize - 1)
            .or(state.dump.map(|dump| dump.min(dumps - 1)));
        if let Some(dump) = state.dump.filter(|&dump| dump >= dumps) {
            return Err(Failure(format!(
                "error: there is no dump {}; the shader has {dumps}",
                dump + 1
            )));
        }
        Ok(Self { name, state, source: Rc::new(source) })
    }

    /// For the commands that look at one shader.
    pub fn open_one(input: &Input, comments: Comments) -> Result<Self, Failure> {
        let job = Self::open(input, comments)?;
        let titles = job.source.shader_titles();
        if titles.len() > 1 && input.shader.is_none() {
            say(format_args!(
                "note: {} holds {} shaders, and this is {}; --shader N picks another",
                job.name,
                titles.len(),
                titles[job.state.shader]
            ));
        }
        Ok(job)
    }

    /// Inputs on the command line replace the usual ones. Those of a link or a listing add to them.
    pub fn running(&mut self, running: &Running) -> Result<Asked, Failure> {
        if let Some(path) = &running.inputs {
            self.state.inputs = String::from_utf8_lossy(&read(path)?).into();
            if self.state.inputs.trim().is_empty() {
                return Err(Failure(format!("error: {path} is empty")));
            }
        }
        if let Some(machine) = &running.machine {
            self.state.wave = machine == "wave";
            self.state.run_on = None;
        }
        let asked = Asked::also(&self.state.inputs, &self.source)?;
        if running.inputs.is_none() && running.arguments.is_empty() {
            return Ok(asked);
        }
        let mut only = asked.for_run(&self.source);
        if !running.arguments.is_empty() {
            only.arguments = running.arguments.clone();
            self.state.inputs = inputs::to_json(&only);
        }
        Ok(Asked::Only(only))
    }

    pub fn position(&mut self, position: &Position, steps: &Steps) -> Result<(), Failure> {
        if let Some(step) = position.step.filter(|&step| step >= steps.list.len()) {
            return Err(Failure(format!(
                "error: there is no step {step}; the last is {}",
                steps.list.len() - 1
            )));
        }
        self.state.step = position.step.or(self.state.step);
        let module = steps.module(steps.nearest(self.state.step));
        if let Some(name) =
            position.function.as_ref().filter(|name| module.function_named(name).is_none())
        {
            let names: Vec<_> = module.functions.iter().map(|func| &*func.name).collect();
            return Err(Failure(format!(
                "error: there is no function `{name}`; there are {}",
                names.join(", ")
            )));
        }
        self.state.function = position.function.clone().or(self.state.function.take());
        Ok(())
    }

    /// The module that the pipeline starts from, with no timeline around it.
    pub fn module(&self) -> Result<Module, Failure> {
        let dump = self.state.dump.unwrap_or(self.source.passes(self.state.shader).len() - 1);
        let mut read = self.source.parse(self.state.shader, dump);
        if let Err(error) = &read
            && self.state.dump.is_none()
            && dump > 0
            && self.source.is_cut_off_at(error)
        {
            self.report([left_out(&self.source, error)].into_iter(), std::iter::empty());
            read = self.source.parse(self.state.shader, dump - 1);
        }
        let parsed = read.map_err(|error| located(&self.name, &self.state, &error))?;
        self.report(
            parsed.notes.into_iter().map(Error::from),
            parsed.mesa_errors.into_iter().map(Error::from),
        );
        Ok(parsed.module)
    }

    /// Whether the shader has just one dump, in which the log is cut off.
    pub fn is_only_a_stump(&self) -> bool {
        let shader = self.state.shader;
        let is_last = shader + 1 == self.source.shader_titles().len();
        is_last
            && self.source.passes(shader).len() == 1
            && self.source.parse(shader, 0).is_err_and(|error| self.source.is_cut_off_at(&error))
    }

    pub fn steps(&self) -> Result<Steps, Failure> {
        let steps = Steps::new(self.source.clone(), &self.state, &mut |_| ())
            .map_err(|error| located(&self.name, &self.state, &error))?;
        let needs_its_end = self.state.dump.is_some() || !self.state.pipeline.trim().is_empty();
        if let Some(error) = steps.unread_end.as_ref().filter(|_| needs_its_end) {
            return Err(located(&self.name, &self.state, error));
        }
        self.report(steps.notes.iter().cloned(), steps.mesa_errors.iter().cloned());
        Ok(steps)
    }

    fn report(
        &self,
        notes: impl ExactSizeIterator<Item = Error>,
        mesa_errors: impl Iterator<Item = Error>,
    ) {
        let place = |note: &Error| {
            if note.line == 0 {
                self.name.clone()
            } else {
                format!("{}:{}:{}", self.name, note.line, note.column)
            }
        };
        let unshown = notes.len().saturating_sub(NOTES_SHOWN);
        notes
            .take(NOTES_SHOWN)
            .for_each(|note| say(format_args!("{}: note: {}", place(&note), note.message)));
        if unshown > 0 {
            say(format_args!("{}: and {unshown} more notes", self.name));
        }
        mesa_errors.for_each(|error| {
            say(format_args!("{}: Mesa's validator: {}", place(&error), error.message))
        });
    }
}

/// Text comes back as UTF-8, whatever its byte order mark said.
fn read(path: &str) -> Result<Vec<u8>, Failure> {
    let read = || {
        let file: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        file.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read()
        .map_err(|error: io::Error| Failure(format!("error: cannot read {path}: {error}")))?;
    let is_kept = Language::is_spirv(&bytes) || bytes.len() > limits::SOURCE_BYTES;
    Ok(if is_kept { bytes } else { encoding_rs::UTF_8.decode(&bytes).0.into_owned().into_bytes() })
}

fn located(name: &str, state: &State, error: &Error) -> Failure {
    let text = String::from_utf8_lossy(&state.source);
    let line = error.line.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
    let Some(line) = line.filter(|line| line.len() < 2_000 && !line.is_empty()) else {
        return Failure(format!("error: {name}:{}{error}", if error.line == 0 { " " } else { "" }));
    };
    let at = line
        .char_indices()
        .nth(error.column.saturating_sub(1) as usize)
        .map_or(line.len(), |(at, _)| at);
    let snippet = Snippet::source(line)
        .line_start(error.line as usize)
        .path(name)
        .annotation(AnnotationKind::Primary.span(at..at));
    Failure(
        Renderer::plain().render(&[Level::ERROR.primary_title(&error.message).element(snippet)]),
    )
}
