//! The last that the drawing worker sent of each thing.

use std::rc::Rc;

use phiscope_protocol::{DiffLine, Error, Overview, RunView, Scenes, State, Update};

#[derive(Default)]
pub struct Shown {
    /// The state that was asked for.
    pub state: State,
    /// The count of `Document::opened` for that state's program.
    pub opened: u32,
    pub overview: Option<Rc<Overview>>,
    pub scenes: Option<Scenes>,
    pub diff: Option<Rc<Vec<DiffLine>>>,
    pub run: Option<Rc<Result<RunView, Error>>>,
    /// For its other fields. It lacks the four above when they have not changed.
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
        if update.diff.is_some() {
            self.diff = update.diff.clone();
        }
        if update.run.is_some() {
            self.run = update.run.clone();
        }
        self.state = asked;
        self.update = update;
    }
}
