use phiscope_protocol::{Error, Fault, Program, Reply, State, Target, Verdict, VerdictKind, Work};

use super::page::{Page, SOURCE, UNCHANGED};
use crate::action::Action;
use crate::effect::Effect;
use crate::model::Cause;
use crate::model::Role::{Checking, Drawing};

fn pipeline_being_drawn(page: &Page) -> &str {
    &page.asked(Drawing).unwrap().state.program.pipeline
}

fn error(page: &Page) -> Option<&str> {
    page.model.failure.as_ref().map(|failure| failure.error.message.as_str())
}

#[test]
fn the_catalogue_comes_first_and_is_never_abandoned() {
    let mut page = Page::loading();
    page.wait_for(Drawing);
    page.follow_link(&State::from(Program::new(SOURCE, "dce")));
    assert_eq!(page.work(Drawing), Some(Work::Catalogue));
    assert_eq!(page.ended, []);
    page.answer(Drawing);
    assert!(matches!(page.work(Drawing), Some(Work::Show(_))));
}

#[test]
fn one_request_is_in_flight_and_the_latest_follows_it() {
    let mut page = Page::settled("");
    for pipeline in ["d", "dc", "dce"] {
        page.act(Action::TypePipeline(pipeline.into()));
    }
    assert_eq!(pipeline_being_drawn(&page), "d");
    page.fail_drawing(Fault::Pipeline, "there is no pass `d`");
    assert_eq!(pipeline_being_drawn(&page), "dce");
    page.answer(Drawing);
    assert_eq!(page.work(Drawing), None);
    assert_eq!(error(&page), None);
    assert_eq!(page.ended, []);
}

#[test]
fn a_worker_gets_each_source_once() {
    let mut page = Page::settled("");
    page.type_source(&format!("{SOURCE}use 2"));
    assert_eq!(&*page.asked(Drawing).unwrap().state.program.source, page.source());
    page.draw();
    page.act(Action::AddPass("dce".into()));
    assert_eq!(&*page.asked(Drawing).unwrap().state.program.source, UNCHANGED);
}

#[test]
fn the_picture_goes_before_verdicts() {
    let mut page = Page::drawn("vars_to_ssa, dce");
    page.act(Action::FirstStep);
    page.answer(Checking);
    assert_eq!(page.work(Checking), None);
    page.answer(Drawing);
    assert_eq!(page.work(Checking), Some(Work::Check(Target::Step(0))));
}

#[test]
fn the_step_on_the_screen_is_checked_first_and_the_machines_last() {
    let mut page = Page::drawn("vars_to_ssa, dce");
    page.act_and_draw(Action::ToggleWaveCheck);
    for target in [Target::Step(2), Target::Step(0), Target::Step(1), Target::Machines] {
        assert_eq!(page.work(Checking), Some(Work::Check(target)));
        page.answer(Checking);
    }
    assert_eq!(page.work(Checking), None);
}

#[test]
fn outdated_work_is_abandoned_once_it_is_slow() {
    let mut page = Page::settled("");
    page.act(Action::TypePipeline("vars_to_ssa".into()));
    let slow = page.worker(Drawing);
    page.act(Action::TypePipeline("dce".into()));
    assert_eq!(page.ended, []);
    page.wait_for(Drawing);
    assert_eq!(page.ended, [slow]);
    assert_eq!(pipeline_being_drawn(&page), "dce");
    assert_eq!(&*page.asked(Drawing).unwrap().state.program.source, SOURCE.as_bytes());
}

#[test]
fn slow_work_goes_on_while_only_the_view_changes() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    page.wait_for(Drawing);
    page.act(Action::Find("x".into()));
    assert_eq!(page.ended, []);
}

#[test]
fn progress_is_shown_only_for_slow_work() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    page.reply(Drawing, Reply::Progress("Running dce".into()));
    assert_eq!(page.model.progress, None);
    assert!(page.effects.is_empty());
    page.wait_for(Drawing);
    assert_eq!(page.model.progress.as_deref(), Some("Running dce"));
    page.reply(Drawing, Reply::Progress("Drawing".into()));
    assert_eq!(page.model.progress.as_deref(), Some("Drawing"));
    assert!(matches!(page.effects[..], [Effect::Render]));
    page.answer(Drawing);
    assert_eq!(page.model.progress, None);
}

#[test]
fn the_timer_of_one_request_does_not_count_against_the_next() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    let earlier = *page.timers.last().unwrap();
    page.act(Action::AddPass("dce".into()));
    page.answer(Drawing);
    page.act(Action::TimeUp(earlier));
    assert_eq!(page.model.progress, None);
}

