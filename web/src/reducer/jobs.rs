//! The work that the model calls for, and whether an answer would still be of use.

use phiscope_protocol::{Program, Showing, State, Work};

use crate::model::{Dialog, Job, ListingPurpose, Model};

/// What the drawing worker should have answered last.
pub fn for_drawing(model: &Model) -> Option<Job> {
    let work = if model.catalogue.is_none() {
        Work::Catalogue
    } else if model.has_no_program() {
        return None;
    } else {
        Work::Show(showing(model))
    };
    Some(in_present_state(model, work))
}

fn showing(model: &Model) -> Showing {
    Showing {
        answer: model.attempt.is_submitted.then(|| model.attempt.picked.clone()),
        sought: model.sought.clone(),
        wants_offers: model.screen.dialog == Some(Dialog::Exercise),
    }
}

pub fn for_step_as_text(model: &Model) -> Job {
    in_present_state(model, Work::Print)
}

pub fn for_step_as_glsl(model: &Model) -> Job {
    in_present_state(model, Work::PrintGlsl)
}

pub fn for_listing(model: &Model, purpose: ListingPurpose) -> Job {
    // The bytes are read as a binary, whatever language is chosen for them.
    let Program { source, shader, .. } = model.state.program.clone();
    Job {
        state: State::from(Program { source, shader, ..Program::default() }),
        opened: model.document.opened,
        work: Work::PrintInput,
        purpose: Some(purpose),
    }
}

/// The checking worker's next job.
pub fn for_checking(model: &Model) -> Option<Job> {
    if let Some(reduction) = &model.reduction {
        let job = in_present_state(model, Work::Reduce(reduction.target));
        return Some(Job { state: reduction.from.clone(), ..job });
    }
    let work = match &model.lesson {
        Some(lesson) if !lesson.is_checked => Work::CheckLesson(lesson.blocks.clone()),
        _ => Work::Check(*model.targets_to_check().first()?),
    };
    Some(in_present_state(model, work))
}

fn in_present_state(model: &Model, work: Work) -> Job {
    Job { state: model.state.clone(), opened: model.document.opened, work, purpose: None }
}

/// Whether the job is about what the user is working on.
pub fn is_current(model: &Model, job: &Job) -> bool {
    match &job.work {
        Work::Catalogue => true,
        Work::Show(_) | Work::Print | Work::PrintGlsl => job.state.program == model.state.program,
        Work::PrintInput => job.state.program.source == model.state.program.source,
        Work::Check(target) => {
            job.state.verdict_key() == model.state.verdict_key() && model.verdict(*target).is_none()
        }
        Work::Reduce(target) => {
            let reduction = model.reduction.as_ref();
            reduction.is_some_and(|now| now.from == job.state && now.target == *target)
        }
        Work::CheckLesson(blocks) => {
            model.lesson.as_ref().is_some_and(|lesson| lesson.blocks == *blocks)
        }
    }
}
