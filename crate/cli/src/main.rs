//! The `phiscope` command.

mod arguments;
mod check;
mod job;
mod optimize;
mod output;
mod reduce;
mod run;
mod show;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use job::Comments::{Follow, Ignore};
use job::Job;

/// The exit status, the worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine,
    Inconclusive,
    Failed,
}

/// A message for standard error, after which the status is 2.
struct Failure(String);

type Outcome = Result<Status, Failure>;

fn main() -> ExitCode {
    ExitCode::from(match run(Arguments::parse().command) {
        Ok(Status::Fine) => 0,
        Ok(Status::Failed) => 1,
        Ok(Status::Inconclusive) => 3,
        Err(Failure(message)) => {
            say(message);
            2
        }
    })
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Opt { input, short, quiet, no_verify, time } => {
            optimize::opt(&Job::open_one(&input, Ignore)?, short, quiet, !no_verify, time)
        }
        Command::Stats { input } => optimize::stats(&Job::open_one(&input, Ignore)?),
        Command::Run { input, running } => run::run(Job::open_one(&input, Ignore)?, &running),
        Command::Check { input, after: None, running } => check::steps(
            Job::open(&input, Follow)?,
            input.shader.or(input.dump).is_some(),
            &running,
        ),
        Command::Check { input, after: Some(after), running } => {
            check::pair(input, after, &running)
        }
        Command::Explain { input, position } => {
            show::explain(Job::open_one(&input, Follow)?, &position)
        }
        Command::Graph { input, position, show } => {
            show::graph(Job::open_one(&input, Ignore)?, &position, &show)
        }
        Command::Reduce { input, running, test, output } => reduce::reduce(
            Job::open_one(&input, Follow)?,
            &running,
            test.as_deref(),
            output.as_deref(),
        ),
        Command::Link { input, running, position, base } => {
            show::link(Job::open(&input, Follow)?, &running, &position, &base)
        }
        Command::Passes => show::passes(),
    }
}

/// A reader that has seen enough and closed the pipe is no error.
fn print(text: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("error: cannot write: {error}")))
        }
        _ => Ok(()),
    }
}

fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

impl From<phiscope::Error> for Failure {
    fn from(error: phiscope::Error) -> Self {
        Self(format!("error: {error}"))
    }
}
