//! `check`: of each step, or of two files.

use phiscope::studio::core::check::Relation;
use phiscope::studio::core::verify::verify;
use phiscope::studio::verdict;
use phiscope::{Verdict, VerdictKind};

use crate::arguments::{Input, Running};
use crate::job::{Comments, Job};
use crate::optimize::optimized;
use crate::{Outcome, Status, print, say};

/// Unless one was chosen, every shader of the file is checked.
pub fn steps(mut job: Job, is_chosen: bool, running: &Running) -> Outcome {
    let asked = job.running(running)?;
    let titles = job.source.shader_titles();
    let mut status = Status::Fine;
    for shader in if is_chosen { job.state.shader..job.state.shader + 1 } else { 0..titles.len() } {
        if titles.len() > 1 {
            print(format_args!("shader {}: {}\n", shader + 1, titles[shader]))?;
        }
        job.state.shader = shader;
        if shader > 0 && !is_chosen && job.is_only_a_stump() {
            say("note: the log ends before this shader has a whole dump");
            continue;
        }
        let steps = job.steps()?;
        for (index, step) in steps.list.iter().enumerate() {
            let outcome = report(&step.title, &verdict::of_step(&steps, index, &asked))?;
            if step.violations.is_empty() || !verdict::is_excused(&steps, index) {
                status = status.max(outcome);
            }
        }
        if let Some(error) = &steps.unread_end {
            let unread = verdict::inconclusive(&format!("it cannot be read: {error}"));
            status = status.max(report("the last dump", &unread)?);
        }
        if job.state.wave {
            status = status.max(report("wave machine", &verdict::of_machines(&steps, &asked))?);
        }
    }
    Ok(status)
}

pub fn pair(input: Input, after: String, running: &Running) -> Outcome {
    let mut job = Job::open_one(&input, Comments::Ignore)?;
    let asked = job.running(running)?;
    let (before, mut status) = optimized(&job, true, false)?;
    let second =
        Input { file: after.clone(), pipeline: None, from: None, shader: None, dump: None };
    let module = Job::open_one(&second, Comments::Ignore)?.module()?;
    let trials = asked.trials(&job.source, &before);
    let violations = verify(&module);
    if !violations.is_empty() {
        return report(&after, &verdict::invalid(&module, &violations));
    }
    let verdict = verdict::of_pair(&before, &module, &trials, Relation::Foreign);
    status = status.max(report(&after, &verdict)?);
    if job.state.wave {
        status = status.max(report(
            "wave machine",
            &verdict::of_pair(&module, &module, &trials, Relation::Machines),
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
