//! The last that the drawing worker sent of each thing.

use std::rc::Rc;

use phiscope_protocol::{
    DiffLine, Error, LineIndex, Overview, RunView, Scenes, State, Tab, Update,
};

#[derive(Default)]
pub struct Shown {
    /// The state that was asked for.
    pub state: State,
    /// The count of `Document::opened` for that state's program.
    pub opened: u32,
    pub overview: Option<Rc<Overview>>,
    pub scenes: Option<Scenes>,
    pub line_index: Option<Rc<LineIndex>>,
    diff: Option<Rc<Vec<DiffLine>>>,
    run: Option<Rc<Result<RunView, Error>>>,
    /// For its other fields. It lacks the five above when they have not changed.
    pub update: Update,
}

impl Shown {
    pub fn take_in(&mut self, asked: State, update: Update) {
        if update.overview.is_some() {
            self.overview = update.overview.clone();
        }
        if update.scenes.is_some() {
            self.scenes = update.scenes.clone();
        }
        if update.line_index.is_some() {
            self.line_index = update.line_index.clone();
        }
        if update.diff.is_some() {
            self.diff = update.diff.clone();
        }
        if update.run.is_some() {
            self.run = update.run.clone();
        }
        self.state = asked;
        self.update = update;
    }

    pub fn diff(&self) -> Option<&Rc<Vec<DiffLine>>> {
        self.diff.as_ref().filter(|_| self.is_of_tab(Tab::Diff))
    }

    pub fn run(&self) -> Option<&Result<RunView, Error>> {
        self.run.as_deref().filter(|_| self.is_of_tab(Tab::Run))
    }

    /// The worker keeps a diff or a run up to date only on its own tab, which an exercise hides.
    fn is_of_tab(&self, tab: Tab) -> bool {
        self.state.view.tab == tab && self.state.view.exercise.is_none()
    }
}
