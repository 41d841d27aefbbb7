//! `reduce`, by the checker's failure or by a script's, or of two files by their difference.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::rc::Rc;

use phiscope::check::{reproducer, verdict};
use phiscope::timeline::{Verification, write_glsl};
use phiscope_core::check::{Pair, Relation};
use phiscope_core::ir::Module;
use phiscope_core::pipeline::Pipeline;
use phiscope_core::reduce::{self, Answer, Case};
use phiscope_core::text::print_mesa;
use phiscope_core::verify::verify;
use phiscope_protocol::{State, Syntax, listing};

use crate::arguments::{Input, Running};
use crate::console::{Failure, Outcome, Status, print, say};
use crate::files::Files;
use crate::job::Job;
use crate::optimize::optimize;
use crate::output::Output;
use crate::script::Script;

pub fn reduce(
    mut job: Job,
    running: &Running,
    script: Option<&Path>,
    output: Option<&Path>,
) -> Outcome {
    let mut inputs = vec![path_of(&job)];
    inputs.extend(running.inputs.as_deref().map(Path::new));
    inputs.extend(script);
    let output = output.map(|path| Output::new(path, &inputs)).transpose()?;
    let choice = job.set_running(running)?;
    let steps = job.steps()?;

    let mut keeper = Keeper { output, has_warned: false };
    let mut progress = |smaller: &State| keeper.keep(smaller);
    let reduced = match script {
        None => {
            let smallest =
                reproducer::shrink_first_failure(&steps, &job.state, &choice, &mut progress)?;
            Reduced { smallest, interruption: None }
        }
        Some(script) => {
            let start = reproducer::whole_case(&steps, &job.state.program)?;
            by_script(start, &job, script, &mut progress)?
        }
    };
    keeper.finish(&reduced.smallest)?;
    match reduced.interruption {
        Some(failure) => Err(failure),
        None => Ok(Status::Fine),
    }
}

/// The script is given GLSL, and a case that has no GLSL form is of no interest.
pub fn as_glsl(job: &Job, path: &Path, output: Option<&Path>) -> Outcome {
    let output = output.map(|output| Output::new(output, &[path_of(job), path])).transpose()?;
    let module = Rc::unwrap_or_clone(optimize(job, Verification::On)?.module);
    let mut smallest = write_glsl(&module).map_err(|error| job.located(&error))?;
    // Compilers tell the stage by the file's name.
    let file_name = format!("case.{}", smallest.stage.extension());
    let script = Script::new(path)?;
    if !script.accepts(&file_name, smallest.text.as_bytes(), "")? {
        return Err(script.finds_nothing());
    }

    let mut keeper = Keeper { output, has_warned: false };
    let mut interruption = None;
    let mut test = |case: &Case| {
        let Ok(smaller) = write_glsl(&case.module) else { return Answer::Passes };
        // Many cuts leave the text as it is.
        let is_same = smaller.text == smallest.text;
        match if is_same {
            Ok(true)
        } else {
            script.accepts(&file_name, smaller.text.as_bytes(), "")
        } {
            Ok(true) => {
                keeper.keep_text(&smaller.text, smaller.text.lines().count());
                smallest = smaller;
                Answer::StillFails
            }
            Ok(false) => Answer::Passes,
            Err(failure) => {
                interruption = Some(failure);
                Answer::Stop
            }
        }
    };
    reduce::reduce(Case { module, pipeline: Pipeline::default() }, &mut test);
    keeper.finish_with_text(&smallest.text)?;
    interruption.map_or(Ok(Status::Fine), Err)
}

