//! All that the page knows. Only [`Model::apply`] changes it, and it never touches the browser.

mod library;
mod reducer;

use std::rc::Rc;

pub use library::{Catalog, Draft, Lesson};
use phiscope::studio::scene::{Light, Lights, Scene};
use phiscope::studio::{
    DiffLine, Language, Overview, RunView, State, StepSummary, Tab, Update, Work, of_steps,
};
use phiscope::{Error, Verdict};
pub use reducer::{Action, toggle};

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
    /// The smallest case so far, while it is being reduced.
    pub reducing: Option<State>,
    pub attempt: Attempt,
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

/// An answer to the exercise.
#[derive(Default)]
pub struct Attempt {
    pub picked: Vec<String>,
    pub is_submitted: bool,
}

#[derive(Default)]
pub struct Document {
    /// Counts the times that the program was replaced rather than edited.
    pub opened: u32,
    /// Counts the times that the editor has to take the source anew.
    pub loaded: u32,
    /// Counts the changes that Back undoes.
    pub entries: u32,
    /// The user made or brought this source, so it is kept as a draft.
    pub is_own: bool,
    /// The draft that it was opened from.
    pub draft: Option<String>,
}

#[derive(Default)]
pub struct Screen {
    pub is_embedded: bool,
    pub is_presenting: bool,
    pub is_playing: bool,
    pub hides_source: bool,
    /// The one pane that a phone has room for.
    pub pane: Pane,
    pub dialog: Option<Dialog>,
    pub notice: Option<String>,
    /// Counts the requests to fit the graph.
    pub fits: u32,
    pub caret: Caret,
}

/// The reason for lost work when the user asked for it.
pub const STOPPED: &str = "stopped";

/// Where the editor was last sent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Caret {
    /// Counts the requests, so that the same place can be asked for again.
    pub request: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    Source,
    Pipeline,
    #[default]
    Stage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Share,
    Exercise,
    Help,
}

impl Model {
    /// The link, the draft or the first example has yet to arrive.
    pub fn is_starting(&self) -> bool {
        self.document.opened == 0 && self.state == State::default() && self.screen.notice.is_none()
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
        self.shown.overview.as_ref().map_or(&[], |overview| &overview.steps)
    }

    pub fn last_step(&self) -> usize {
        self.shown_steps().len().saturating_sub(1)
    }

    pub fn step(&self) -> usize {
        self.state.step.unwrap_or(usize::MAX).min(self.last_step())
    }

    pub fn verdict(&self, step: usize) -> Option<&Verdict> {
        self.verdicts.get(step)?.as_ref()
    }

    pub fn has_failed(&self, step: usize) -> bool {
        self.verdict(step).is_some_and(Verdict::is_failure)
    }

    pub fn wave_verdict(&self) -> Option<&Verdict> {
        self.verdict(self.last_step() + 1)
    }

    pub fn showing(&self) -> Work {
        let answer = self.attempt.is_submitted.then(|| self.attempt.picked.clone());
        Work::Show { answer, sought: self.sought.clone() }
    }

    /// The next job for the checking worker. The step on the screen goes first.
    pub fn checking(&self) -> Option<Work> {
        if self.reducing.is_some() {
            return Some(Work::Reduce);
        }
        let count = self.steps().len();
        let wanted = if count == 0 { 0 } else { count + usize::from(self.state.wave) };
        let mut steps = [self.step()].into_iter().chain(0..wanted);
        steps.find(|&step| step < wanted && self.verdict(step).is_none()).map(Work::Check)
    }

    /// What stands out in the graph. The exercise, the decision, the selection and the lane each
    /// have their say.
    pub fn lights(&self) -> Lights {
        let update = &self.shown.update;
        if self.state.exercise.is_some() {
            return self.exercise_lights();
        }
        let run = self.shown.run.as_deref().filter(|_| self.state.tab == Tab::Run);
        let selection = update.inspection.as_ref().map(|inspection| &inspection.lights);
        let lane = run.and_then(|run| run.as_ref().ok()).map(|run| &run.lights);
        let mut all = update.caption.sentence.lights.clone();
        for more in selection.into_iter().chain(lane) {
            all.blocks.extend(&more.blocks);
            all.values.extend(&more.values);
            all.edges.extend(&more.edges);
        }
        all
    }

    fn exercise_lights(&self) -> Lights {
        let sheet = self.shown.update.sheet.as_ref().and_then(|sheet| sheet.as_ref().ok());
        let named: Vec<(&String, Light)> = match sheet.and_then(|sheet| sheet.marks.as_ref()) {
            Some(marks) => marks.iter().map(|mark| (&mark.choice, mark.light)).collect(),
            None => self.attempt.picked.iter().map(|name| (name, Light::Picked)).collect(),
        };
        let (mut lights, scene) = (Lights::default(), self.shown.scenes.as_ref());
        for node in scene.iter().flat_map(|(scene, _)| &scene.nodes) {
            let light = named.iter().find(|(name, _)| **name == node.label);
            lights.blocks.extend(light.map(|&(_, light)| (node.key, light)));
            let pieces = node.rows.iter().flat_map(|row| row.code.pieces());
            let picked = pieces.filter(|(text, _)| named.iter().any(|(name, _)| name == text));
            lights.values.extend(picked.filter_map(|(_, token)| token?.value()));
        }
        lights
    }
}
