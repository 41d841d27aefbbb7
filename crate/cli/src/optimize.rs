//! `opt`, `stats` and `run`: the commands that want only the end of the pipeline.

use std::time::Instant;

use phiscope::Error;
use phiscope::studio::core::driver::Driver;
use phiscope::studio::core::ir::{Module, Op};
use phiscope::studio::core::machine::Stop;
use phiscope::studio::core::pipeline::Pipeline;
use phiscope::studio::core::text::{print_mesa, print_short};
use phiscope::studio::{self, counted, verdict};

use crate::arguments::Running;
use crate::job::Job;
use crate::{Failure, Outcome, Status, print, say};

pub fn opt(job: &Job, short: bool, quiet: bool, verifies: bool, times: bool) -> Outcome {
    let (module, status) = optimized(job, verifies, times)?;
    if !quiet {
        print(if short { print_short(&module) } else { print_mesa(&module) })?;
    }
    // The process is about to end, and freeing a large module takes as long as a pass.
    std::mem::forget(module);
    Ok(status)
}

pub fn stats(job: &Job) -> Outcome {
    let (module, status) = optimized(job, true, false)?;
    print(studio::stats(&module) + "\n")?;
    Ok(if job.state.pipeline.trim().is_empty() { Status::Fine } else { status })
}

pub fn run(mut job: Job, running: &Running) -> Outcome {
    let given = job.running(running)?.for_run(&job.source);
    let (module, status) = optimized(&job, true, false)?;
    let entry = &module.functions[module.entry()];
    if let Some(count) = entry
        .parameter_count()
        .filter(|&count| job.source.is_bril() && count != given.arguments.len())
    {
        return Err(Failure(format!(
            "error: {} takes {}, not {}; give them after `--`",
            entry.name,
            counted(count, "argument"),
            given.arguments.len()
        )));
    }
    let run = studio::run(&module, &given, job.state.machine(), None)?;
    print(&run.outcome.printed)?;
    if !job.source.is_bril() && (run.outcome.printed.is_empty() || running.inputs.is_some()) {
        print(run.buffers_json() + "\n")?;
        run.other_effects(&module).into_iter().for_each(say);
    }
    run.stop.iter().for_each(|stop| say(format_args!("error: {stop}")));
    Ok(match &run.outcome.stop {
        None => status,
        Some(Stop::Error(site, _)) => match &module.functions[site.function][site.value].op {
            Op::Intrinsic(read) if read.name == "load_param" => {
                return Err(Failure("error: bad arguments".into()));
            }
            _ => Status::Failed,
        },
        Some(_) => status.max(Status::Inconclusive),
    })
}

/// It has failed if a pass broke the IR, or if nothing mended what was broken.
pub fn optimized(job: &Job, verifies: bool, times: bool) -> Result<(Module, Status), Failure> {
    let (pipeline, mut started) =
        (Pipeline::parse(&job.state.pipeline).map_err(Error::from)?, Instant::now());
    let mut lap = |name: &dyn std::fmt::Display| {
        if times {
            say(format_args!(
                "{:10.3} ms  {name}",
                std::mem::replace(&mut started, Instant::now()).elapsed().as_secs_f64() * 1e3
            ));
        }
    };
    let mut module = job.module()?;
    let mut driver = Driver::new(&pipeline, &module, verifies);
    lap(&"(reading)");
    let mut broken_by = (!driver.violations.is_empty()).then(|| "the input".to_owned());
    let mut status = Status::Fine;
    while let Some(done) = driver.step(&mut module) {
        lap(done.invocation);
        if let Some(remark) =
            done.remark.filter(|_| done.changed || done.round.is_none_or(|round| round == 1))
        {
            say(format_args!("warning: {}: {remark}", done.invocation));
        }
        if done.is_at_fault {
            say(format_args!(
                "{}: {}",
                done.invocation,
                verdict::invalid(&module, &driver.violations)
            ));
            status = Status::Failed;
        }
        broken_by = (!driver.violations.is_empty() && status == Status::Fine)
            .then(|| broken_by.unwrap_or_else(|| done.invocation.to_string()));
    }
    let Some(culprit) = broken_by else { return Ok((module, status)) };
    say(format_args!("{culprit}: {}", verdict::invalid(&module, &driver.violations)));
    Ok((module, Status::Failed))
}