/// The first shader that differs is the one that is reduced.
pub fn pair(input: &Input, second_file: &str, running: &Running, output: Option<&Path>) -> Outcome {
    let mut files = Files::open(input, second_file)?;
    let mut inputs = vec![path_of(&files.before), path_of(&files.after)];
    inputs.extend(running.inputs.as_deref().map(Path::new));
    let output = output.map(|path| Output::new(path, &inputs)).transpose()?;
    let choice = files.before.set_running(running)?;

    let mut keeper = Keeper { output, has_warned: false };
    let mut summaries = Vec::new();
    for shaders in files.shaders.clone() {
        let Pair { before, after } = files.read(shaders)?.modules;
        for (job, module) in [(&files.before, &before), (&files.after, &after)] {
            refuse_invalid(job, module)?;
        }
        let modules = Pair { before: &*before, after: &*after };
        let names = Pair { before: &files.before, after: &files.after }.map(file_name);
        let trials = choice.trials(&files.before.source, &before);
        let mut progress = |smaller: &State| keeper.keep(smaller);
        if let Some(smallest) = reproducer::shrink_pair(modules, names, &trials, &mut progress) {
            keeper.finish(&smallest)?;
            return Ok(Status::Fine);
        }
        summaries.push(verdict::of_pair(&before, &after, &trials, Relation::Foreign).summary);
    }
    let summaries = summaries.join("; ");
    Err(Failure::new(format!("there is nothing to reduce: {} {summaries}", files.after.name)))
}

fn refuse_invalid(job: &Job, module: &Module) -> Result<(), Failure> {
    let violations = verify(module);
    if violations.is_empty() {
        return Ok(());
    }
    let summary = verdict::invalid(module, &violations).summary;
    Err(Failure::new(format!(
        "only valid programs can be cut down together, and {} is {summary}",
        job.name
    )))
}

fn path_of(job: &Job) -> &Path {
    Path::new(if job.name == "-" { "/dev/stdin" } else { &job.name })
}

/// Without its folders, which mean nothing to whoever is sent the result.
fn file_name(job: &Job) -> &str {
    path_of(job).file_name().and_then(|name| name.to_str()).unwrap_or(&job.name)
}

struct Reduced {
    smallest: State,
    /// Why the work ended before it was done.
    interruption: Option<Failure>,
}

/// Keeps the smallest case so far in the output file, if there is one.
struct Keeper {
    output: Option<Output>,
    has_warned: bool,
}

impl Keeper {
    fn keep(&mut self, smaller: &State) {
        self.keep_text(&listing::write(smaller), smaller.program.line_count());
    }

    fn keep_text(&mut self, text: &str, line_count: usize) {
        if io::stderr().is_terminal() {
            say(format_args!("down to {line_count} lines"));
        }
        let Some(output) = &self.output else { return };
        let written = output.replace(text);
        if let Err(Failure(message)) = written
            && !self.has_warned
        {
            say(message);
            self.has_warned = true;
        }
    }

    fn finish(self, smallest: &State) -> Result<(), Failure> {
        self.finish_with_text(&listing::write(smallest))
    }

    fn finish_with_text(self, listing: &str) -> Result<(), Failure> {
        let Some(output) = self.output else { return print(listing) };
        let written = output.replace(listing);
        if written.is_err() {
            // The work may have taken hours.
            print(listing)?;
        }
        written
    }
}

fn by_script(
    start: Case,
    job: &Job,
    path: &Path,
    progress: &mut dyn FnMut(&State),
) -> Result<Reduced, Failure> {
    let script = Script::new(path)?;
    let syntax = accepted_syntax(&script, &start, job)?;
    let mut interruption = None;
    let mut test = |case: &Case| {
        let smaller = written(case, job, syntax);
        match script.accepts_program(&smaller.program) {
            Ok(true) => {
                progress(&smaller);
                Answer::StillFails
            }
            Ok(false) => Answer::Passes,
            Err(failure) => {
                interruption = Some(failure);
                Answer::Stop
            }
        }
    };
    let smallest = reduce::reduce(start, &mut test);
    Ok(Reduced { smallest: written(&smallest, job, syntax), interruption })
}

/// The script sees the short form or Mesa's syntax, whichever it accepts of the whole program.
fn accepted_syntax(script: &Script, start: &Case, job: &Job) -> Result<Syntax, Failure> {
    for syntax in [Syntax::Short, Syntax::Mesa] {
        if script.accepts_program(&written(start, job, syntax).program)? {
            return Ok(syntax);
        }
    }
    Err(script.finds_nothing())
}

fn written(case: &Case, job: &Job, syntax: Syntax) -> State {
    let mut state = reproducer::state_of(case, &job.state.running);
    if syntax == Syntax::Mesa {
        state.program.source = print_mesa(&case.module).into_bytes().into();
    }
    state
}
