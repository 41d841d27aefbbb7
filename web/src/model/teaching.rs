//! Lessons and exercises.

use phiscope::studio::scene::{Light, Lights};
use phiscope::studio::{Exercise, Sheet, State, Tab};

use super::{Lesson, Model, toggle};

/// An answer to the exercise.
#[derive(Default)]
pub struct Attempt {
    pub picked: Vec<String>,
    pub is_submitted: bool,
}

impl Model {
    /// Once the lesson that the state names has arrived.
    pub fn lesson_page(&self) -> Option<(&Lesson, usize)> {
        let (name, page) = self.state.lesson.as_ref()?;
        let lesson = self.lesson.as_ref().filter(|lesson| lesson.name == *name)?;
        Some((lesson, (*page).min(lesson.pages.len() - 1)))
    }

    pub(super) fn lesson_loaded(&mut self, lesson: Lesson, starts: bool) {
        self.lesson = Some(lesson);
        if starts {
            return self.turn_to(0);
        }
        // A teacher has edited the page, and reloads to see it.
        if let Some((lesson, page)) = self.lesson_page()
            && self.document.visit.page.as_ref().is_some_and(|old| *old != lesson.fingerprint(page))
        {
            self.turn_to(page);
        }
    }

    pub(super) fn turn_to(&mut self, index: usize) {
        let Some(lesson) = self.lesson.as_ref() else { return };
        let Some(page) = lesson.pages.get(index) else { return };
        let state = State { lesson: Some((lesson.name.clone(), index)), ..page.state.clone() };
        let decision = page.decision.clone();
        let fingerprint = lesson.fingerprint(index);
        self.open(state);
        self.sought = decision;
        self.document.visit.page = Some(fingerprint);
    }

    pub(super) fn set_exercise(&mut self, exercise: Exercise) {
        let step = self.step();
        self.start_entry();
        self.screen.dialog = None;
        self.attempt = Attempt::default();
        self.select(None, None);
        self.change(|state| {
            state.exercise = Some(exercise);
            state.step = Some(step);
            state.event = None;
            state.tab = Tab::Graph;
            state.compared = None;
            // The lesson's page may well give the answer, and a folded loop may hide it.
            state.lesson = None;
            state.folded.clear();
        });
    }

    pub(super) fn leave_exercise(&mut self) {
        self.start_entry();
        self.left_exercise = Some(self.state.clone());
        self.change(|state| state.exercise = None);
    }

    pub(super) fn resume_exercise(&mut self) {
        if let Some(left) = self.left_exercise.take() {
            self.start_entry();
            self.screen.is_playing = false;
            self.change(|state| *state = left);
        }
    }

    /// Marks the first of these that the exercise asks about, or takes its mark away.
    pub(super) fn mark(&mut self, names: Vec<String>) {
        let Some(sheet) = self.sheet().filter(|_| !self.attempt.is_submitted) else { return };
        if let Some(name) = names.into_iter().find(|name| sheet.choices.contains(name)) {
            toggle(&mut self.attempt.picked, name);
        }
    }

    pub(super) fn exercise_lights(&self) -> Lights {
        let named: Vec<(&String, Light)> = match self.sheet().and_then(|sheet| sheet.marks.as_ref())
        {
            Some(marks) => marks.iter().map(|mark| (&mark.choice, mark.light)).collect(),
            None => self.attempt.picked.iter().map(|name| (name, Light::Picked)).collect(),
        };
        let light_of = |text: &str| Some(named.iter().find(|(name, _)| *name == text)?.1);
        let mut lights = Lights::default();
        for node in self.shown.scenes.iter().flat_map(|(scene, _)| &scene.nodes) {
            lights.blocks.extend(light_of(&node.label).map(|light| (node.key, light)));
            for (text, token) in node.rows.iter().flat_map(|row| row.code.pieces()) {
                let value = token.and_then(|token| token.value());
                lights.rows.extend(value.zip(light_of(text)));
            }
        }
        lights
    }

    fn sheet(&self) -> Option<&Sheet> {
        self.shown.update.sheet.as_ref()?.as_ref().ok()
    }
}
