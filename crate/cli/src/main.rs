//! The `phiscope` command.

mod arguments;
mod check;
mod console;
mod diff;
mod files;
mod input;
mod job;
mod optimize;
mod output;
mod reduce;
mod run;
mod script;
mod show;
mod warnings;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use console::{Failure, Outcome, Status, say};
use job::Comments::{Follow, Ignore};
use job::Job;

fn main() -> ExitCode {
    let code = match run(Arguments::parse().command) {
        Ok(Status::Fine) => 0,
        Ok(Status::Failed) => 1,
        Ok(Status::Inconclusive) => 3,
        Err(Failure(message)) => {
            say(message);
            2
        }
    };
    ExitCode::from(code)
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Opt { input, flags } => optimize::opt(&Job::open_one(&input, Ignore)?, &flags),
        Command::Stats { input } => optimize::stats(&Job::open_one(&input, Ignore)?),
        Command::Facts { input } => show::facts(&Job::open_one(&input, Follow)?),
        Command::Run { input, running } => run::run(Job::open_one(&input, Ignore)?, &running),
        Command::Check { input, after: None, running } => check::steps(&input, &running),
        Command::Check { input, after: Some(after), running } => {
            check::pair(&input, &after, &running)
        }
        Command::Diff { input, after: None } => diff::steps(&input),
        Command::Diff { input, after: Some(after) } => diff::pair(&input, &after),
        Command::Explain { input, position, all } => {
            show::explain(Job::open_one(&input, Follow)?, &position, all)
        }
        Command::Graph { input, position, decision, show } => {
            show::graph(Job::open_one(&input, Ignore)?, &position, decision, &show)
        }
        Command::Reduce { input, after: Some(after), running, output, .. } => {
            reduce::pair(&input, &after, &running, output.as_deref())
        }
        Command::Reduce { input, test: Some(script), to: Some(_), output, .. } => {
            reduce::as_glsl(&Job::open_one(&input, Follow)?, &script, output.as_deref())
        }
        Command::Reduce { input, after: None, running, test, output, .. } => {
            let job = Job::open_one(&input, Follow)?;
            reduce::reduce(job, &running, test.as_deref(), output.as_deref())
        }
        Command::Link { input, running, position, base } => {
            show::link(Job::open(&input, Follow)?, &running, &position, &base)
        }
        Command::Passes => show::passes(),
    }
}
