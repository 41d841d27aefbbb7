//! `check`: of each step, or of two files.

use phiscope::studio::core::check::Relation;
use phiscope::studio::core::verify::verify;
use phiscope::studio::verdict;
use phiscope::{Verdict, VerdictKind};

use crate::arguments::{Input, Running};
use crate::job::Job;
use crate::optimize::optimized;
use crate::{Outcome, Status, print};

/// Unless one was chosen, every shader of the file is checked.
pub fn steps(mut job: Job, is_chosen: bool, running: &Running) -> Outcome {
    let (given, titles, mut status) =
        (job.running(running)?, job.source.shader_titles(), Status::Fine);
    for shader in if is_chosen { job.state.shader..job.state.shader + 1 } else { 0..titles.len() } {
        if titles.len() > 1 {
            print(format_args!("shader {}: {}\n", shader + 1, titles[shader]))?;
        }
        job.state.shader = shader;
        let steps = job.steps()?;
        for (index, step) in steps.list.iter().enumerate() {
            let outcome = report(&step.title, &verdict::of_step(&steps, index, given.as_ref()))?;
            if step.violations.is_empty() || !verdict::is_excused(&steps, index) {
                status = status.max(outcome);
            }
        }
        if job.state.wave {
            status =
                status.max(report("wave machine", &verdict::of_machines(&steps, given.as_ref()))?);
        }
    }
    Ok(status)
}

pub fn pair(input: Input, after: String, running: &Running) -> Outcome {
    let mut job = Job::open_one(&input)?;
    let given = job.running(running)?;
    let (before, mut status) = optimized(&job, true, false)?;
    let module = Job::open_one(&Input {
        file: after.clone(),
        pipeline: None,
        from: None,
        shader: None,
        dump: None,
    })?
    .module()?;
    let violations = verify(&module);
    if !violations.is_empty() {
        return report(&after, &verdict::invalid(&module, &violations));
    }
    let verdict = verdict::of_pair(&before, &module, given.as_ref(), Relation::Foreign);
    status = status.max(report(&after, &verdict)?);
    if job.state.wave {
        status = status.max(report(
            "wave machine",
            &verdict::of_pair(&module, &module, given.as_ref(), Relation::Machines),
        )?);
    }
    Ok(status)
}

fn report(name: &str, verdict: &Verdict) -> Outcome {
    print(format_args!("{name}: {verdict}\n"))?;
    Ok(match verdict.kind {
        _ if verdict.is_failure() => Status::Failed,
        VerdictKind::Inconclusive => Status::Inconclusive,
        _ => Status::Fine,
    })
}
