//! `run`: what the program prints, or leaves in its buffers.

use std::io::{self, Write};

use phiscope::check::run::stream;
use phiscope::timeline::Verification;
use phiscope_core::ir::{Intrinsic, Module};
use phiscope_core::machine::{Inputs, Site, Stop, Strictness};
use phiscope_protocol::wording::counted;

use crate::arguments::Running;
use crate::console::{Failure, Outcome, Status, print, say};
use crate::job::Job;
use crate::optimize::{Optimized, optimize};

pub fn run(mut job: Job, running: &Running) -> Outcome {
    let given = job.set_running(running)?.for_run(&job.source);
    let Optimized { module, status } = optimize(&job, Verification::On)?;
    let is_bril = job.source.is_bril();
    if is_bril {
        check_main(&module, &given)?;
    }
    let mut output = Printer::default();
    let run = stream(&module, &given, job.state.running.machine(), strictness(&job), &mut output)?;
    match output.error {
        // Whoever reads the output has seen enough.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(status),
        Some(error) => return Err(Failure::new(format!("cannot write: {error}"))),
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
    match &run.outcome.stop {
        None => Ok(status),
        Some(Stop::Error(site, _)) if reads_parameter(&module, site) => {
            Err(Failure::new("bad arguments"))
        }
        Some(Stop::Error(..)) => Ok(Status::Failed),
        Some(Stop::Undefined(_)) if is_bril => Ok(Status::Failed),
        Some(_) => Ok(status.max(Status::Inconclusive)),
    }
}

fn reads_parameter(module: &Module, site: &Site) -> bool {
    module.functions[site.function][site.value].is_intrinsic(Intrinsic::LoadParam)
}

fn check_main(module: &Module, given: &Inputs) -> Result<(), Failure> {
    let Some(main) = module.function_named("main") else {
        return Err(Failure::new("there is no function @main to run"));
    };
    match module.functions[main].signature.parameter_count() {
        Some(count) if count != given.arguments.len() => Err(Failure::new(format!(
            "main takes {}, not {}; give them after `--`",
            counted(count, "argument"),
            given.arguments.len()
        ))),
        _ => Ok(()),
    }
}

fn strictness(job: &Job) -> Strictness {
    if !job.source.is_bril() {
        Strictness::Lenient
    } else if job.has_pipeline() {
        Strictness::Effects
    } else {
        Strictness::Everything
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
