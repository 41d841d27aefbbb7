//! `reduce`, by the checker's failure or by a script's.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use phiscope::studio::core::reduce::{self, Answer, Case};
use phiscope::studio::core::text::print_mesa;
use phiscope::studio::{State, reproducer};

use crate::arguments::Running;
use crate::job::Job;
use crate::{Failure, Outcome, Status, print, say};

pub fn reduce(
    mut job: Job,
    running: &Running,
    script: Option<&Path>,
    output: Option<&Path>,
) -> Outcome {
    let (given, steps) = (job.running(running)?, job.steps()?);
    let mut progress = |state: &State| {
        if std::io::stderr().is_terminal() {
            say(format_args!(
                "down to {} lines",
                state.source.split(|&byte| byte == b'\n').count() - 1
            ));
        }
        output.into_iter().for_each(|path| _ = std::fs::write(path, reproducer::listing(state)));
    };
    let smallest = match script {
        None => reproducer::shrink(&steps, &job.state, given.as_ref(), &mut progress)?,
        Some(script) => {
            by_script(reproducer::case(&steps, &job.state)?, &job.state, script, &mut progress)?
        }
    };
    match output {
        Some(path) => std::fs::write(path, reproducer::listing(&smallest))
            .map_err(|error| Failure(format!("error: cannot write {}: {error}", path.display())))?,
        None => print(reproducer::listing(&smallest))?,
    }
    Ok(Status::Fine)
}

/// The script sees Mesa's syntax or the short form, whichever it accepts of the whole program.
fn by_script(
    start: Case,
    state: &State,
    script: &Path,
    progress: &mut dyn FnMut(&State),
) -> Result<State, Failure> {
    let cannot_run = |error| Failure(format!("error: cannot run {}: {error}", script.display()));
    let (program, folder) =
        (script.canonicalize().unwrap_or(script.into()), tempfile::tempdir().map_err(cannot_run)?);
    let path = folder.path().join("case.nir");
    let accepts = |state: &State| {
        std::fs::write(&path, &state.source)?;
        let mut command = Command::new(&program);
        command
            .arg(&path)
            .env("PHISCOPE_PIPELINE", &state.pipeline)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.status().map(|status| status.success())
    };
    let written = |case: &Case, is_short: bool| {
        let short = reproducer::state_of(case, state);
        if is_short {
            short
        } else {
            State { source: print_mesa(&case.module).into_bytes().into(), ..short }
        }
    };
    let is_short = accepts(&written(&start, true)).map_err(cannot_run)?;
    if !is_short && !accepts(&written(&start, false)).map_err(cannot_run)? {
        return Err(Failure(format!(
            "error: there is nothing to reduce: {} does not exit with 0 on the input",
            script.display()
        )));
    }
    let mut test = |case: &Case| {
        let smaller = written(case, is_short);
        match accepts(&smaller) {
            Ok(true) => progress(&smaller),
            Ok(false) => return Answer::Passes,
            Err(_) => return Answer::Stop,
        }
        Answer::StillFails
    };
    Ok(written(&reduce::reduce(start, &mut test), is_short))
}
