//! `explain`, `facts`, `graph`, `link` and `passes`.

use phiscope::engine::catalogue;
use phiscope::explain::describe_remark;
use phiscope::scene;
use phiscope::timeline::{self, Steps};
use phiscope_protocol::wording::counted;
use phiscope_protocol::{OptionInfo, link};

use crate::arguments::{Position, Running};
use crate::console::{Failure, Outcome, Status, print, say};
use crate::job::Job;

pub fn explain(mut job: Job, position: &Position, all: bool) -> Outcome {
    let steps = job.steps()?;
    // A function is explained as far as it lasts.
    let input = steps.module(steps.last_dump(steps.last()));
    let is_in_input = position.function.as_ref().and_then(|name| input.function_named(name));
    if is_in_input.is_none() || position.step.is_some() {
        job.set_position(position, &steps)?;
    }
    let has_leaders = !steps.source.leaders().is_empty();
    if steps.list[steps.last()].is_dump() && !has_leaders {
        say("note: there is no pass to explain; name some with -p, as in `-p vars_to_ssa`");
    }
    for step in 0..steps.list.len() {
        let is_wanted = position.step.is_none_or(|wanted| wanted == step);
        if is_wanted && (has_leaders || !steps.list[step].is_dump()) {
            explain_step(&steps, step, position.function.as_deref(), all)?;
        }
    }
    Ok(Status::Fine)
}

/// In every function, unless one is wanted.
fn explain_step(
    steps: &Steps,
    step: usize,
    wanted: Option<&str>,
    all: bool,
) -> Result<(), Failure> {
    let module = steps.module(step);
    for func in &module.functions {
        if wanted.is_some_and(|name| name != func.name) {
            continue;
        }
        let mut heading = steps.list[step].title.clone();
        if module.functions.len() > 1 {
            heading += &format!(" in {}", func.name);
        }
        let lines = decisions(steps, step, &func.name, all);
        print(format_args!("{heading}:\n  {}\n", lines.join("\n  ")))?;
    }
    Ok(())
}

fn decisions(steps: &Steps, step: usize, function: &str, all: bool) -> Vec<String> {
    let story = steps.story(step, Some(function), None);
    let mut lines = match story.summary {
        Some(summary) if !all => summary.lines,
        _ => story.sentences.iter().map(|sentence| sentence.text_and_place()).collect(),
    };
    if story.dropped > 0 {
        let dropped = story.dropped;
        lines.push(format!("{dropped} more decisions are past the limit of what is recorded."));
    }
    if let Some(remark) = &steps.list[step].remark {
        lines.push(format!("It {}.", describe_remark(remark)));
    }
    if lines.is_empty() {
        lines.push("It has no decision to report.".into());
    }
    lines
}

pub fn facts(job: &Job) -> Outcome {
    print(timeline::facts(&job.steps()?)? + "\n")?;
    Ok(Status::Fine)
}

pub fn graph(
    mut job: Job,
    position: &Position,
    decision: Option<u32>,
    overlays: &[String],
) -> Outcome {
    let steps = job.steps()?;
    job.set_position(position, &steps)?;
    let view = &mut job.state.view;
    for info in catalogue().overlays {
        if overlays.iter().any(|name| name == info.overlay.name()) {
            view.overlays.push(info.overlay);
        }
    }
    let step = steps.nearest(view.step);
    let story = steps.story(step, view.function.as_deref(), None);
    view.event = decision.map(|number| number as usize - 1).or(view.event);
    if let Some(event) = view.event.filter(|&event| event >= story.sentences.len()) {
        let count = counted(story.sentences.len(), "decision");
        return Err(Failure::new(format!(
            "there is no decision {}; step {step} has {count}",
            event + 1
        )));
    }
    let scene = scene::build_told(&steps, step, view, &story);
    for remark in &scene.remarks {
        say(format_args!("note: {remark}"));
    }
    print(scene::told_svg(&scene, &story, view.event))?;
    Ok(Status::Fine)
}

pub fn link(mut job: Job, running: &Running, position: &Position, base: &str) -> Outcome {
    job.set_running(running)?;
    let steps = job.steps()?;
    job.set_position(position, &steps)?;
    let site = base.split('#').next().unwrap_or_default();
    let fragment = link::encode(&job.state, &catalogue())?;
    print(format_args!("{site}{fragment}\n"))?;
    Ok(Status::Fine)
}

pub fn passes() -> Outcome {
    let catalogue = catalogue();
    let mut group = None;
    for pass in &catalogue.passes {
        if group != Some(&pass.group) {
            let gap = if group.is_some() { "\n" } else { "" };
            print(format_args!("{gap}{}:\n", pass.group))?;
            group = Some(&pass.group);
        }
        print(format_args!("{:28}{}\n", pass.name, pass.summary))?;
        for option in &pass.options {
            print(option_line(option))?;
        }
        if !pass.needs.is_empty() {
            print(format_args!("{:28}needs {}\n", "", pass.needs.join(", ")))?;
        }
    }
    print("\nPresets:\n")?;
    for preset in &catalogue.presets {
        print(format_args!("{:10}{}\n", preset.name, preset.pipeline))?;
    }
    Ok(Status::Fine)
}

fn option_line(option: &OptionInfo) -> String {
    let name = match option.default {
        Some(default) => format!("{}={default}", option.name),
        None => option.name.clone(),
    };
    let warning = if option.is_fault { "fault: " } else { "" };
    format!("  {name:26}{warning}{}\n", option.summary)
}
