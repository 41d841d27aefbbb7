use phiscope_protocol::{Program, Reply, State, Target, Work};

use super::page::{Page, SOURCE};
use crate::action::Action;
use crate::model::Remedy;
use crate::model::Role::Checking;

const SMALLER: &str = "x = 1\nuse x\n";

fn case(source: &str) -> Box<State> {
    Box::new(State::from(Program::new(source, "dce")))
}

/// It has found one smaller case so far.
fn reducing() -> Page {
    let mut page = Page::settled("dce");
    page.act(Action::Reduce(Target::Step(1)));
    page.reply(Checking, Reply::Smaller(case(SMALLER)));
    page
}

#[test]
fn the_result_opens_as_the_users_own() {
    let mut page = reducing();
    assert_eq!(page.source(), SOURCE.as_bytes());
    page.reply(Checking, Reply::Reduced(case("use 1\n")));
    assert_eq!(page.source(), b"use 1\n");
    assert!(page.snapshots.last().unwrap().belongs_in_draft);
    assert_eq!(page.ended, []);
}

#[test]
fn stopping_opens_the_smallest_case_so_far() {
    let mut page = reducing();
    let worker = page.worker(Checking);
    page.act(Action::StopReducing);
    assert_eq!(page.source(), SMALLER.as_bytes());
    assert_eq!(page.ended, [worker]);
}

#[test]
fn it_outlives_a_change_of_view() {
    let mut page = reducing();
    page.act_and_draw(Action::FirstStep);
    page.act_and_draw(Action::ToggleWaveCheck);
    assert_eq!(page.work(Checking), Some(Work::Reduce(Target::Step(1))));
    assert_eq!(page.ended, []);
}

#[test]
fn an_edit_ends_it_and_offers_what_it_has() {
    let mut page = reducing();
    let worker = page.worker(Checking);
    page.act(Action::AddPass("dce".into()));
    assert_eq!(page.ended, [worker]);
    assert_eq!(page.source(), SOURCE.as_bytes());
    let remedy = page.model.screen.notice.unwrap().remedy;
    assert!(remedy == Some(Remedy::OpenReduced(case(SMALLER))));
}

#[test]
fn it_waits_for_a_quick_check_and_not_for_a_slow_one() {
    let mut page = Page::drawn("dce");
    page.act(Action::Reduce(Target::Step(1)));
    assert_eq!(page.work(Checking), Some(Work::Check(Target::Step(1))));
    page.wait_for(Checking);
    assert_eq!(page.work(Checking), Some(Work::Reduce(Target::Step(1))));
}
