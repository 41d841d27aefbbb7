//! The one way in which the model changes. It knows nothing of the browser: what has to be done
//! there comes back as effects.

mod change;
mod checking;
mod comparing;
mod course;
mod editing;
mod exercises;
mod exporting;
mod host;
mod jobs;
mod lessons;
mod opening;
mod remembering;
mod replies;
mod scheduling;
mod stepping;
#[cfg(test)]
mod tests;
mod viewing;

use phiscope_protocol::{Reply, State};

use crate::action::Action;
use crate::effect::{Effect, Timer};
use crate::model::{Attempt, Checks, Dialog, ListingPurpose, Model, Pointing};
use change::change;
use opening::Arrival;

/// What a new page does before anything has happened.
pub fn start(model: &mut Model) -> Vec<Effect> {
    let mut effects = Vec::new();
    scheduling::schedule(model, &mut effects);
    effects
}

pub fn reduce(model: &mut Model, action: Action) -> Vec<Effect> {
    let mut effects = Vec::new();
    if is_stale(model, &action) {
        return effects;
    }
    if is_visible(model, &action) {
        effects.push(Effect::Render);
    }
    let before = model.state.clone();
    let lesson_before = course::reached(model);
    perform(model, action, &mut effects);
    lessons::load(model, &mut effects);
    forget_what_is_outdated(model, &before);
    course::note_progress(model, lesson_before, &mut effects);

    scheduling::schedule(model, &mut effects);
    remembering::remember(model, &mut effects);
    stepping::keep_ticking(model, &mut effects);
    effects
}

/// Whether it comes from a worker that was ended, or from a timer whose reason has passed, or
/// from a mouse that is still on the same line.
fn is_stale(model: &Model, action: &Action) -> bool {
    match *action {
        Action::Replied { worker, .. } | Action::Crashed { worker, .. } => {
            model.workers.get(worker.role).id != worker
        }
        Action::TimeUp(Timer::SlowWork { role, request }) => {
            let worker = model.workers.get(role);
            !worker.is_busy() || worker.requests != request
        }
        Action::TimeUp(Timer::PlaybackTick { number }) => model.screen.next_tick != Some(number),
        Action::Point(ref pointed) => model.screen.pointing.pointer == *pointed,
        _ => false,
    }
}

/// A worker tells of each pass that it starts, and rendering for each would slow down quick work.
fn is_visible(model: &Model, action: &Action) -> bool {
    match action {
        Action::Replied { worker, reply: Reply::Progress(_) } => {
            *worker == model.workers.drawing.id && model.workers.drawing.is_slow()
        }
        _ => true,
    }
}

