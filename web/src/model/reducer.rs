//! The one entry for every change of the model. The neighbouring files do the work.

use phiscope::Error;
use phiscope::studio::{State, Tab, of_steps, of_verdicts};

use super::{Action, Attempt, Draft, Model, Remedy, Standing};

const UNSTORED: &str = "This browser will not store your draft just now. phiscope keeps trying.";

impl Model {
    pub fn apply(&mut self, action: Action) {
        let before = self.state.clone();
        self.perform(action);
        if of_verdicts(&before) != of_verdicts(&self.state) {
            self.verdicts.clear();
            self.unchecked.clear();
        }
        if of_steps(&before) != of_steps(&self.state) {
            self.abandon_reduction();
        }
        if before.source != self.state.source {
            self.attempt = Attempt::default();
        }
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Open(state) => self.open(state),
            Action::Restore { state, visit } => self.restore(state, visit),
            Action::Bring { source, file } => self.bring(source, file),
            Action::UndoBring => self.undo_bring(),
            Action::Converted { binary, text } => self.converted(&binary, text),
            Action::Type(typed) => self.typed(typed),
            Action::TypeInputs(text) => {
                self.screen.has_typed_inputs = true;
                self.change(|state| state.inputs = text);
            }
            Action::SeedInputs => self.replace_inputs(String::new()),
            Action::RunInput { inputs, lane, run_on } => {
                self.replace_inputs(inputs);
                self.state.lane = lane;
                self.state.run_on = Some(run_on);
                self.state.tab = Tab::Run;
            }
            Action::Change(change) => self.change(change),
            Action::EditPipeline { pipeline, step } => {
                self.start_entry();
                self.change(|state| {
                    state.pipeline = pipeline;
                    state.step = step;
                });
            }
            Action::EditNumber { pipeline } => self.edit_number(pipeline),
            Action::Arrange(arrange) => arrange(&mut self.screen),
            Action::GoTo { step, event } => self.go_to(step, event),
            Action::StepBy(offset) => self.step_by(offset),
            Action::DecisionBy(offset) => self.decision_by(offset),
            Action::Advance(offset) => self.advance(offset),
            Action::Play => self.play(),
            Action::Tick => self.tick(),
            Action::Pick(pick) => self.pick(pick),
            Action::Find(name) => self.find(name.trim()),
            Action::ClearSelection => self.select(None, None),
            Action::SetExercise(exercise) => self.set_exercise(exercise),
            Action::LeaveExercise => self.leave_exercise(),
            Action::ResumeExercise => self.resume_exercise(),
            Action::Submit(is_submitted) => self.attempt.is_submitted = is_submitted,
            Action::LessonLoaded { lesson, starts } => self.lesson_loaded(lesson, starts),
            Action::LessonPage(page) => self.turn_to(page),
            Action::Drafts(drafts) => self.list_drafts(drafts),
            Action::Reduce(step) => self.start_reduction(step),
            Action::StopReducing => self.stop_reduction(),
            Action::OpenReduced(state) => self.open_reduced(*state),
            Action::StopChecking => self.stop_checking(),
            Action::CheckAgain => self.check_again(),
            Action::Notice(text) => self.screen.notify(text),
            Action::Progress(progress) => self.progress = Some(progress),
            Action::Replied { asked, work, reply } => self.receive(*asked, work, reply),
            Action::Lost { work, reason } => self.fail(work, Error::whole(reason)),
        }
    }

    pub(super) fn change(&mut self, change: impl FnOnce(&mut State)) {
        let before = self.state.clone();
        change(&mut self.state);
        let has_other_steps = of_steps(&before) != of_steps(&self.state);
        // A decision belongs to one step of one function.
        if has_other_steps
            || before.step != self.state.step
            || before.function != self.state.function
        {
            self.state.event = None;
            self.screen.is_playing = false;
        }
        if has_other_steps {
            self.state.selection_step = None;
        }
        if of_verdicts(&before) != of_verdicts(&self.state) {
            // Undoing the paste would now take this edit with it.
            self.document.replaced = None;
            self.screen.notice.take_if(|notice| notice.remedy == Some(Remedy::UndoBring));
        }
        self.sought = None;
    }

    fn replace_inputs(&mut self, inputs: String) {
        if !self.state.inputs.is_empty() && self.state.inputs != inputs {
            self.start_entry();
            if self.screen.has_typed_inputs {
                self.screen.notify("The inputs were replaced. Back returns to yours.");
            }
        }
        self.screen.has_typed_inputs = false;
        self.change(|state| state.inputs = inputs);
    }

    /// Holding an arrow key in the field would fill the history.
    fn edit_number(&mut self, pipeline: String) {
        if self.document.entry_of_numbers != Some(self.document.entries) {
            self.start_entry();
            self.document.entry_of_numbers = Some(self.document.entries);
        }
        self.change(|state| state.pipeline = pipeline);
    }

    pub fn has_unstored_drafts(&self) -> bool {
        self.drafts.iter().any(|draft| draft.standing == Standing::Unstored)
    }

    fn list_drafts(&mut self, drafts: Vec<Draft>) {
        let was_failing = self.has_unstored_drafts();
        self.drafts = drafts;
        if !self.has_unstored_drafts() {
            self.screen.withdraw(UNSTORED);
        } else if !was_failing {
            self.screen.notify(UNSTORED);
        }
    }
}

pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|other| *other == item) {
        Some(at) => _ = list.remove(at),
        None => list.push(item),
    }
}
