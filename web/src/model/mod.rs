//! All that the page knows, and what follows from it. Only the reducer changes it.

mod checks;
mod difference;
mod document;
mod drafts;
mod failure;
mod lesson;
mod library;
mod lights;
mod lines;
mod pass_menu;
mod screen;
mod shown;
mod workers;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use checks::{Checks, Reduction};
pub use document::{Document, Origin, PendingOpen, Remembered, Replaced, Snapshot, editor_text};
pub use drafts::{DraftRow, DraftStatus};
pub use failure::{Cause, Failure};
pub use lesson::{Lesson, LessonRequest, ParsedLesson};
pub use library::{LessonEntry, Library, Progress};
pub use lines::{Pointed, Pointing, Whereabouts};
pub use pass_menu::{MenuEntry, PassMenu};
use phiscope_protocol::panel::Panel;
use phiscope_protocol::pipeline::{Pipeline, PipelineError};
use phiscope_protocol::{
    Catalogue, Error, Fault, Language, Overview, RunView, Sheet, State, StepOrigin, StepSummary,
    Tab, Target, Verdict, files, link,
};
pub use screen::{Caret, Dialog, Notice, Pane, Remedy, Screen};
pub use shown::Shown;
pub use workers::{InFlight, Job, ListingPurpose, Role, Worker, WorkerId, Workers};

#[derive(Default)]
pub struct Model {
    /// What a link holds.
    pub state: State,
    pub document: Document,
    pub screen: Screen,

    pub shown: Shown,
    /// Why `shown` is not of `state`.
    pub failure: Option<Failure>,
    /// What the drawing worker is doing, once that takes long enough to mention.
    pub progress: Option<String>,
    /// The selection was typed, so the loops that hide it are yet to be opened.
    pub is_finding: bool,
    pub checks: Checks,
    pub reduction: Option<Reduction>,
    pub workers: Workers,

    pub lesson: Option<Lesson>,
    pub lesson_request: Option<LessonRequest>,
    /// The lesson that a link names and that cannot be had, so that it is not fetched for ever.
    pub missing_lesson: Option<String>,
    /// Words of the decision that a lesson wants shown.
    pub sought: Option<String>,
    pub attempt: Attempt,
    /// The state in which the user left an exercise, to go back to.
    pub left_exercise: Option<State>,

    /// `None` until the drawing worker has sent it.
    pub catalogue: Option<Rc<Catalogue>>,
    pub library: Library,
    /// By a lesson's name.
    pub course: BTreeMap<String, Progress>,
    pub drafts: Vec<DraftRow>,
    pub remembered: Remembered,
    /// The address of the site, with no query and no fragment.
    pub site: String,
}

/// An answer to the exercise.
#[derive(Default)]
pub struct Attempt {
    pub picked: Vec<String>,
    pub is_submitted: bool,
}

impl Model {
    /// Nothing has been opened or typed yet.
    pub fn has_no_program(&self) -> bool {
        self.document.opened == 0 && !self.document.is_edited && self.state == State::default()
    }

    /// The link, the draft or the first example has yet to arrive.
    pub fn is_starting(&self) -> bool {
        self.has_no_program() && self.screen.notice.is_none()
    }

    /// The source is no text for the editor, whatever language is chosen for it.
    pub fn has_binary_source(&self) -> bool {
        files::holds_binary(&self.state.program.source)
    }

    /// A worker has read this program, or an earlier text of it.
    pub fn has_been_read(&self) -> bool {
        self.shown.opened == self.document.opened
    }

    /// The last good graph stays during an error, unless it is that of another program.
    pub fn has_picture(&self) -> bool {
        self.failure.is_none() || self.has_been_read()
    }

    /// The state that the picture is of, as far as labels go. During an error it is an older one.
    pub fn pictured(&self) -> &State {
        if self.failure.is_some() { &self.shown.state } else { &self.state }
    }

    /// That of this program, or of an earlier text of it.
    pub fn overview(&self) -> Option<&Overview> {
        if !self.has_been_read() {
            return None;
        }
        self.shown.overview.as_deref()
    }

    /// Whether the program on the screen is a shader, as far as is known.
    pub fn has_lanes(&self) -> bool {
        self.shown.overview.as_ref().is_none_or(|overview| overview.has_lanes)
    }

    /// `None` until the catalogue has arrived.
    pub fn pipeline(&self) -> Option<Result<Pipeline, PipelineError>> {
        let catalogue = self.catalogue.as_ref()?;
        Some(Pipeline::parse(&self.state.program.pipeline, catalogue))
    }

