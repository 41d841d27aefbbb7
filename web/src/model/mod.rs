//! All that the page knows. Only [`Model::apply`] changes it, and it never touches the browser.

mod action;
mod catalog;
mod document;
mod library;
mod reducer;
mod screen;
mod stepping;
mod teaching;
mod work;

use std::rc::Rc;

pub use action::{Action, Pick, Typed};
pub use catalog::Catalog;
pub use document::{Document, Visit};
pub use library::{Draft, Lesson, Standing};
use phiscope::studio::scene::{Lights, Scene};
use phiscope::studio::{
    DiffLine, Language, Overview, RunView, State, StepSummary, Tab, Update, of_steps,
};
use phiscope::{Error, Verdict};
pub use reducer::toggle;
pub use screen::{Caret, Dialog, Notice, Pane, Remedy, Screen};
use teaching::Attempt;
use work::Reduction;

#[derive(Default)]
pub struct Model {
    /// What a link holds.
    pub state: State,
    pub shown: Shown,
    /// Why `shown` is not of `state`.
    pub error: Option<Error>,
    /// By step. One more, at the end, compares the two machines.
    pub verdicts: Vec<Option<Verdict>>,
    /// What the drawing worker is doing, once that takes long enough to mention.
    pub progress: Option<String>,
    /// The steps whose checking the user stopped.
    pub unchecked: Vec<usize>,
    pub reduction: Option<Reduction>,
    pub attempt: Attempt,
    /// The state in which the user left an exercise, to go back to.
    pub left_exercise: Option<State>,
    /// The selection was typed, so the loops that hide it are yet to be opened.
    pub is_finding: bool,
    /// Words of the decision that a lesson wants shown.
    pub sought: Option<String>,
    pub document: Document,
    pub screen: Screen,
    pub catalog: Catalog,
    pub drafts: Vec<Draft>,
    pub lesson: Option<Lesson>,
}

/// The last that the worker sent of each thing.
#[derive(Default)]
pub struct Shown {
    /// The state that was asked for, and the count of `Document::opened` then.
    pub state: State,
    pub opened: u32,
    pub overview: Option<Rc<Overview>>,
    pub scenes: Option<(Rc<Scene>, Option<Rc<Scene>>)>,
    pub diff: Option<Rc<Vec<DiffLine>>>,
    pub run: Option<Rc<Result<RunView, Error>>>,
    pub update: Update,
}

/// The reason for lost work when the user asked for it.
pub const STOPPED: &str = "stopped";

impl Model {
    /// Nothing has been opened or typed yet.
    pub fn has_no_program(&self) -> bool {
        self.document.opened == 0 && !self.document.is_edited && self.state == State::default()
    }

    /// The link, the draft or the first example has yet to arrive.
    pub fn is_starting(&self) -> bool {
        self.has_no_program() && self.screen.notice.is_none()
    }

    /// The last good graph stays during an error, unless it is that of another program.
    pub fn has_picture(&self) -> bool {
        self.error.is_none() || self.shown.opened == self.document.opened
    }

    /// The state that the picture is of, as far as labels go. During an error it is an older one.
    pub fn pictured(&self) -> &State {
        if self.error.is_some() { &self.shown.state } else { &self.state }
    }

    pub fn is_binary(&self) -> bool {
        Language::is_binary(self.state.language, &self.state.source)
    }

    /// Empty until the worker has answered for this source and pipeline.
    pub fn steps(&self) -> &[StepSummary] {
        let is_current = of_steps(&self.shown.state) == of_steps(&self.state);
        if is_current { self.shown_steps() } else { &[] }
    }

    pub fn shown_steps(&self) -> &[StepSummary] {
        let overview = self.shown.overview.as_ref().filter(|_| self.has_picture());
        overview.map_or(&[], |overview| &overview.steps)
    }

    pub fn last_step(&self) -> usize {
        self.shown_steps().len().saturating_sub(1)
    }

    pub fn step(&self) -> usize {
        self.state.step.unwrap_or(usize::MAX).min(self.last_step())
    }

    pub fn pictured_step(&self) -> usize {
        self.pictured().step.unwrap_or(usize::MAX).min(self.last_step())
    }

    pub fn verdict(&self, step: usize) -> Option<&Verdict> {
        self.verdicts.get(step)?.as_ref()
    }

    pub fn has_failed(&self, step: usize) -> bool {
        self.verdict(step).is_some_and(Verdict::is_failure)
    }

    pub fn wave_verdict(&self) -> Option<&Verdict> {
        self.verdict(self.last_step() + 1).filter(|_| self.state.wave)
    }

    /// What stands out in the graph. The exercise, the decision, the selection and the lane each
    /// have their say.
    pub fn lights(&self) -> Lights {
        let update = &self.shown.update;
        if self.state.exercise.is_some() {
            return self.exercise_lights();
        }
        let run = self.shown.run.as_deref().filter(|_| self.pictured().tab == Tab::Run);
        let selection = update.inspection.as_ref().map(|inspection| &inspection.lights);
        let lane = run.and_then(|run| run.as_ref().ok()).map(|run| &run.lights);
        let mut all = update.caption.sentence.lights.clone();
        for more in selection.into_iter().chain(lane) {
            all.add(more);
        }
        all
    }
}
