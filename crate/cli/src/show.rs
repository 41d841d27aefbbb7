//! `explain`, `graph`, `link` and `passes`.

use phiscope::studio::core::passes::{PASSES, PRESETS};
use phiscope::studio::{Overlay, link, scene, story};

use crate::arguments::{Position, Running};
use crate::job::Job;
use crate::{Outcome, Status, print, say};

pub fn explain(mut job: Job, position: &Position) -> Outcome {
    let steps = job.steps()?;
    job.position(position, &steps)?;
    let passes = (0..steps.list.len()).filter(|&step| steps.pass_name(step).is_some());
    if passes.clone().next().is_none() {
        say("note: there is no pass to explain; name some with -p, as in `-p vars_to_ssa`");
    }
    for step in passes.filter(|&step| position.step.is_none_or(|wanted| wanted == step)) {
        let (module, current) = (steps.module(step), &steps.list[step]);
        for func in module
            .functions
            .iter()
            .filter(|func| position.function.as_ref().is_none_or(|wanted| *wanted == func.name))
        {
            let story = story(&steps, step, Some(&func.name), None);
            let place = if module.functions.len() > 1 {
                format!(" in {}", func.name)
            } else {
                String::new()
            };
            let mut lines: Vec<_> =
                story.sentences.into_iter().map(|sentence| sentence.text).collect();
            lines.extend((story.dropped > 0).then(|| {
                format!("{} more decisions are past the limit of what is recorded.", story.dropped)
            }));
            lines.extend(current.remark.iter().map(|remark| format!("It {remark}.")));
            lines.extend(lines.is_empty().then(|| "It has no decision to report.".into()));
            print(format_args!("{}{place}:\n  {}\n", current.title, lines.join("\n  ")))?;
        }
    }
    Ok(Status::Fine)
}

pub fn graph(mut job: Job, position: &Position, overlays: &[String]) -> Outcome {
    let steps = job.steps()?;
    job.position(position, &steps)?;
    job.state.overlays.extend(
        Overlay::ALL
            .iter()
            .filter(|row| overlays.iter().any(|name| name == row.1))
            .map(|row| row.0),
    );
    let step = steps.nearest(job.state.step);
    let scene = scene::build(&steps, step, &job.state, &scene::Extras::default());
    for remark in &scene.remarks {
        say(format_args!("note: {remark}"));
    }
    print(scene::to_svg(&scene))?;
    Ok(Status::Fine)
}

pub fn link(mut job: Job, running: &Running, position: &Position, base: &str) -> Outcome {
    job.running(running)?;
    let steps = job.steps()?;
    job.position(position, &steps)?;
    print(format_args!(
        "{}{}\n",
        base.split('#').next().unwrap_or_default(),
        link::encode(&job.state)?
    ))?;
    Ok(Status::Fine)
}

pub fn passes() -> Outcome {
    for pass in PASSES {
        print(format_args!("{:28}{}\n", pass.name, pass.summary))?;
        for option in pass.options {
            let name = option
                .default
                .map_or(option.name.into(), |default| format!("{}={default}", option.name));
            print(format_args!(
                "  {name:26}{}{}\n",
                if option.is_fault { "fault: " } else { "" },
                option.summary
            ))?;
        }
        if !pass.needs.is_empty() {
            let needs: Vec<_> = pass.needs.iter().map(|need| need.description()).collect();
            print(format_args!("{:28}needs {}\n", "", needs.join(", ")))?;
        }
    }
    print("\nPresets:\n")?;
    PRESETS.iter().try_for_each(|(name, pipeline)| print(format_args!("{name:10}{pipeline}\n")))?;
    Ok(Status::Fine)
}