fn perform(model: &mut Model, action: Action, effects: &mut Vec<Effect>) {
    match action {
        Action::Host(event) => host::receive(model, event, effects),
        Action::OpenExample(index) => opening::fetch_example(model, index, effects),
        Action::ExampleFetched { index, text } => opening::open_example(model, index, text),
        Action::OpenDraft(id) => effects.push(Effect::OpenDraft(id)),
        Action::RemoveDraft(id) => effects.push(Effect::RemoveDraft(id)),
        Action::UndeleteDraft(id) => effects.push(Effect::UndeleteDraft(id)),
        Action::UndoReplace => opening::undo_replace(model, Arrival::FromOutside),
        Action::OpenAsText => exporting::ask_for_listing(model, ListingPurpose::OpenAsText),
        Action::OpenReduced(state) => opening::open_reduced(model, *state),
        Action::SwapFiles => comparing::swap(model),

        Action::TypeSource(edit) => editing::type_source(model, edit),
        Action::SetLanguage(language) => change(model, |state| state.program.language = language),
        Action::SetShader(shader) => editing::set_shader(model, shader),
        Action::SetDump(dump) => change(model, |state| state.program.dump = dump),
        Action::TypePipeline(text) => change(model, |state| state.program.pipeline = text),
        Action::SearchPasses(query) => model.screen.dialog = Some(Dialog::Passes(query)),
        Action::AddBestPass => editing::add_best_pass(model),
        Action::AddPass(name) => editing::add_pass(model, &name),
        Action::InsertPasses { beside, passes } => editing::insert_passes(model, beside, passes),
        Action::RemovePass(at) => editing::remove_pass(model, at),
        Action::MovePass { at, direction } => editing::move_pass(model, at, direction),
        Action::SetOption { at, name, value } => editing::set_option(model, at, &name, value),

        Action::TypeInputs(text) => editing::type_inputs(model, text),
        Action::SeedInputs => editing::replace_inputs(model, String::new()),
        Action::RunInput { inputs, lane, machine } => {
            editing::run_input(model, inputs, lane, machine);
        }
        Action::RunOn(machine) => change(model, |state| state.running.run_on = Some(machine)),
        Action::SetLane(lane) => change(model, |state| state.view.lane = lane),
        Action::ToggleWaveCheck => checking::toggle_wave_check(model),

        Action::GoTo { step, event } => stepping::go_to(model, step, event),
        Action::FirstStep => stepping::go_to(model, 0, None),
        Action::LastStep => stepping::go_to(model, model.last_step(), None),
        Action::Step(direction) => stepping::step(model, direction),
        Action::StepDecision(direction) => stepping::step_decision(model, direction),
        Action::Advance(direction) => stepping::advance(model, direction),
        Action::TogglePlaying => stepping::toggle_playing(model),

        Action::Pick(pick) if model.state.view.exercise.is_some() => exercises::mark(model, pick),
        Action::Pick(pick) => viewing::pick(model, pick),
        Action::ShowInGraph { step, function, selection } => {
            viewing::show_in_graph(model, step, function, selection);
        }
        Action::Find(words) => viewing::find(model, words.trim()),
        Action::ClearSelection => viewing::clear_selection(model),
        Action::SetFunction(name) => viewing::set_function(model, name),
        Action::SetTab(tab) => change(model, |state| state.view.tab = tab),
        Action::ToggleOverlay(overlay) => viewing::toggle_overlay(model, overlay),
        Action::SetSyntax(syntax) => viewing::set_syntax(model, syntax),
        Action::Compare(step) => viewing::compare(model, step),
        Action::ToggleFold(header) => viewing::toggle_fold(model, header),
        Action::ToggleAllFolds => viewing::toggle_all_folds(model),

        Action::SetPane(pane) => model.screen.pane = pane,
        Action::ToggleSource => model.screen.hides_source = !model.screen.hides_source,
        Action::ShowInSource { line, column } => model.screen.show_in_source(line, column),
        Action::Point(pointed) => model.screen.pointing.pointer = pointed,
        Action::FollowLine(line) => viewing::follow_line(model, line),
        Action::OpenDialog(dialog) => model.screen.dialog = Some(dialog),
        Action::CloseDialog => model.screen.close_dialog(),
        Action::Notify(text) => model.screen.notify(text),
        Action::DismissNotice => model.screen.notice = None,
        Action::Fit => model.screen.fits += 1,
        Action::Present => model.screen.is_presenting = true,
        Action::StopPresenting => model.screen.is_presenting = false,
        Action::TogglePresenting => model.screen.is_presenting = !model.screen.is_presenting,
        Action::Escape => viewing::escape(model),
        Action::ToggleTheme => effects.push(Effect::ToggleTheme),

        Action::OpenLesson(name) => lessons::open(model, name, effects),
        Action::LessonFetched { name, lesson } => lessons::fetched(model, &name, lesson),
        Action::TurnToPage(index) => lessons::turn_to(model, index),
        Action::LeaveLesson => lessons::leave(model),
        Action::FinishCourse => course::finish(model),
        Action::ForgetCourse => course::forget(model, effects),
        Action::SetExercise(exercise) => exercises::set(model, exercise),
        Action::SubmitAnswer => model.attempt.is_submitted = true,
        Action::ReviseAnswer => model.attempt.is_submitted = false,
        Action::LeaveExercise => exercises::leave(model),
        Action::ResumeExercise => exercises::resume(model),

        Action::SaveLink => exporting::save_link(model, effects),
        Action::SaveSource => exporting::save_source(model, effects),
        Action::SaveStep => exporting::ask_for_step(model),
        Action::SaveGlsl => exporting::ask_for_glsl(model),
        Action::SaveSvg => exporting::save_svg(model, effects),
        Action::SavePng => exporting::save_png(model, effects),
        Action::Copy(text) => effects.push(Effect::Copy { text, confirmation: exporting::COPIED }),
        Action::CopyBugReport => exporting::copy_bug_report(model, effects),
        Action::Copied { confirmation } => exporting::confirm_copy(model, confirmation, effects),
        Action::CopyRefused(text) => model.screen.dialog = Some(Dialog::Copy(text)),

        Action::StopDrawing => replies::stop_drawing(model, effects),
        Action::DrawAgain => scheduling::draw_again(model),
        Action::StopChecking => checking::stop(model),
        Action::CheckAgain => checking::resume(model),
        Action::Reduce(target) => checking::start_reduction(model, target),
        Action::StopReducing => checking::stop_reduction(model),
        Action::Replied { worker, reply } => replies::receive(model, worker.role, reply, effects),
        Action::Crashed { worker, message } => {
            replies::crashed(model, worker.role, &message, effects);
        }
        Action::TimeUp(Timer::SlowWork { role, .. }) => replies::note_slow(model, role),
        Action::TimeUp(Timer::PlaybackTick { .. }) => stepping::tick(model),
        Action::TimeUp(Timer::Confirmation) => model.screen.withdraw(exporting::COPIED),
    }
}

/// What holds for one state only, whether an edit or another program has ended that state.
fn forget_what_is_outdated(model: &mut Model, before: &State) {
    if before.verdict_key() != model.state.verdict_key() {
        model.checks = Checks::default();
    }
    if before.program != model.state.program {
        checking::abandon_reduction(model);
    }
    if before.program.source != model.state.program.source {
        model.attempt = Attempt::default();
        model.screen.pointing = Pointing::default();
    }
    if before.view.step != model.state.view.step {
        model.screen.pointing.pointer = None;
    }
}
