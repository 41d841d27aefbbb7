//! A file or a link, opened as the command line says.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use phiscope::check::figure_values::give_arguments;
use phiscope::check::inputs::{self, InputChoice};
use phiscope::check::terms::Terms;
use phiscope::engine::catalogue;
use phiscope::timeline::{Linked, Source, Steps, pipeline};
use phiscope_core::ir::Notation;
use phiscope_protocol::opening::{self, Kind, Opened};
use phiscope_protocol::{Error, Language, Program, State, link};

use crate::arguments::{Input, Position, Running};
use crate::console::{Failure, say};
use crate::input::{located, read, say_notes};
use crate::warnings::Warnings;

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

impl Job {
    pub fn open(input: &Input, comments: Comments) -> Result<Self, Failure> {
        let name = if is_link(&input.file) { "the link".into() } else { input.file.clone() };
        let state = initial_state(input, &name, comments)?;
        let program = &state.program;
        // A slip in the pipeline is told before a large file is read.
        pipeline::parse(&program.pipeline).map_err(Error::from)?;
        let source = Source::open(&program.source, program.language, &Linked)
            .map_err(|error| located(&name, &program.source, &error))?;

        let mut job = Self { name, state, source: Rc::new(source) };
        job.choose_shader(input.shader)?;
        job.choose_dump(input.dump)?;
        Ok(job)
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
                titles[job.state.program.shader]
            ));
        }
        Ok(job)
    }

    /// Inputs on the command line replace the usual ones. Those of a link or a listing add to them.
    pub fn set_running(&mut self, flags: &Running) -> Result<InputChoice, Failure> {
        let shader = self.state.program.shader;
        let running = &mut self.state.running;
        if let Some(path) = &flags.inputs {
            running.inputs = String::from_utf8_lossy(&read(path)?).into();
            if running.inputs.trim().is_empty() {
                return Err(Failure::new(format!("{path} is empty")));
            }
        }
        if let Some(machine) = flags.machine {
            running.checked_on = machine;
            running.run_on = None;
        }
        let choice = InputChoice::of(running, &self.source, shader)?;
        if let Some(note) = choice.note() {
            say(format_args!("note: {note}"));
        }
        if flags.inputs.is_none() && flags.arguments.is_empty() {
            return Ok(choice);
        }
        let first = self
            .source
            .parse(shader, 0)
            .map_err(|error| located(&self.name, &self.state.program.source, &error))?;
        let mut only = choice.for_run(&self.source, &first.module);
        if !flags.arguments.is_empty() {
            only.arguments = flags.arguments.clone();
            give_arguments(&first.module, &mut only).map_err(Failure::new)?;
            let terms = Terms::of(&self.source.conventions);
            running.inputs = inputs::to_json(&only, &first.module, terms);
        }
        Ok(choice.narrowed_to(only))
    }

    pub fn set_position(&mut self, position: &Position, steps: &Steps) -> Result<(), Failure> {
        let view = &mut self.state.view;
        if let Some(step) = position.step {
            let last = steps.last();
            if step > last {
                return Err(Failure::new(format!("there is no step {step}; the last is {last}")));
            }
            view.step = Some(step);
        }
        if let Some(name) = &position.function {
            let step = steps.nearest(view.step);
            let module = steps.module(step);
            if module.function_named(name).is_none() {
                let known: Vec<_> = module.functions.iter().map(|func| &*func.name).collect();
                let known = known.join(", ");
                let mut cause = format!("there is no function `{name}`; there are {known}");
                let has_it = |&step: &usize| steps.module(step).function_named(name).is_some();
                let passes = steps.last_dump(step)..step;
                if let Some(last) = passes.take_while(has_it).last() {
                    cause += &format!(": step {} removes it, so try `--step {last}`", last + 1);
                }
                return Err(Failure::new(cause));
            }
            view.function = Some(name.clone());
        }
        Ok(())
    }

    pub fn steps(&self) -> Result<Steps, Failure> {
        let program = &self.state.program;
        let steps = Steps::in_notation(self.source.clone(), program, self.notation(), &mut |_| ())
            .map_err(|error| self.located(&error))?;
        if let Some(error) = &steps.reading.unread_end
            && (program.dump.is_some() || self.has_pipeline())
        {
            return Err(self.located(error));
        }
        say_notes(&self.name, &steps.reading);
        Warnings::new(&program.pipeline).say_of_all(&steps);
        Ok(steps)
    }

    /// Every shader of the file, unless the command line picks one.
    pub fn shaders(&self, input: &Input) -> Range<usize> {
        if input.shader.is_some() || input.dump.is_some() {
            let chosen = self.state.program.shader;
            return chosen..chosen + 1;
        }
        0..self.source.shader_titles().len()
    }

    /// The source's own, unless a link has chosen another.
    pub fn notation(&self) -> Notation {
        self.source.notation(self.state.view.syntax)
    }

    pub fn has_pipeline(&self) -> bool {
        !self.state.program.pipeline.trim().is_empty()
    }

    pub fn located(&self, error: &Error) -> Failure {
        located(&self.name, &self.state.program.source, error)
    }

    /// `number` counts from 1. A link's shader that is not there gives way to the nearest.
    fn choose_shader(&mut self, number: Option<u32>) -> Result<(), Failure> {
        let program = &mut self.state.program;
        let Some(number) = number else {
            program.shader = self.source.nearest_shader(program.shader);
            return Ok(());
        };
        let count = self.source.shader_titles().len();
        if number as usize > count {
            let cause = format!("there is no shader {number}; {} holds {count}", self.name);
            return Err(Failure::new(cause));
        }
        program.shader = number as usize - 1;
        Ok(())
    }

    /// As for the shader.
    pub fn choose_dump(&mut self, number: Option<u32>) -> Result<(), Failure> {
        let program = &mut self.state.program;
        let count = self.source.dump_count(program.shader);
        let Some(number) = number else {
            program.dump = program.dump.map(|dump| dump.min(count - 1));
            return Ok(());
        };
        if number as usize > count {
            return Err(Failure::new(format!("there is no dump {number}; the shader has {count}")));
        }
        program.dump = Some(number as usize - 1);
        Ok(())
    }
}

