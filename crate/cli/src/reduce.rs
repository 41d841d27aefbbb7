//! `reduce`, by the checker's failure or by a script's.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use phiscope::studio::core::reduce::{self, Answer, Case};
use phiscope::studio::core::text::print_mesa;
use phiscope::studio::reproducer::{self, Target};
use phiscope::studio::{State, listing};

use crate::arguments::Running;
use crate::job::Job;
use crate::output::Output;
use crate::{Failure, Outcome, Status, print, say};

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
    let asked = job.running(running)?;
    let steps = job.steps()?;
    let mut has_warned = false;
    let mut progress = |state: &State| {
        if std::io::stderr().is_terminal() {
            say(format_args!("down to {} lines", state.line_count()));
        }
        if let Some(output) = &output
            && let Err(Failure(message)) = output.replace(&listing::write(state))
            && !has_warned
        {
            say(message);
            has_warned = true;
        }
    };
    let smallest = match script {
        None => reproducer::shrink(&steps, &job.state, &asked, Target::First, &mut progress)?,
        Some(script) => {
            by_script(reproducer::case(&steps, &job.state)?, &job.state, script, &mut progress)?
        }
    };
    let listing = listing::write(&smallest);
    let Some(output) = output else {
        print(listing)?;
        return Ok(Status::Fine);
    };
    if let Err(failure) = output.replace(&listing) {
        // The work may have taken hours.
        print(listing)?;
        return Err(failure);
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
