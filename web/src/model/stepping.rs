//! Moving through steps and decisions, and selecting.

use phiscope::studio::Tab;

use super::{Model, Pick};

impl Model {
    /// An exercise is about one step. And while the text has an error, there are no steps but
    /// those of an older text.
    pub fn can_step(&self) -> bool {
        self.state.exercise.is_none() && (self.error.is_none() || !self.steps().is_empty())
    }

    pub(super) fn go_to(&mut self, step: usize, event: Option<usize>) {
        if !self.can_step() {
            return;
        }
        self.change(|state| state.step = Some(step));
        self.state.event = event;
        if event.is_some() {
            self.state.tab = Tab::Graph;
        }
    }

    pub(super) fn step_by(&mut self, offset: isize) {
        let step = self.step().saturating_add_signed(offset).min(self.last_step());
        self.go_to(step, None);
    }

    pub(super) fn decision_by(&mut self, offset: isize) {
        self.screen.is_playing = false;
        self.move_decision(offset);
    }

    pub(super) fn play(&mut self) {
        self.screen.is_playing = !self.screen.is_playing && self.can_step();
        self.tick();
    }

    pub(super) fn tick(&mut self) {
        if self.screen.is_playing {
            self.move_decision(1);
            self.screen.is_playing = self.state.event.is_some();
        }
    }

    pub(super) fn advance(&mut self, offset: isize) {
        if let Some((_, page)) = self.lesson_page() {
            if let Some(next) = page.checked_add_signed(offset) {
                self.turn_to(next);
            }
            return;
        }
        if !self.screen.is_presenting {
            return self.step_by(offset);
        }
        // Each step's decisions come before its result.
        let has_decisions = self.shown.update.caption.event_count.is_some_and(|count| count > 0);
        match (self.state.event, offset > 0) {
            (None, true) if self.step() == self.last_step() => {}
            (None, true) if self.can_step() => {
                self.step_by(1);
                self.state.event = Some(0);
            }
            (None, false) if !has_decisions => self.step_by(-1),
            (Some(0), false) => self.step_by(-1),
            _ => self.decision_by(offset),
        }
    }

    pub(super) fn pick(&mut self, Pick { names, step }: Pick) {
        if self.state.exercise.is_some() {
            return self.mark(names);
        }
        let other_step = step.filter(|&step| step != self.step());
        self.select(names.into_iter().next(), other_step);
    }

    pub(super) fn find(&mut self, name: &str) {
        self.select((!name.is_empty()).then(|| name.into()), None);
        self.is_finding = true;
    }

    pub(super) fn select(&mut self, name: Option<String>, step: Option<usize>) {
        self.state.selection = name;
        self.state.selection_step = step;
        self.is_finding = false;
    }

    /// Past either end lies the step's result.
    fn move_decision(&mut self, offset: isize) {
        if !self.can_step() {
            return;
        }
        let caption = &self.shown.update.caption;
        let count = caption.event_count.filter(|_| self.shown.update.step == self.step());
        let next = match self.state.event {
            None if offset > 0 => Some(0),
            None => count.and_then(|count| count.checked_sub(1)),
            Some(event) => event.checked_add_signed(offset),
        };
        self.state.event = next.filter(|&event| count.is_none_or(|count| event < count));
        self.sought = None;
    }
}