fn is_link(argument: &str) -> bool {
    link::is_link(argument) && !Path::new(argument).exists()
}

/// What the file says of itself, with the command line's language and pipeline in place of its own.
fn initial_state(input: &Input, name: &str, comments: Comments) -> Result<State, Failure> {
    let Opened { mut state, kind } = open_file(input, name)?;
    if kind == Kind::Listing && comments == Comments::Ignore {
        state = State::from(Program { source: state.program.source, ..Program::default() });
    }
    state.program.language = input.from.or(state.program.language);
    if matches!(kind, Kind::Program | Kind::Listing) {
        let Program { language, source, .. } = &mut state.program;
        *language = Language::for_file(*language, name, source);
    }
    if let Some(pipeline) = &input.pipeline {
        state.program.pipeline = pipeline.clone();
        // A link's steps were those of its own pipeline.
        state.view.step = None;
        state.view.event = None;
        state.view.compared = None;
    } else if kind == Kind::Listing && !state.program.pipeline.is_empty() {
        let pipeline = &state.program.pipeline;
        say(format_args!("note: {name} names its pipeline: {pipeline}; -p overrules it"));
    }
    Ok(state)
}

fn open_file(input: &Input, name: &str) -> Result<Opened, Failure> {
    let is_link = is_link(&input.file);
    let bytes = if is_link { input.file.clone().into_bytes() } else { read(&input.file)? };
    if input.from == Some(Language::Spirv) && !is_link {
        return Ok(Opened { state: Program::new(bytes, "").into(), kind: Kind::Program });
    }
    let refusal = |error| Failure::new(format!("{name}: {error}"));
    let opened = opening::open(bytes.into()).map_err(refusal)?;
    catalogue().check_view(&opened.state.view).map_err(refusal)?;
    Ok(opened)
}
