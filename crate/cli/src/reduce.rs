//! `reduce`, by the checker's failure or by a script's, or of two files by their difference.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phiscope::check::{reproducer, verdict};
use phiscope_core::check::{Pair, Relation};
use phiscope_core::ir::Module;
use phiscope_core::reduce::{self, Answer, Case};
use phiscope_core::text::print_mesa;
use phiscope_core::verify::verify;
use phiscope_protocol::{Program, State, Syntax, listing};
use tempfile::TempDir;

use crate::arguments::{Input, Running};
use crate::console::{Failure, Outcome, Status, print, say};
use crate::files::Files;
use crate::job::Job;
use crate::output::Output;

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
        if io::stderr().is_terminal() {
            say(format_args!("down to {} lines", smaller.program.line_count()));
        }
        let Some(output) = &self.output else { return };
        let written = output.replace(&listing::write(smaller));
        if let Err(Failure(message)) = written
            && !self.has_warned
        {
            say(message);
            self.has_warned = true;
        }
    }

    fn finish(self, smallest: &State) -> Result<(), Failure> {
        let listing = listing::write(smallest);
        let Some(output) = self.output else { return print(listing) };
        let written = output.replace(&listing);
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
    let cannot_run = |error| Failure::new(format!("cannot run {}: {error}", path.display()));
    let script = Script::new(path).map_err(cannot_run)?;
    let Some(syntax) = accepted_syntax(&script, &start, job).map_err(cannot_run)? else {
        let path = path.display();
        let cause = format!("there is nothing to reduce: {path} does not exit with 0 on the input");
        return Err(Failure::new(cause));
    };
    let mut interruption = None;
    let mut test = |case: &Case| {
        let smaller = written(case, job, syntax);
        match script.accepts(&smaller.program) {
            Ok(true) => {
                progress(&smaller);
                Answer::StillFails
            }
            Ok(false) => Answer::Passes,
            Err(error) => {
                interruption = Some(cannot_run(error));
                Answer::Stop
            }
        }
    };
    let smallest = reduce::reduce(start, &mut test);
    Ok(Reduced { smallest: written(&smallest, job, syntax), interruption })
}

/// The script sees the short form or Mesa's syntax, whichever it accepts of the whole program.
fn accepted_syntax(script: &Script, start: &Case, job: &Job) -> io::Result<Option<Syntax>> {
    for syntax in [Syntax::Short, Syntax::Mesa] {
        if script.accepts(&written(start, job, syntax).program)? {
            return Ok(Some(syntax));
        }
    }
    Ok(None)
}

fn written(case: &Case, job: &Job, syntax: Syntax) -> State {
    let mut state = reproducer::state_of(case, &job.state.running);
    if syntax == Syntax::Mesa {
        state.program.source = print_mesa(&case.module).into_bytes().into();
    }
    state
}

struct Script {
    path: PathBuf,
    /// For the file that it is given.
    folder: TempDir,
}

impl Script {
    fn new(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.canonicalize().unwrap_or(path.into()), folder: tempfile::tempdir()? })
    }

    /// Whether it exits with 0.
    fn accepts(&self, program: &Program) -> io::Result<bool> {
        let file = self.folder.path().join("case.nir");
        std::fs::write(&file, &program.source)?;
        let status = Command::new(&self.path)
            .arg(&file)
            .env("PHISCOPE_PIPELINE", &program.pipeline)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        Ok(status.success())
    }
}
