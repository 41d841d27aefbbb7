//! `opt` and `stats`, which want only the end of the timeline, and so keep none of its steps.

use std::rc::Rc;
use std::time::Instant;

use phiscope::check::verdict;
use phiscope::timeline::{self, Dumps, Observer, Plan, Reading, Step, Verification};
use phiscope_core::ir::Module;
use phiscope_core::verify::Violation;

use crate::arguments::{Form, OptFlags};
use crate::console::{Failure, Outcome, Status, print, say};
use crate::input::say_notes;
use crate::job::Job;
use crate::warnings::Warnings;

pub fn opt(job: &Job, flags: &OptFlags) -> Outcome {
    let verification = if flags.no_verify { Verification::Off } else { Verification::On };
    let stopwatch = flags.time.then(Instant::now);
    let Optimized { module, status } = walk(job, verification, stopwatch)?;
    if !flags.quiet {
        print(match flags.form() {
            Form::Ir(syntax) => timeline::print_in(syntax, &module),
            Form::Glsl => timeline::write_glsl(&module).map_err(|error| job.located(&error))?.text,
        })?;
    }
    // The process is about to end, and freeing a large module takes as long as a pass.
    std::mem::forget(module);
    Ok(status)
}

pub fn stats(job: &Job) -> Outcome {
    let Optimized { module, status } = optimize(job, Verification::On)?;
    print(timeline::stats(&module) + "\n")?;
    Ok(if job.has_pipeline() { status } else { Status::Fine })
}

pub struct Optimized {
    pub module: Rc<Module>,
    /// `Failed` if a pass broke the IR, or if nothing repaired what was broken.
    pub status: Status,
}

pub fn optimize(job: &Job, verification: Verification) -> Result<Optimized, Failure> {
    walk(job, verification, None)
}

fn walk(
    job: &Job,
    verification: Verification,
    stopwatch: Option<Instant>,
) -> Result<Optimized, Failure> {
    let plan =
        Plan { dumps: Dumps::Last, verification, notation: job.notation(), traces_lines: false };
    let mut reporter = Reporter {
        file: &job.name,
        warnings: Warnings::new(&job.state.program.pipeline),
        stopwatch,
        status: Status::Fine,
        violations: Vec::new(),
        invalid_since: None,
    };
    let module = timeline::walk(&job.source, &job.state.program, plan, &mut reporter)
        .map_err(|error| job.located(&error))?;
    let status = reporter.finish(&module);
    Ok(Optimized { module, status })
}

/// Says on standard error what goes wrong, as it happens.
struct Reporter<'a> {
    file: &'a str,
    warnings: Warnings<'a>,
    /// When the last time was reported, if times are wanted.
    stopwatch: Option<Instant>,
    status: Status,
    /// Those of the latest step.
    violations: Vec<Violation>,
    /// The step since which the module has been invalid. A later pass may yet repair it.
    invalid_since: Option<String>,
}

impl Observer for Reporter<'_> {
    fn has_read(&mut self, reading: Reading) {
        say_notes(self.file, &reading);
        self.say_time("(reading)");
    }

    fn step(&mut self, step: Step, module: &Rc<Module>) {
        let title = if step.is_dump() { "the input" } else { &step.title };
        if !step.is_dump() {
            self.say_time(title);
        }
        self.warnings.say_of(&step, module);
        if step.is_at_fault {
            say(format_args!("{title}: {}", verdict::invalid(module, &step.violations)));
            self.status = Status::Failed;
        }
        if step.violations.is_empty() {
            self.invalid_since = None;
        } else if self.invalid_since.is_none() {
            self.invalid_since = Some(title.into());
        }
        self.violations = step.violations;
    }
}

impl Reporter<'_> {
    fn say_time(&mut self, what: &str) {
        let Some(started) = self.stopwatch else { return };
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        self.stopwatch = Some(Instant::now());
        say(format_args!("{milliseconds:10.3} ms  {what}"));
    }

    /// A result that is invalid is reported, unless a pass has been blamed already.
    fn finish(self, result: &Module) -> Status {
        if let Some(title) = self.invalid_since
            && self.status == Status::Fine
        {
            say(format_args!("{title}: {}", verdict::invalid(result, &self.violations)));
            return Status::Failed;
        }
        self.status
    }
}
