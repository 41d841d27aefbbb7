//! Moving through steps and decisions, by hand or by playing.

use phiscope_protocol::Tab;

use super::change::change;
use super::lessons;
use crate::action::Direction;
use crate::effect::{Effect, Timer};
use crate::model::Model;

pub fn go_to(model: &mut Model, step: usize, event: Option<usize>) {
    if !model.can_step() {
        return;
    }
    change(model, |state| state.view.step = Some(step));
    // A change of its own, since another step lets go of the decision.
    change(model, |state| {
        state.view.event = event;
        if event.is_some() {
            state.view.tab = Tab::Graph;
        }
    });
}

pub fn step(model: &mut Model, direction: Direction) {
    let step = direction.beside(model.step()).unwrap_or(0);
    go_to(model, step.min(model.last_step()), None);
}

pub fn step_decision(model: &mut Model, direction: Direction) {
    model.screen.is_playing = false;
    move_decision(model, direction);
}

pub fn advance(model: &mut Model, direction: Direction) {
    if let Some((_, page)) = model.lesson_page() {
        if let Some(next) = direction.beside(page) {
            lessons::turn_to(model, next);
        }
    } else if !model.screen.is_presenting {
        step(model, direction);
    } else if direction == Direction::Forward {
        present_next(model);
    } else {
        present_previous(model);
    }
}

/// Each step's decisions come before its result.
fn present_next(model: &mut Model) {
    if model.state.view.event.is_some() {
        step_decision(model, Direction::Forward);
    } else if model.step() < model.last_step() && model.can_step() {
        step(model, Direction::Forward);
        change(model, |state| state.view.event = Some(0));
    }
}

fn present_previous(model: &mut Model) {
    let has_earlier_decision = match model.state.view.event {
        Some(event) => event > 0,
        None => model.shown.update.caption.event_count.is_some_and(|count| count > 0),
    };
    if has_earlier_decision {
        step_decision(model, Direction::Back);
    } else {
        step(model, Direction::Back);
    }
}

pub fn toggle_playing(model: &mut Model) {
    model.screen.is_playing = !model.screen.is_playing && model.can_step();
    if model.screen.is_playing {
        play_next(model);
    }
}

pub fn tick(model: &mut Model) {
    model.screen.next_tick = None;
    play_next(model);
}

/// One tick is due for as long as the page is playing.
pub fn keep_ticking(model: &mut Model, effects: &mut Vec<Effect>) {
    let screen = &mut model.screen;
    if !screen.is_playing {
        screen.next_tick = None;
    } else if screen.next_tick.is_none() {
        screen.ticks += 1;
        screen.next_tick = Some(screen.ticks);
        effects.push(Effect::StartTimer(Timer::PlaybackTick { number: screen.ticks }));
    }
}

fn play_next(model: &mut Model) {
    move_decision(model, Direction::Forward);
    model.screen.is_playing = model.state.view.event.is_some();
}

/// Past either end lies the step's result.
fn move_decision(model: &mut Model, direction: Direction) {
    if !model.can_step() {
        return;
    }
    let update = &model.shown.update;
    let count = if update.step == model.step() { update.caption.event_count } else { None };
    let next = match (model.state.view.event, direction) {
        (None, Direction::Forward) => Some(0),
        (None, Direction::Back) => count.and_then(|count| count.checked_sub(1)),
        (Some(event), _) => direction.beside(event),
    };
    let event = next.filter(|&event| count.is_none_or(|count| event < count));
    change(model, |state| state.view.event = event);
}
