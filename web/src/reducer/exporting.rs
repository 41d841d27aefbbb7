//! The files that the page saves, and the texts that it copies.

use phiscope_protocol::report::{self, Findings, NoLink};
use phiscope_protocol::{PrintedStep, State, Target, files, scene};

use super::jobs;
use crate::effect::{Effect, Timer};
use crate::model::{ListingPurpose, Model};

pub const COPIED: &str = "Copied.";
const TOO_LONG: &str = "Copied, but most trackers will find it too long. Reduce the failure first.";
const WITHOUT_LINK: &str =
    "Copied, without the link, which is too long. The report itself opens here.";
const WITHOUT_LINK_YET: &str =
    "Copied, without a link, as the worker has not loaded. The report itself opens here.";
const NO_GRAPH: &str = "There is no graph to export yet.";

/// In characters: what a bug tracker's comment has room for.
const REPORTED_LINK: usize = 8_000;
const POSTABLE_REPORT: usize = 65_000;

pub fn save_link(model: &mut Model, effects: &mut Vec<Effect>) {
    match model.link_fragment() {
        Ok(fragment) => {
            let link = format!("{}{fragment}", model.site);
            effects.push(download("link.phiscope".into(), &link));
        }
        Err(error) => model.screen.notify(error.message),
    }
}

/// Two files stay together if they are text, which opens again as it is.
pub fn save_source(model: &Model, effects: &mut Vec<Effect>) {
    if model.has_binary_source()
        && let Some(pair) = files::split(&model.state.program.source)
    {
        for file in pair {
            effects.push(Effect::Download { name: file.name.into(), content: file.bytes.into() });
        }
        return;
    }
    let name = if model.has_binary_source() { "source.spv" } else { "source.txt" };
    let content = model.state.program.source.clone();
    effects.push(Effect::Download { name: name.into(), content });
}

pub fn ask_for_step(model: &mut Model) {
    model.workers.wanted_print = Some(jobs::for_step_as_text(model));
}

pub fn ask_for_glsl(model: &mut Model) {
    model.workers.wanted_print = Some(jobs::for_step_as_glsl(model));
}

pub fn ask_for_listing(model: &mut Model, purpose: ListingPurpose) {
    model.workers.wanted_print = Some(jobs::for_listing(model, purpose));
}

pub fn save_step(printed: &PrintedStep, effects: &mut Vec<Effect>) {
    let name = step_name(&printed.function, printed.step, &printed.title);
    effects.push(download(format!("{name}.{}", printed.extension), &printed.text));
}

pub fn save_svg(model: &mut Model, effects: &mut Vec<Effect>) {
    let Some(svg) = picture(model) else {
        model.screen.notify(NO_GRAPH);
        return;
    };
    effects.push(download(format!("{}.svg", picture_name(model)), &svg));
}

pub fn save_png(model: &mut Model, effects: &mut Vec<Effect>) {
    let Some(svg) = picture(model) else {
        model.screen.notify(NO_GRAPH);
        return;
    };
    effects.push(Effect::DownloadPng { name: format!("{}.png", picture_name(model)), svg });
}

/// Markdown cannot hold a binary, so the report of one waits for the worker's listing.
pub fn copy_bug_report(model: &mut Model, effects: &mut Vec<Effect>) {
    if model.has_binary_source() {
        ask_for_listing(model, ListingPurpose::BugReport);
    } else {
        effects.push(copy_report(model, &model.state));
    }
}

pub fn copy_report_of_binary(model: &Model, listing: &str, effects: &mut Vec<Effect>) {
    let mut reported = model.state.clone();
    reported.program.source = listing.as_bytes().into();
    reported.program.language = None;
    effects.push(copy_report(model, &reported));
}

pub fn confirm_copy(model: &mut Model, confirmation: &str, effects: &mut Vec<Effect>) {
    model.screen.notify(confirmation);
    effects.push(Effect::StartTimer(Timer::Confirmation));
}

fn download(name: String, text: &str) -> Effect {
    Effect::Download { name, content: text.as_bytes().into() }
}

fn copy_report(model: &Model, reported: &State) -> Effect {
    let link = reported_link(model);
    let link = link.as_deref().map_err(|&no_link| no_link);
    let report = report::write(reported, shader_titles(model), &findings(model), link);
    let confirmation = match link {
        _ if report.len() > POSTABLE_REPORT => TOO_LONG,
        Ok(_) => COPIED,
        Err(NoLink::TooLong) => WITHOUT_LINK,
        Err(NoLink::NoCatalogue) => WITHOUT_LINK_YET,
    };
    Effect::Copy { text: report.into(), confirmation }
}

fn reported_link(model: &Model) -> Result<String, NoLink> {
    if model.link_needs_catalogue() {
        return Err(NoLink::NoCatalogue);
    }
    match model.link_fragment() {
        Ok(fragment) if fragment.len() <= REPORTED_LINK => Ok(format!("{}{fragment}", model.site)),
        _ => Err(NoLink::TooLong),
    }
}

fn shader_titles(model: &Model) -> &[String] {
    let is_of_this_source = model.shown.state.program.source == model.state.program.source;
    match &model.shown.overview {
        Some(overview) if is_of_this_source => &overview.shaders,
        _ => &[],
    }
}

fn findings(model: &Model) -> Findings<'_> {
    if let Some(failure) = &model.failure {
        return Findings::Unread(&failure.error);
    }
    if model.steps().is_empty() {
        return Findings::Pending;
    }
    let mut checks = Vec::new();
    for (index, step) in model.steps().iter().enumerate() {
        checks.push((step.title.as_str(), model.verdict(Target::Step(index))));
    }
    if model.state.running.compares_machines() {
        checks.push(("wave machine", model.verdict(Target::Machines)));
    }
    Findings::Steps(checks)
}

/// The graphs on the screen, as SVG.
fn picture(model: &Model) -> Option<String> {
    if !model.has_picture() {
        return None;
    }
    let scenes = model.shown.scenes.as_ref()?;
    let mut side_by_side = Vec::new();
    side_by_side.extend(scenes.compared.as_deref());
    side_by_side.push(&scenes.main);
    Some(scene::to_svg(&scene::Export {
        scenes: side_by_side,
        lights: model.lights(),
        sentence: model.shown.update.caption.event,
        panel: model.shown.update.panel.as_deref(),
    }))
}

fn picture_name(model: &Model) -> String {
    let update = &model.shown.update;
    let title = model.shown_steps().get(update.step).map_or("input", |step| &step.title);
    let mut name = step_name(&update.function, update.step, title);
    if let Some(event) = update.caption.event {
        name += &format!("-decision-{}", event + 1);
    }
    if let Some(scenes) = &model.shown.scenes
        && let Some(compared) = &scenes.compared
    {
        name += &format!("-beside-{}", compared.step);
    }
    name
}

fn step_name(function: &str, step: usize, title: &str) -> String {
    let name = format!("{function} {step} {title}");
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
