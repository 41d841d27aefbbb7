//! `opt` and `stats`, which want only the end of the pipeline.

use std::time::Instant;

use phiscope::Error;
use phiscope::studio::core::driver::Driver;
use phiscope::studio::core::ir::Module;
use phiscope::studio::core::pipeline::Pipeline;
use phiscope::studio::core::text::{print_mesa, print_short};
use phiscope::studio::{self, verdict};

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
