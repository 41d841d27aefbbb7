//! Which worker is asked what, and when.
//!
//! A worker has one request in flight, and then gets the latest job: those in between are never
//! sent. The picture goes before verdicts. A worker cannot be interrupted, so one that is slow
//! at work that nobody wants is ended, and the next request starts another.

use phiscope_protocol::{Request, Work};

use super::jobs;
use crate::effect::{Effect, Timer};
use crate::model::{InFlight, Job, Model, Worker};

pub fn schedule(model: &mut Model, effects: &mut Vec<Effect>) {
    if should_end_drawing(model) {
        end(&mut model.workers.drawing, effects);
    }
    if !model.workers.drawing.is_busy() {
        ask_drawing(model, effects);
    }
    if should_end_checking(model) {
        end(&mut model.workers.checking, effects);
    }
    if !model.workers.drawing.is_busy()
        && !model.workers.checking.is_busy()
        && let Some(job) = jobs::for_checking(model)
    {
        ask(&mut model.workers.checking, job, effects);
    }
}

/// Starting a worker anew costs more than waiting for a quick answer.
fn should_end_drawing(model: &Model) -> bool {
    let drawing = &model.workers.drawing;
    let Some(job) = drawing.job_in_flight() else { return false };
    drawing.is_slow() && !jobs::is_current(model, job)
}

fn should_end_checking(model: &Model) -> bool {
    let checking = &model.workers.checking;
    let Some(job) = checking.job_in_flight() else { return false };
    let is_current = jobs::is_current(model, job);
    if matches!(job.work, Work::Reduce(_)) {
        return !is_current;
    }
    let delays_reducing = model.reduction.is_some();
    checking.is_slow() && (!is_current || delays_reducing)
}

/// A job that has failed is not asked again until something changes.
fn ask_drawing(model: &mut Model, effects: &mut Vec<Effect>) {
    if let Some(job) = jobs::for_drawing(model)
        && model.workers.drawing.job.as_ref() != Some(&job)
    {
        ask(&mut model.workers.drawing, job, effects);
        return;
    }
    let Some(job) = model.workers.wanted_print.take() else { return };
    if jobs::is_current(model, &job) {
        ask(&mut model.workers.drawing, job, effects);
    }
}

/// Forgets the job that was stopped, so that it is asked again.
pub fn draw_again(model: &mut Model) {
    if !model.workers.drawing.is_busy() {
        model.workers.drawing.job = None;
    }
}

fn ask(worker: &mut Worker, job: Job, effects: &mut Vec<Effect>) {
    let request = Request::new(&job.state, job.work.clone(), worker.source.as_ref());
    worker.requests += 1;
    worker.source = Some(job.state.program.source.clone());
    worker.job = Some(job);
    worker.in_flight = Some(InFlight::default());
    effects.push(Effect::Ask { worker: worker.id, request: Box::new(request) });
    let slow_work = Timer::SlowWork { role: worker.id.role, request: worker.requests };
    effects.push(Effect::StartTimer(slow_work));
}

/// Ends the worker, and with it the request in flight.
pub fn end(worker: &mut Worker, effects: &mut Vec<Effect>) {
    effects.push(Effect::EndWorker(worker.id));
    worker.id.generation += 1;
    worker.source = None;
    worker.in_flight = None;
}
