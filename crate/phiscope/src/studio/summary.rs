//! What the page says of a timeline as a whole, and of one step.

use phiscope_core::passes::Kind;

use super::messages::{Caption, Overview, StepSummary};
use crate::Error;
use crate::narrate::{Sentence, Story, counted};
use crate::steps::{Origin, Steps};

pub fn overview(steps: &Steps) -> Overview {
    let summary = |step: &crate::steps::Step| {
        let (dump, item, round) = match step.origin {
            Origin::Dump(dump) => (Some(dump), None, None),
            Origin::Pass { item, round, .. } => (None, Some(item), round),
        };
        StepSummary { title: step.title.clone(), dump, item, round, phis: step.phis }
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
    Overview {
        language: steps.source.language,
        shaders: steps.source.shader_titles(),
        steps: steps.list.iter().map(summary).collect(),
        notes: steps.notes.iter().take(200).cloned().collect(),
        errors: mesas.chain(ours).take(200).collect(),
    }
}

pub fn caption(steps: &Steps, step: usize, story: Option<&Story>, event: Option<usize>) -> Caption {
    let sentence = match story.zip(event) {
        Some((story, event)) => story.sentences[event].clone(),
        None => Sentence { text: headline(steps, step, story), ..Sentence::default() },
    };
    Caption {
        sentence,
        event,
        event_count: story.map(|story| story.sentences.len()),
        dropped: story.map_or(0, |story| story.dropped),
    }
}

/// What the step did, and if it placed phis, the reason for the first.
fn headline(steps: &Steps, step: usize, story: Option<&Story>) -> String {
    let current = &steps.list[step];
    let Some(previous) = step.checked_sub(1).map(|previous| &steps.list[previous]) else {
        return format!(
            "The input has {} and {}.",
            counted(current.blocks, "block"),
            counted(current.phis, "phi")
        );
    };
    let change = |before: usize, after: usize, noun| {
        (before != after).then(|| {
            format!(
                "{} {}",
                if after > before { "adds" } else { "removes" },
                counted(before.abs_diff(after), noun)
            )
        })
    };
    let change = change(previous.phis, current.phis, "phi")
        .or_else(|| change(previous.blocks, current.blocks, "block"));
    let did = match (&current.origin, &current.remark, change) {
        (_, Some(remark), _) => {
            return format!("`{}` did not finish its work: it {remark}.", current.title);
        }
        (_, _, Some(change)) => format!("`{}` {change}.", current.title),
        (Origin::Pass { invocation, .. }, ..)
            if current.changed || invocation.pass.kind == Kind::Analysis =>
        {
            let (first, rest) = invocation.pass.summary.split_at(1);
            format!("`{}` {}{rest}.", current.title, first.to_lowercase())
        }
        (Origin::Pass { .. }, ..) => format!("`{}` finds nothing to change.", current.title),
        (Origin::Dump(_), ..) => format!("The dump after `{}`.", current.title),
    };
    let placed = |story: &Story| {
        story.ghosts.iter().find(|ghost| ghost.block.is_some()).map(|ghost| ghost.sentence)
    };
    let story = story.filter(|_| current.phis > previous.phis);
    let reason = story.and_then(|story| Some(&story.sentences[placed(story)?].text));
    reason.map_or(did.clone(), |reason| format!("{did} {reason}"))
}
