use super::page::{DECISIONS, Page};
use crate::action::Action;
use crate::action::Direction::{Back, Forward};
use crate::effect::Timer;

/// As `2` for a step's result, and `2.0` for its first decision.
fn position(page: &Page) -> String {
    match page.model.state.view.event {
        Some(event) => format!("{}.{event}", page.model.step()),
        None => page.model.step().to_string(),
    }
}

fn expect_positions(page: &mut Page, action: &Action, positions: &[&str]) {
    for expected in positions {
        page.act_and_draw(action.clone());
        assert_eq!(position(page), *expected);
    }
}

fn last_tick(page: &Page) -> Action {
    let tick = page.timers.iter().rfind(|timer| matches!(timer, Timer::PlaybackTick { .. }));
    Action::TimeUp(*tick.unwrap())
}

#[test]
fn steps_stop_at_both_ends() {
    let mut page = Page::settled("vars_to_ssa, dce");
    expect_positions(&mut page, &Action::Step(Back), &["1", "0", "0"]);
    expect_positions(&mut page, &Action::Step(Forward), &["1", "2", "2"]);
}

#[test]
fn the_result_lies_past_either_end_of_the_decisions() {
    let mut page = Page::settled("dce");
    expect_positions(&mut page, &Action::StepDecision(Forward), &["1.0", "1.1", "1"]);
    expect_positions(&mut page, &Action::StepDecision(Back), &["1.1", "1.0", "1"]);
}

#[test]
fn a_presentation_goes_through_decisions_and_steps_alike() {
    let mut page = Page::settled("vars_to_ssa, dce");
    page.act_and_draw(Action::FirstStep);
    page.act(Action::Present);
    let onward = ["1.0", "1.1", "1", "2.0", "2.1", "2", "2"];
    expect_positions(&mut page, &Action::Advance(Forward), &onward);
    expect_positions(&mut page, &Action::Advance(Back), &["2.1", "2.0", "1", "1.1", "1.0", "0"]);
}

#[test]
fn playing_shows_a_decision_a_tick_and_ends_at_the_result() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::TogglePlaying);
    for event in 0..DECISIONS {
        assert_eq!(page.model.state.view.event, Some(event));
        page.act_and_draw(last_tick(&page));
    }
    assert_eq!(position(&page), "1");
    assert!(!page.model.screen.is_playing);
}

#[test]
fn a_tick_from_before_a_pause_is_ignored() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::TogglePlaying);
    let old_tick = last_tick(&page);
    page.act_and_draw(Action::TogglePlaying);
    page.act_and_draw(Action::TogglePlaying);
    assert_eq!(position(&page), "1.1");
    page.act_and_draw(old_tick);
    assert_eq!(position(&page), "1.1");
}

#[test]
fn another_pipeline_ends_the_playing() {
    let mut page = Page::settled("dce");
    page.act_and_draw(Action::TogglePlaying);
    page.act_and_draw(Action::TypePipeline("vars_to_ssa".into()));
    assert_eq!(position(&page), "1");
    assert!(!page.model.screen.is_playing);
}
