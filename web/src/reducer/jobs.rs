//! The work that the model calls for, and whether an answer would still be of use.

use phiscope_protocol::{Program, Showing, State, Work};

use crate::model::{Dialog, Job, Model, PrintPurpose};

/// What the drawing worker should have answered last.
pub fn for_drawing(model: &Model) -> Option<Job> {
    let work = if model.catalogue.is_none() {
        Work::Catalogue
    } else if model.has_no_program() {
        return None;
    } else {
        Work::Show(showing(model))
    };
    Some(Job { state: model.state.clone(), work })
}

fn showing(model: &Model) -> Showing {
    Showing {
        answer: model.attempt.is_submitted.then(|| model.attempt.picked.clone()),
        sought: model.sought.clone(),
        wants_offers: model.screen.dialog == Some(Dialog::Exercise),
    }
}

pub fn for_printing(model: &Model, purpose: PrintPurpose) -> Job {
    let state = match purpose {
        PrintPurpose::SaveStep => model.state.clone(),
        // With no passes, the input is the only step, and a faulty pipeline is not in the way.
        PrintPurpose::OpenAsText | PrintPurpose::BugReport => {
            State::from(Program::new(&model.state.program.source, ""))
        }
    };
    Job { state, work: Work::Print }
}

/// The checking worker's next job.
pub fn for_checking(model: &Model) -> Option<Job> {
    if let Some(reduction) = &model.reduction {
        return Some(Job { state: reduction.from.clone(), work: Work::Reduce(reduction.target) });
    }
    let work = match &model.lesson {
        Some(lesson) if !lesson.is_checked => Work::CheckLesson(lesson.blocks.clone()),
        _ => Work::Check(*model.targets_to_check().first()?),
    };
    Some(Job { state: model.state.clone(), work })
}

/// Whether the job is about what the user is working on.
pub fn is_current(model: &Model, job: &Job) -> bool {
    match &job.work {
        Work::Catalogue => true,
        Work::Show(_) => job.state.program == model.state.program,
        Work::Print => match model.workers.asked_print {
            Some(PrintPurpose::SaveStep) => job.state.program == model.state.program,
            _ => job.state.program.source == model.state.program.source,
        },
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
