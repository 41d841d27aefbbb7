//! What the page says of a timeline as a whole, and of one step.

use std::collections::BTreeSet;

use phiscope_core::pass::Kind;
use phiscope_protocol::wording::counted;
use phiscope_protocol::{
    Caption, EmbeddedSource, Error, Overview, Sentence, StepOrigin, StepSummary,
};

use crate::check::reproducer;
use crate::explain::{LACKS_VALUES, Story, describe_remark};
use crate::frame::{Frame, lines_by_function};
use crate::timeline::{Origin, Prerequisites, Sizes, Step, Steps, languages_of, phi_count};

/// Of notes, and of errors. Each is drawn in the editor.
const LISTED: usize = 200;

pub fn overview(steps: &Steps) -> Overview {
    let notes = &steps.reading.notes;
    let errors = errors_in_source(steps);
    Overview {
        language: steps.source.language,
        has_lanes: !steps.source.conventions.has_one_lane,
        shaders: steps.source.shader_titles(),
        shader: steps.shader,
        steps: (0..steps.list.len()).map(|step| summary(steps, step)).collect(),
        notes: notes.iter().take(LISTED).cloned().collect(),
        more_notes: notes.len().saturating_sub(LISTED),
        more_errors: errors.len().saturating_sub(LISTED),
        errors: errors.into_iter().take(LISTED).collect(),
        embedded_source: steps.source.embedded_source().map(|source| EmbeddedSource {
            file: source.file.clone(),
            text: source.text.as_bytes().into(),
            language: languages_of(source.text.as_bytes(), None).pop(),
        }),
    }
}

/// Those of any function, in rising order.
pub fn lines_with_code(steps: &Steps, step: usize) -> Vec<u32> {
    let functions = lines_by_function(&steps.module(step));
    let lines: BTreeSet<_> = functions.into_iter().flat_map(|function| function.lines).collect();
    lines.into_iter().collect()
}

fn summary(steps: &Steps, step: usize) -> StepSummary {
    let origin = match steps.list[step].origin {
        Origin::Dump(dump) => StepOrigin::Dump(dump),
        Origin::Pass { item, round, .. } => StepOrigin::Pass { item, round },
    };
    let finds_leaders = step == 0 && !steps.source.leaders().is_empty();
    StepSummary {
        title: if finds_leaders { "input: leaders".into() } else { steps.list[step].title.clone() },
        origin,
        phis: steps.counts[step].phis,
        can_reduce: reproducer::can_shrink(steps, step),
    }
}

/// Mesa's, and then ours.
fn errors_in_source(steps: &Steps) -> Vec<Error> {
    let mut errors = Vec::new();
    for error in &steps.reading.mesa_errors {
        errors.push(Error::at(error.line, error.column, format!("Mesa: {}", error.message)));
    }
    for dump in steps.list.iter().filter(|step| step.is_dump()) {
        for violation in &dump.violations {
            errors.push(Error::on_line(violation.span.line().unwrap_or(0), &violation.message));
        }
    }
    errors
}

pub fn caption(
    steps: &Steps,
    step: usize,
    frame: &Frame,
    story: Option<&Story>,
    event: Option<usize>,
) -> Caption {
    let prerequisites = Prerequisites::of(&steps.list[step], &frame.module);
    let passes = prerequisites.map(|lacking| lacking.passes).unwrap_or_default();
    let mut sentence = match story.zip(event) {
        Some((story, event)) => story.sentences[event].clone(),
        None => Sentence { text: headline(steps, step, frame, story), ..Sentence::default() },
    };
    if event.is_none() && !passes.is_empty() && steps.list[step].remark.is_none() {
        sentence.text += &format!(" It {LACKS_VALUES}.");
    }
    Caption {
        prerequisites: passes.iter().map(|pass| pass.name.into()).collect(),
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
        let blocks = counted(func.block_count(), "block");
        if story.is_some_and(|story| !story.sentences.is_empty()) {
            return format!("The leaders cut the code into {blocks}{place}.");
        }
        return format!("The input has {blocks} and {}{place}.", counted(phi_count(func), "phi"));
    }
    let Step { title, remark, origin, changed, .. } = &steps.list[step];
    if let Some(remark) = remark {
        return format!("`{title}` did not finish its work: it {}.", describe_remark(remark));
    }
    if let Origin::Dump(dump) = *origin
        && steps.source.dump_pass(steps.shader, dump).is_none()
    {
        return sizes_compared(steps, step);
    }
    let before = steps.frame(step - 1, Some(&func.name));
    if before.func().name != func.name {
        return format!("`{title}` adds the function `{}`.", func.name);
    }
    if let Some(summary) = story.and_then(|story| story.summary.as_ref()) {
        let tally = format!("`{title}` {}{place}.", summary.tally);
        // Of several lines, the panel has a row for each.
        return match &summary.lines[..] {
            [only] => format!("{tally} {only}"),
            _ => tally,
        };
    }
    if let Some(change) = count_change(phi_count(before.func()), phi_count(func), "phi") {
        let did = format!("`{title}` {change}{place}.");
        let adds_phis = phi_count(func) > phi_count(before.func());
        return match story.and_then(first_placement).filter(|_| adds_phis) {
            Some(reason) => format!("{did} {reason}"),
            None => did,
        };
    }
    if let Some(change) = count_change(before.func().block_count(), func.block_count(), "block") {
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

/// For a step that no pass is known to have made.
fn sizes_compared(steps: &Steps, step: usize) -> String {
    let old = Sizes::of(&steps.module(step - 1));
    let new = Sizes::of(&steps.module(step));
    let count = |before: usize, after: usize, noun| {
        if before == after {
            counted(after, noun)
        } else {
            format!("{before} → {}", counted(after, noun))
        }
    };
    format!(
        "From `{}` to `{}`: {}, {}, {}.",
        steps.list[step - 1].title,
        steps.list[step].title,
        count(old.instructions, new.instructions, new.noun),
        count(old.blocks, new.blocks, "block"),
        count(old.phis, new.phis, "phi"),
    )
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
    before.func().instruction_count() == after.func().instruction_count()
        && short_lines(before) == short_lines(after)
}

fn short_lines(frame: &Frame) -> Vec<String> {
    frame.short_form().lines(true).into_iter().map(|line| line.text.string).collect()
}