    /// A link must spell out its presets, and only the catalogue tells which words those are.
    pub fn link_needs_catalogue(&self) -> bool {
        self.catalogue.is_none() && !self.state.program.pipeline.trim().is_empty()
    }

    pub fn link_fragment(&self) -> Result<String, Error> {
        if self.link_needs_catalogue() {
            return Err(Error::whole("there is no link until the worker has loaded"));
        }
        link::encode(&self.state, &self.catalogue.clone().unwrap_or_default())
    }

    /// Empty until the worker has answered for this source and pipeline.
    pub fn steps(&self) -> &[StepSummary] {
        if self.shown.state.program != self.state.program {
            return &[];
        }
        self.shown_steps()
    }

    pub fn shown_steps(&self) -> &[StepSummary] {
        match &self.shown.overview {
            Some(overview) if self.has_picture() => &overview.steps,
            _ => &[],
        }
    }

    /// While the text has an error or is being read, it is taken to be in the language that it was.
    pub fn language(&self) -> Option<Language> {
        let recognised = self.shown.overview.as_ref().map(|overview| overview.language);
        self.state.program.language.or(self.language_of_broken_shader()).or(recognised)
    }

    pub fn language_of_broken_shader(&self) -> Option<Language> {
        match self.failure.as_ref()?.cause {
            Cause::Input(Fault::Source(language)) => language,
            _ => None,
        }
    }

    /// Each of its steps opens on the function that it changed, unless one is chosen.
    pub fn has_llvm_log(&self) -> bool {
        let second = self.shown_steps().get(1).map(|step| step.origin);
        self.language() == Some(Language::Llvm) && matches!(second, Some(StepOrigin::Dump(_)))
    }

    pub fn last_step(&self) -> usize {
        self.shown_steps().len().saturating_sub(1)
    }

    pub fn step(&self) -> usize {
        self.nearest_step(self.state.view.step)
    }

    pub fn pictured_step(&self) -> usize {
        self.nearest_step(self.pictured().view.step)
    }

    fn nearest_step(&self, step: Option<usize>) -> usize {
        step.unwrap_or(usize::MAX).min(self.last_step())
    }

    /// An exercise is about one step. And while the text has an error, there are no steps but
    /// those of an older text.
    pub fn can_step(&self) -> bool {
        self.state.view.exercise.is_none() && (self.failure.is_none() || !self.steps().is_empty())
    }

    pub fn verdict(&self, target: Target) -> Option<&Verdict> {
        self.checks.verdicts.get(&target)
    }

    pub fn has_failed(&self, step: usize) -> bool {
        self.verdict(Target::Step(step)).is_some_and(Verdict::is_failure)
    }

    /// Those with no verdict yet. The step on the screen goes first.
    pub fn targets_to_check(&self) -> Vec<Target> {
        if self.steps().is_empty() {
            return Vec::new();
        }
        let on_screen = self.step();
        let mut targets = vec![Target::Step(on_screen)];
        for step in 0..self.steps().len() {
            if step != on_screen {
                targets.push(Target::Step(step));
            }
        }
        if self.state.running.compares_machines() {
            targets.push(Target::Machines);
        }
        targets.retain(|&target| self.verdict(target).is_none());
        targets
    }

    /// The lesson that the state names, once it has arrived, and the index of the page.
    pub fn lesson_page(&self) -> Option<(&Lesson, usize)> {
        let place = self.state.view.lesson.as_ref()?;
        let lesson = self.lesson.as_ref().filter(|lesson| lesson.name == place.name)?;
        Some((lesson, place.page.min(lesson.pages.len() - 1)))
    }

    /// Never that of another program, whose seeded inputs a key in their field would adopt.
    pub fn run(&self) -> Option<&Result<RunView, Error>> {
        if !self.has_been_read() {
            return None;
        }
        self.shown.run()
    }

    /// It could give an exercise away, so it goes at once, and not with the worker's answer.
    pub fn panel(&self) -> Option<&Rc<Panel>> {
        let view = &self.pictured().view;
        let is_wanted = view.tab == Tab::Graph && self.state.view.exercise.is_none();
        self.shown.update.panel.as_ref().filter(|_| is_wanted && self.has_picture())
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.shown.update.sheet.as_ref()?.as_ref().ok()
    }

    pub fn has_unstored_drafts(&self) -> bool {
        self.drafts.iter().any(|draft| draft.status == DraftStatus::Unstored)
    }
}
