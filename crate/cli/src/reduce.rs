//! `reduce`, by the checker's failure or by a script's.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use phiscope::check::reproducer;
use phiscope_core::reduce::{self, Answer, Case};
use phiscope_core::text::print_mesa;
use phiscope_protocol::{Program, State, Syntax, listing};
use tempfile::TempDir;

use crate::arguments::Running;
use crate::console::{Failure, Outcome, Status, print, say};
use crate::job::Job;
use crate::output::Output;

pub fn reduce(
    mut job: Job,
    running: &Running,
    script: Option<&Path>,
    output: Option<&Path>,
) -> Outcome {
    let mut inputs = vec![Path::new(if job.name == "-" { "/dev/stdin" } else { &job.name })];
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