#[test]
fn a_late_reply_of_an_ended_worker_is_ignored() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("vars_to_ssa".into()));
    let worker = page.worker(Drawing);
    page.wait_for(Drawing);
    page.act(Action::AddPass("dce".into()));
    page.act(Action::Replied {
        worker,
        reply: Reply::Failed(Fault::Source(None), Error::whole("late")),
    });
    page.act(Action::Crashed { worker, message: "late".into() });
    assert_eq!(error(&page), None);
    assert!(page.model.workers.drawing.is_busy());
}

#[test]
fn a_verdict_on_an_earlier_pipeline_is_ignored() {
    let mut page = Page::drawn("vars_to_ssa");
    page.act_and_draw(Action::TypePipeline("dce".into()));
    let differs = Verdict::new(VerdictKind::Differs, "differs");
    page.reply(Checking, Reply::Checked(Target::Step(1), differs));
    assert_eq!(page.model.verdict(Target::Step(1)), None);
    assert_eq!(page.work(Checking), Some(Work::Check(Target::Step(1))));
}

#[test]
fn a_crash_over_an_earlier_pipeline_gives_no_verdict() {
    let mut page = Page::drawn("vars_to_ssa");
    page.act_and_draw(Action::TypePipeline("dce".into()));
    page.act(Action::Crashed { worker: page.worker(Checking), message: "boom".into() });
    assert_eq!(page.model.verdict(Target::Step(1)), None);
}

#[test]
fn other_inputs_void_the_verdicts_and_another_view_does_not() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::FirstStep);
    assert_eq!(page.model.checks.verdicts.len(), 2);
    page.act(Action::TypeInputs("{}".into()));
    assert!(page.model.checks.verdicts.is_empty());
}

#[test]
fn a_crash_keeps_the_text_and_the_next_change_starts_another_worker() {
    let mut page = Page::settled("dce");
    page.act(Action::FirstStep);
    let worker = page.worker(Drawing);
    page.act(Action::Crashed { worker, message: "boom".into() });
    assert_eq!(error(&page), Some("phiscope failed, and your text is safe: boom"));
    assert_eq!(page.source(), SOURCE.as_bytes());
    assert_eq!(page.work(Drawing), None);

    page.act(Action::LastStep);
    assert_ne!(page.worker(Drawing), worker);
    page.draw();
    assert_eq!(error(&page), None);
}

#[test]
fn a_crash_while_checking_costs_one_verdict() {
    let mut page = Page::drawn("dce");
    page.act(Action::Crashed { worker: page.worker(Checking), message: "boom".into() });
    page.settle();
    assert_eq!(page.model.verdict(Target::Step(1)).unwrap().kind, VerdictKind::Inconclusive);
    assert_eq!(page.model.verdict(Target::Step(0)).unwrap().kind, VerdictKind::Agrees);
}

#[test]
fn drawing_can_be_stopped_and_tried_again() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    page.wait_for(Drawing);
    page.act(Action::StopDrawing);
    assert_eq!(page.model.failure.as_ref().unwrap().cause, Cause::Stop);
    assert_eq!(page.model.progress, None);
    assert_eq!(page.work(Drawing), None);

    page.act_and_draw(Action::DrawAgain);
    assert_eq!(error(&page), None);
    assert_eq!(page.model.steps().len(), 2);
}

#[test]
fn checking_can_be_stopped_and_resumed() {
    let mut page = Page::drawn("dce");
    let worker = page.worker(Checking);
    page.wait_for(Checking);
    page.act(Action::StopChecking);
    assert_eq!(page.ended, [worker]);
    assert_eq!(page.work(Checking), None);
    assert_eq!(page.model.verdict(Target::Step(1)).unwrap().kind, VerdictKind::Inconclusive);

    page.act(Action::CheckAgain);
    page.settle();
    assert_eq!(page.model.verdict(Target::Step(1)).unwrap().kind, VerdictKind::Agrees);
}

#[test]
fn a_step_is_saved_once_its_picture_is_there() {
    let mut page = Page::settled("");
    page.act(Action::AddPass("dce".into()));
    page.act(Action::SaveStep);
    page.answer(Drawing);
    assert_eq!(page.work(Drawing), Some(Work::Print));
    page.answer(Drawing);
    let Effect::Download { name, content } = &page.effects[1] else { panic!("no download") };
    assert_eq!(name, "main-1-dce.nir");
    assert_eq!(&**content, b"impl main {}\n");
}
