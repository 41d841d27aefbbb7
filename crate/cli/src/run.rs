//! `run`: what the program prints, or leaves in its buffers.

use std::io::{self, Write};

use phiscope::studio::core::ir::{Module, Op};
use phiscope::studio::core::machine::{Inputs, Stop, Strictness};
use phiscope::studio::{self, counted};

use crate::arguments::Running;
use crate::job::Job;
use crate::optimize::optimized;
use crate::{Failure, Outcome, Status, print, say};

pub fn run(mut job: Job, running: &Running) -> Outcome {
    let given = job.running(running)?.for_run(&job.source);
    let (module, status) = optimized(&job, true, false)?;
    let is_bril = job.source.is_bril();
    if is_bril {
        check_main(&module, &given)?;
    }
    let mut output = Printer::default();
    let run = studio::stream(&module, &given, job.state.machine(), strictness(&job), &mut output)?;
    match output.error {
        // Whoever reads the output has seen enough.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(status),
        Some(error) => return Err(Failure(format!("error: cannot write: {error}"))),
        None => {}
    }
    if !is_bril && (!output.has_printed || running.inputs.is_some()) {
        print(run.buffers_json() + "\n")?;
        for effect in run.other_effects(&module) {
            say(effect);
        }
    }
    if let Some(stop) = &run.stop {
        say(format_args!("error: {stop}"));
    }
    Ok(match &run.outcome.stop {
        None => status,
        Some(Stop::Error(site, _)) => match &module.functions[site.function][site.value].op {
            Op::Intrinsic(read) if read.name == "load_param" => {
                return Err(Failure("error: bad arguments".into()));
            }
            _ => Status::Failed,
        },
        Some(Stop::Undefined(_)) if is_bril => Status::Failed,
        Some(_) => status.max(Status::Inconclusive),
    })
}

fn check_main(module: &Module, given: &Inputs) -> Result<(), Failure> {
    let Some(main) = module.function_named("main") else {
        return Err(Failure("error: there is no function @main to run".into()));
    };
    match module.functions[main].parameter_count() {
        Some(count) if count != given.arguments.len() => Err(Failure(format!(
            "error: main takes {}, not {}; give them after `--`",
            counted(count, "argument"),
            given.arguments.len()
        ))),
        _ => Ok(()),
    }
}

fn strictness(job: &Job) -> Strictness {
    if !job.source.is_bril() {
        Strictness::Lenient
    } else if job.state.pipeline.trim().is_empty() {
        Strictness::Everything
    } else {
        Strictness::Effects
    }
}

/// Standard output. It keeps its own failure, which is not the program's.
#[derive(Default)]
struct Printer {
    has_printed: bool,
    error: Option<io::Error>,
}

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.has_printed = true;
        self.error = io::stdout().write_all(bytes).err();
        match &self.error {
            Some(error) => Err(error.kind().into()),
            None => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
