//! What a worker's answer, or its failure to give one, does to the model.

use std::rc::Rc;

use phiscope_protocol::{Catalogue, Error, Fault, Inspection, Reply, Update, Verdict, Work};

use super::{checking, exporting, jobs, opening, scheduling};
use crate::effect::Effect;
use crate::model::{Cause, Failure, Job, ListingPurpose, Model, Role};

pub fn receive(model: &mut Model, role: Role, reply: Reply, effects: &mut Vec<Effect>) {
    let worker = model.workers.get_mut(role);
    let Some(job) = worker.job_in_flight().cloned() else { return };
    if reply.is_last() {
        worker.in_flight = None;
    }
    if !is_of_use(model, &job, &reply) {
        return;
    }
    match reply {
        Reply::Progress(text) => note_progress(model, role, text),
        Reply::Catalogue(catalogue) => take_catalogue(model, catalogue, effects),
        Reply::Shown(update) => show(model, job, *update),
        Reply::Printed(step) => exporting::save_step(&step, effects),
        Reply::PrintedInput(listing) => use_listing(model, &job, &listing, effects),
        Reply::Checked(target, verdict) => {
            model.checks.verdicts.insert(target, verdict);
        }
        Reply::Smaller(state) => {
            if let Some(reduction) = &mut model.reduction {
                reduction.smallest = Some(*state);
            }
        }
        Reply::Reduced(state) => {
            model.reduction = None;
            opening::open_reduced(model, *state);
        }
        Reply::LessonChecked(mistakes) => finish_lesson_check(model, mistakes),
        Reply::Failed(Fault::Source(_), error) if opening::is_binary_unread(model) => {
            model.progress = None;
            opening::refuse_binary(model, &error);
        }
        Reply::Failed(fault, error) => {
            fail(model, &job.work, Failure { cause: Cause::Input(fault), error })
        }
    }
}

pub fn crashed(model: &mut Model, role: Role, message: &str, effects: &mut Vec<Effect>) {
    let error = Error::whole(format!("phiscope failed, and your text is safe: {message}"));
    lose(model, role, Failure { cause: Cause::Crash, error }, effects);
}

pub fn stop_drawing(model: &mut Model, effects: &mut Vec<Effect>) {
    if model.workers.drawing.is_busy() {
        let failure = Failure { cause: Cause::Stop, error: Error::whole("stopped") };
        lose(model, Role::Drawing, failure, effects);
    }
}

pub fn note_slow(model: &mut Model, role: Role) {
    if let Some(in_flight) = &mut model.workers.get_mut(role).in_flight {
        in_flight.is_slow = true;
    }
    show_progress(model);
}

fn is_of_use(model: &Model, job: &Job, reply: &Reply) -> bool {
    match reply {
        // An update holds only what has changed since the one before, so an outdated one counts.
        Reply::Shown(_) => true,
        // A step that was printed is saved, whatever the user has turned to.
        Reply::Printed(_) => true,
        _ => is_about_this_program(model, job),
    }
}

/// The picture and the errors follow typing, and may be of a text from a few keys ago.
fn is_about_this_program(model: &Model, job: &Job) -> bool {
    match job.work {
        Work::Show(_) => job.opened == model.document.opened,
        _ => jobs::is_current(model, job),
    }
}

fn lose(model: &mut Model, role: Role, failure: Failure, effects: &mut Vec<Effect>) {
    let worker = model.workers.get_mut(role);
    let job = worker.job_in_flight().cloned();
    scheduling::end(worker, effects);
    if let Some(job) = job
        && is_about_this_program(model, &job)
    {
        fail(model, &job.work, failure);
    }
}

fn fail(model: &mut Model, work: &Work, failure: Failure) {
    match work {
        Work::Catalogue | Work::Show(_) => {
            model.failure = Some(failure);
            model.progress = None;
        }
        Work::Check(target) => {
            model.checks.verdicts.insert(*target, Verdict::inconclusive(&failure.error.message));
        }
        Work::Reduce(_) => {
            checking::stop_reduction(model);
            model.screen.notify(failure.error.message);
        }
        Work::Print | Work::PrintGlsl | Work::PrintInput => {
            model.screen.notify(failure.error.message)
        }
        Work::CheckLesson(_) => finish_lesson_check(model, vec![failure.error]),
    }
}

fn note_progress(model: &mut Model, role: Role, text: String) {
    if let Some(in_flight) = &mut model.workers.get_mut(role).in_flight {
        in_flight.progress = Some(text);
    }
    show_progress(model);
}

/// Only when the picture is slow to come.
fn show_progress(model: &mut Model) {
    let drawing = &model.workers.drawing;
    let Some(job) = &drawing.job else { return };
    let Some(in_flight) = &drawing.in_flight else { return };
    if !in_flight.is_slow || model.has_no_program() {
        return;
    }
    let text = match job.work {
        Work::Catalogue => "Loading",
        Work::Show(_) => in_flight.progress.as_deref().unwrap_or("Working"),
        _ => return,
    };
    model.progress = Some(text.into());
}

fn take_catalogue(model: &mut Model, catalogue: Rc<Catalogue>, effects: &mut Vec<Effect>) {
    model.library.check_examples(Some(&catalogue));
    model.catalogue = Some(catalogue.clone());
    model.failure = None;
    model.progress = None;
    opening::drop_unknown_settings(model);
    // The address is written again, with its presets spelled out.
    effects.push(Effect::UseCatalogue(catalogue));
    model.remembered.snapshot = None;
}

fn show(model: &mut Model, job: Job, update: Update) {
    if jobs::for_drawing(model).as_ref() == Some(&job) {
        model.state.view.event = update.caption.event;
        model.sought = None;
    }
    let view = &model.state.view;
    let is_same_selection = job.state.view.selection == view.selection
        && job.state.view.selection_step == view.selection_step;
    if is_same_selection && let Some(inspection) = &update.inspection {
        follow_selection(model, inspection);
    }
    model.shown.opened = job.opened;
    model.shown.take_in(job.state, update);
    model.failure = None;
    model.progress = None;
}

/// A value's name can change from step to step, and the selection follows it.
fn follow_selection(model: &mut Model, inspection: &Inspection) {
    let view = &mut model.state.view;
    view.selection = Some(inspection.name.clone());
    view.selection_step = inspection.other_step;
    if model.is_finding {
        model.is_finding = false;
        view.folded.retain(|header| !inspection.hidden_by.contains(header));
    }
}

fn use_listing(model: &mut Model, job: &Job, listing: &str, effects: &mut Vec<Effect>) {
    match job.purpose.expect("a listing is asked for with a purpose") {
        ListingPurpose::OpenAsText => opening::open_as_text(model, listing),
        ListingPurpose::BugReport => exporting::copy_report_of_binary(model, listing, effects),
    }
}

fn finish_lesson_check(model: &mut Model, mistakes: Vec<Error>) {
    if let Some(lesson) = &mut model.lesson {
        lesson.finish_check(mistakes);
    }
}
