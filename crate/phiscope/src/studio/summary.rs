//! What the page says of a timeline as a whole, and of one step.

use phiscope_core::passes::Kind;

use super::messages::{Caption, Overview, StepSummary};
use crate::frame::Frame;
use crate::narrate::{Sentence, Story, counted};
use crate::stats::phi_count;
use crate::steps::{Origin, Step, Steps};
use crate::{Error, reproducer};

/// Of notes, and of errors. Each is drawn in the editor.
const LISTED: usize = 200;

pub fn overview(steps: &Steps) -> Overview {
    let summary = |(index, step): (usize, &Step)| {
        let (dump, item, round) = match step.origin {
            Origin::Dump(dump) => (Some(dump), None, None),
            Origin::Pass { item, round, .. } => (None, Some(item), round),
        };
        let can_reduce = reproducer::can_shrink(steps, index);
        StepSummary { title: step.title.clone(), dump, item, round, phis: step.phis, can_reduce }
    };
    let dumps = steps.list.iter().filter(|step| matches!(step.origin, Origin::Dump(_)));
    let ours = dumps.flat_map(|step| &step.violations).map(|violation| Error {
        line: violation.line,
        column: 1,
        message: violation.message.clone(),
    });
    let mesas = steps
        .mesa_errors
        .iter()
        .map(|error| Error { message: format!("Mesa: {}", error.message), ..error.clone() });
    let errors = mesas.chain(ours);
    Overview {
        language: steps.source.language,
        shaders: steps.source.shader_titles(),
        steps: steps.list.iter().enumerate().map(summary).collect(),
        notes: steps.notes.iter().take(LISTED).cloned().collect(),
        more_notes: steps.notes.len().saturating_sub(LISTED),
        more_errors: errors.clone().count().saturating_sub(LISTED),
        errors: errors.take(LISTED).collect(),
    }
}

pub fn caption(
    steps: &Steps,
    step: usize,
    frame: &Frame,
    story: Option<&Story>,
    event: Option<usize>,
) -> Caption {
    let sentence = match story.zip(event) {
        Some((story, event)) => story.sentences[event].clone(),
        None => Sentence { text: headline(steps, step, frame, story), ..Sentence::default() },
    };
    Caption {
        sentence,
        event,
        event_count: story.map(|story| story.sentences.len()),
        dropped: story.map_or(0, |story| story.dropped),
    }
}

/// What the step did to the function on the screen, and if it placed phis, the reason for the first.
fn headline(steps: &Steps, step: usize, frame: &Frame, story: Option<&Story>) -> String {
    let func = frame.func();
    let place = match frame.module.functions.len() {
        1 => String::new(),
        _ => format!(" in `{}`", func.name),
    };
    if step == 0 {
        let blocks = counted(func.layout.len(), "block");
        return format!("The input has {blocks} and {}{place}.", counted(phi_count(func), "phi"));
    }
    let Step { title, remark, origin, changed, .. } = &steps.list[step];
    if let Some(remark) = remark {
        return format!("`{title}` did not finish its work: it {remark}.");
    }
    let before = Frame::new(steps, step - 1, Some(&func.name));
    if before.func().name != func.name {
        return format!("`{title}` adds the function `{}`.", func.name);
    }
    if let Some(change) = count_change(phi_count(before.func()), phi_count(func), "phi") {
        let did = format!("`{title}` {change}{place}.");
        let adds_phis = phi_count(func) > phi_count(before.func());
        return match story.and_then(first_placement).filter(|_| adds_phis) {
            Some(reason) => format!("{did} {reason}"),
            None => did,
        };
    }
    if let Some(change) = count_change(before.func().layout.len(), func.layout.len(), "block") {
        return format!("`{title}` {change}{place}.");
    }
    let Origin::Pass { invocation, .. } = origin else {
        return format!("The dump after `{title}`.");
    };
    let has_changed = *changed && (place.is_empty() || !reads_the_same(&before, frame));
    if !has_changed && invocation.pass.kind != Kind::Analysis {
        return format!("`{title}` finds nothing to change{place}.");
    }
    let (first, rest) = invocation.pass.summary.split_at(1);
    format!("`{title}` {}{rest}.", first.to_lowercase())
}

fn count_change(before: usize, after: usize, noun: &str) -> Option<String> {
    let verb = if after > before { "adds" } else { "removes" };
    (before != after).then(|| format!("{verb} {}", counted(before.abs_diff(after), noun)))
}

fn first_placement(story: &Story) -> Option<&str> {
    let ghost = story.ghosts.iter().find(|ghost| ghost.block.is_some())?;
    Some(&story.sentences[ghost.sentence].text)
}

fn reads_the_same(before: &Frame, after: &Frame) -> bool {
    let text = |frame: &Frame| -> Vec<String> {
        frame.short_form().lines(true).into_iter().map(|line| line.text.string).collect()
    };
    before.func().instruction_count() == after.func().instruction_count()
        && text(before) == text(after)
}
