//! What the workers are asked, and what their answers do to the model.

use phiscope::studio::{Reply, Showing, State, Update, Work, of_verdicts, verdict};
use phiscope::{Error, Verdict};

use super::{Dialog, Model, Remedy};

/// It goes on from the state in which it began, whatever the user looks at meanwhile.
pub struct Reduction {
    from: State,
    step: usize,
    pub smallest: Option<State>,
}

impl Model {
    pub fn showing(&self) -> Work {
        Work::Show(Showing {
            answer: self.attempt.is_submitted.then(|| self.attempt.picked.clone()),
            sought: self.sought.clone(),
            wants_offers: self.screen.dialog == Some(Dialog::Exercise),
        })
    }

    /// The next job for the checking worker, and the state to do it in.
    pub fn checking(&self) -> Option<(&State, Work)> {
        if let Some(reduction) = &self.reduction {
            return Some((&reduction.from, Work::Reduce(reduction.step)));
        }
        if let Some(lesson) = self.lesson.as_ref().filter(|lesson| !lesson.is_checked) {
            return Some((&self.state, Work::CheckLesson(lesson.blocks.clone())));
        }
        Some((&self.state, Work::Check(self.steps_to_check().next()?)))
    }

    /// Whether the checking worker's answer to this request would still be of use.
    pub fn awaits(&self, asked: &State, work: &Work) -> bool {
        match work {
            Work::Reduce(step) => {
                self.reduction.as_ref().is_some_and(|now| now.from == *asked && now.step == *step)
            }
            Work::Check(step) => {
                let is_current = of_verdicts(asked) == of_verdicts(&self.state);
                is_current && self.verdict(*step).is_none()
            }
            Work::CheckLesson(blocks) => {
                self.lesson.as_ref().is_some_and(|lesson| lesson.blocks == *blocks)
            }
            Work::Show(_) | Work::Print => true,
        }
    }

    /// Those with no verdict yet. The step on the screen goes first.
    pub fn steps_to_check(&self) -> impl Iterator<Item = usize> {
        let count = match self.steps().len() {
            0 => 0,
            steps => steps + usize::from(self.state.wave),
        };
        let steps = [self.step()].into_iter().chain(0..count);
        steps.filter(move |&step| step < count && self.verdict(step).is_none())
    }

    pub(super) fn stop_checking(&mut self) {
        let steps: Vec<_> = self.steps_to_check().collect();
        for &step in &steps {
            self.keep_verdict(step, verdict::inconclusive("checking was stopped before this step"));
        }
        self.unchecked.extend(steps);
    }

    pub(super) fn check_again(&mut self) {
        for step in std::mem::take(&mut self.unchecked) {
            self.verdicts[step] = None;
        }
    }

    pub(super) fn start_reduction(&mut self, step: usize) {
        if self.reduction.as_ref().is_some_and(|running| running.step == step) {
            return;
        }
        self.abandon_reduction();
        self.reduction = Some(Reduction { from: self.state.clone(), step, smallest: None });
    }

    pub(super) fn stop_reduction(&mut self) {
        if let Some(smallest) = self.reduction.take().and_then(|reduction| reduction.smallest) {
            self.open_reduced(smallest);
        }
    }

    /// The user has turned to something else, so the result so far is offered rather than opened.
    pub(super) fn abandon_reduction(&mut self) {
        if let Some(smallest) = self.reduction.take().and_then(|reduction| reduction.smallest) {
            let text = format!("Reducing stopped at {} lines.", smallest.line_count());
            self.screen.offer(text, Remedy::OpenReduced(smallest.into()));
        }
    }

    pub(super) fn receive(&mut self, asked: State, work: Work, reply: Reply) {
        if !self.awaits(&asked, &work) {
            return;
        }
        match reply {
            Reply::Shown(update) => self.show(asked, &work, *update),
            Reply::Failed(error) => self.fail(work, error),
            Reply::Checked(step, verdict) => self.keep_verdict(step, verdict),
            Reply::Smaller(state) => {
                if let Some(reduction) = &mut self.reduction {
                    reduction.smallest = Some(state.into());
                }
            }
            Reply::Reduced(state) => {
                self.reduction = None;
                self.open_reduced(state.into());
            }
            Reply::LessonChecked(mistakes) => self.keep_mistakes(mistakes),
            Reply::Progress(_) | Reply::Printed(_) => {}
        }
    }

    pub(super) fn fail(&mut self, work: Work, error: Error) {
        match work {
            Work::Show(_) => {
                self.error = Some(error);
                self.progress = None;
            }
            Work::Check(step) => self.keep_verdict(step, verdict::inconclusive(&error.message)),
            Work::Reduce(_) => {
                self.stop_reduction();
                self.screen.notify(error.message);
            }
            Work::Print => self.screen.notify(error.message),
            Work::CheckLesson(_) => self.keep_mistakes(vec![error]),
        }
    }

    fn show(&mut self, asked: State, work: &Work, mut update: Update) {
        if asked == self.state && *work == self.showing() {
            self.state.event = update.caption.event;
            self.sought = None;
        }
        let is_same_selection = asked.selection == self.state.selection
            && asked.selection_step == self.state.selection_step;
        if let Some(inspection) = update.inspection.as_ref().filter(|_| is_same_selection) {
            // A value's name can change from step to step, and the selection follows it.
            self.state.selection = Some(inspection.name.clone());
            self.state.selection_step = inspection.other_step;
            if std::mem::take(&mut self.is_finding) {
                self.state.folded.retain(|header| !inspection.hidden_by.contains(header));
            }
        }
        let shown = &mut self.shown;
        shown.overview = update.overview.take().or(shown.overview.take());
        shown.scenes = update.scenes.take().or(shown.scenes.take());
        shown.diff = update.diff.take().or(shown.diff.take());
        shown.run = update.run.take().or(shown.run.take());
        if asked.source == self.state.source {
            shown.opened = self.document.opened;
        }
        shown.state = asked;
        shown.update = update;
        self.error = None;
        self.progress = None;
    }

    fn keep_verdict(&mut self, step: usize, verdict: Verdict) {
        self.verdicts.resize(self.verdicts.len().max(step + 1), None);
        self.verdicts[step] = Some(verdict);
    }

    fn keep_mistakes(&mut self, mistakes: Vec<Error>) {
        if let Some(lesson) = &mut self.lesson {
            lesson.add_mistakes(mistakes);
        }
    }
}
