//! Every way in which the model changes.

use std::rc::Rc;

use phiscope::Error;
use phiscope::studio::{
    Reply, State, Update, Work, link, of_steps, of_verdicts, reproducer, verdict,
};

use super::{Attempt, Draft, Lesson, Model, Pane, Screen};

pub enum Action {
    /// Replaces the program, in an entry of the history of its own.
    Open(State),
    /// What the address bar, the history or a draft held.
    Restore {
        state: State,
        draft: Option<String>,
    },
    /// A file, or a paste that replaces all of the text.
    Bring {
        source: Rc<[u8]>,
        is_in_editor: bool,
    },
    /// SPIR-V as text, or why it cannot be read.
    Converted {
        binary: Rc<[u8]>,
        text: Result<String, String>,
    },
    Type(String),
    Change(Box<dyn FnOnce(&mut State)>),
    /// Back undoes it.
    EditPipeline {
        pipeline: String,
        step: Option<usize>,
    },
    Arrange(Box<dyn FnOnce(&mut Screen)>),
    StepBy(isize),
    DecisionBy(isize),
    /// A clicker has only two keys, so in a presentation they go through steps and decisions alike.
    Advance(isize),
    Play,
    /// The beat of playing.
    Tick,
    /// A block or a value was clicked.
    Pick(Option<String>),
    Submit(bool),
    /// `starts` is false when a link has already brought the page's state.
    LessonLoaded {
        lesson: Lesson,
        starts: bool,
    },
    LessonPage(usize),
    Drafts(Vec<Draft>),
    /// The user has deleted the draft of the open program.
    Disown,
    Reduce,
    StopReducing,
    Notice(String),
    Progress(String),
    Replied {
        asked: Box<State>,
        work: Work,
        reply: Reply,
    },
    /// A worker crashed or was stopped.
    Lost {
        work: Work,
        reason: String,
    },
}

impl Model {
    pub fn apply(&mut self, action: Action) {
        let before = self.state.clone();
        self.perform(action);
        if of_verdicts(&before) != of_verdicts(&self.state) {
            self.verdicts.clear();
            self.reducing = None;
        }
        if before.exercise != self.state.exercise || before.source != self.state.source {
            self.attempt = Attempt::default();
        }
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Open(state) => self.open(state),
            Action::Restore { state, draft } => {
                self.replace(state);
                (self.document.is_own, self.document.draft) = (draft.is_some(), draft);
            }
            Action::Bring { source, is_in_editor } => self.bring(source, is_in_editor),
            Action::Converted { binary, .. } if binary != self.state.source => {}
            Action::Converted { text: Ok(text), .. } => {
                (self.state.source, self.state.language) = (text.into_bytes().into(), None);
                self.document.loaded += 1;
            }
            Action::Converted { text: Err(reason), .. } => self.error = Some(Error::whole(reason)),
            Action::Type(text) => {
                self.document.is_own = true;
                self.change(|state| state.source = text.into_bytes().into());
            }
            Action::Change(change) => self.change(change),
            Action::EditPipeline { pipeline, step } => {
                self.document.entries += 1;
                self.change(|state| (state.pipeline, state.step) = (pipeline, step));
            }
            Action::Arrange(arrange) => arrange(&mut self.screen),
            Action::StepBy(offset) if self.state.exercise.is_none() => {
                let step = self.step().saturating_add_signed(offset).min(self.last_step());
                self.change(|state| (state.step, state.event) = (Some(step), None));
            }
            Action::DecisionBy(offset) if self.state.exercise.is_none() => {
                self.screen.is_playing = false;
                self.decision_by(offset);
            }
            Action::Advance(offset) if self.state.exercise.is_none() => self.advance(offset),
            Action::StepBy(_) | Action::DecisionBy(_) | Action::Advance(_) => {}
            Action::Play => {
                self.screen.is_playing ^= self.state.exercise.is_none();
                self.perform(Action::Tick);
            }
            Action::Tick if self.screen.is_playing => {
                self.decision_by(1);
                self.screen.is_playing = self.state.event.is_some();
            }
            Action::Tick => {}
            Action::Pick(name) => self.pick(name),
            Action::Submit(is_submitted) => self.attempt.is_submitted = is_submitted,
            Action::LessonLoaded { lesson, starts } => {
                self.lesson = Some(lesson);
                if starts {
                    self.turn_to(0);
                }
            }
            Action::LessonPage(page) => self.turn_to(page),
            Action::Drafts(drafts) => self.drafts = drafts,
            Action::Disown => (self.document.is_own, self.document.draft) = (false, None),
            Action::Reduce => self.reducing = Some(self.state.clone()),
            Action::StopReducing => {
                let smallest = self.reducing.take().filter(|best| best.source != self.state.source);
                smallest.into_iter().for_each(|state| self.open_reduced(state));
            }
            Action::Notice(notice) => self.screen.notice = Some(notice),
            Action::Progress(progress) => self.progress = Some(progress),
            Action::Replied { asked, work, reply } => self.receive(*asked, work, reply),
            Action::Lost { work, reason } => self.fail(work, Error::whole(reason)),
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut State)) {
        let before = self.state.clone();
        change(&mut self.state);
        let has_moved = of_steps(&before) != of_steps(&self.state)
            || (before.step, &before.function) != (self.state.step, &self.state.function);
        // A decision belongs to one step, unless both were set together.
        if has_moved && before.event == self.state.event {
            self.state.event = None;
        }
        self.screen.is_playing &= !has_moved;
        self.sought = None;
    }

    fn open(&mut self, state: State) {
        self.replace(state);
        self.document.entries += 1;
        self.screen.pane = Pane::Stage;
    }

    fn replace(&mut self, state: State) {
        if state.source != self.state.source {
            self.document.opened += 1;
            self.document.loaded += 1;
        }
        (self.document.is_own, self.document.draft) = (false, None);
        self.error.take_if(|_| state != self.state);
        (self.state, self.sought) = (state, None);
        (self.screen.is_playing, self.screen.notice) = (false, None);
    }

    fn bring(&mut self, source: Rc<[u8]>, is_in_editor: bool) {
        let text = str::from_utf8(&source).unwrap_or_default();
        if link::is_link(text) {
            // The editor shows the link itself just now, whatever comes of it.
            self.document.loaded += 1;
            return match link::decode(text) {
                Ok(state) => self.open(state),
                Err(error) => self.screen.notice = Some(error.message),
            };
        }
        let (loaded, pane) = (self.document.loaded, self.screen.pane);
        let pipeline = self.state.pipeline.clone();
        let mut state = State { source, pipeline, step: Some(0), ..State::default() };
        reproducer::follow_comments(&mut state);
        self.open(state);
        self.document.is_own = true;
        if is_in_editor {
            (self.document.loaded, self.screen.pane) = (loaded, pane);
        }
    }

    fn open_reduced(&mut self, state: State) {
        let lines = state.source.iter().filter(|&&byte| byte == b'\n').count();
        self.open(state);
        self.document.is_own = true;
        self.screen.notice =
            Some(format!("Reduced to {lines} lines. Back returns to the original."));
    }

    /// Each step's decisions come before its result.
    fn advance(&mut self, offset: isize) {
        let has_decisions = self.shown.update.caption.event_count.is_some_and(|count| count > 0);
        match (self.state.event, offset > 0) {
            _ if !self.screen.is_presenting => self.perform(Action::StepBy(offset)),
            (None, true) if self.step() < self.last_step() => {
                self.perform(Action::StepBy(1));
                self.state.event = Some(0);
            }
            (None, true) => {}
            (None, false) if !has_decisions => self.perform(Action::StepBy(-1)),
            (Some(0), false) => self.perform(Action::StepBy(-1)),
            _ => self.perform(Action::DecisionBy(offset)),
        }
    }

    /// Past either end lies the step's result.
    fn decision_by(&mut self, offset: isize) {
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

    fn pick(&mut self, name: Option<String>) {
        if self.state.exercise.is_none() {
            return self.state.selection = name;
        }
        let sheet = self.shown.update.sheet.as_ref().and_then(|sheet| sheet.as_ref().ok());
        let is_choice = |name: &String| sheet.is_some_and(|sheet| sheet.choices.contains(name));
        if let Some(name) = name.filter(is_choice).filter(|_| !self.attempt.is_submitted) {
            toggle(&mut self.attempt.picked, name);
        }
    }

    fn turn_to(&mut self, page: usize) {
        let Some(lesson) = self.lesson.as_ref().filter(|lesson| page < lesson.pages.len()) else {
            return;
        };
        let sought = lesson.pages[page].decision.clone();
        match lesson.state_at(page) {
            Ok(state) => {
                self.open(state);
                self.sought = sought;
            }
            Err(error) => {
                self.screen.notice = Some(format!("Page {} of the lesson: {error}", page + 1));
            }
        }
    }

    fn receive(&mut self, asked: State, work: Work, reply: Reply) {
        let is_current = of_verdicts(&asked) == of_verdicts(&self.state);
        match reply {
            Reply::Shown(update) => self.show(asked, &work, *update),
            Reply::Failed(error) if is_current || matches!(work, Work::Show { .. }) => {
                self.fail(work, error);
            }
            _ if !is_current => {}
            Reply::Checked(step, verdict) => self.keep_verdict(step, verdict),
            Reply::Smaller(state) => self.reducing = self.reducing.take().and(Some(state.into())),
            Reply::Reduced(state) => {
                if self.reducing.take().is_some() {
                    self.open_reduced(state.into());
                }
            }
            Reply::Progress(_) | Reply::Printed(_) | Reply::Failed(_) => {}
        }
    }

    fn show(&mut self, asked: State, work: &Work, mut update: Update) {
        // A value's name can change from step to step, and the selection follows it.
        if let Some(inspection) = update.inspection.as_ref()
            && asked.selection == self.state.selection
        {
            self.state.selection = Some(inspection.name.clone());
        }
        if asked == self.state && *work == self.showing() {
            (self.state.event, self.sought) = (update.caption.event, None);
        }
        let shown = &mut self.shown;
        shown.overview = update.overview.take().or(shown.overview.take());
        shown.scenes = update.scenes.take().or(shown.scenes.take());
        shown.diff = update.diff.take().or(shown.diff.take());
        shown.run = update.run.take().or(shown.run.take());
        if asked.source == self.state.source {
            shown.opened = self.document.opened;
        }
        (shown.state, shown.update) = (asked, update);
        (self.error, self.progress) = (None, None);
    }

    fn fail(&mut self, work: Work, error: Error) {
        match work {
            Work::Show { .. } => (self.error, self.progress) = (Some(error), None),
            Work::Check(step) => self.keep_verdict(step, verdict::inconclusive(&error.message)),
            Work::Reduce | Work::Print => {
                self.perform(Action::StopReducing);
                self.screen.notice = Some(error.message);
            }
        }
    }

    fn keep_verdict(&mut self, step: usize, verdict: phiscope::Verdict) {
        self.verdicts.resize(self.verdicts.len().max(step + 1), None);
        self.verdicts[step] = Some(verdict);
    }
}

pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|other| *other == item) {
        Some(at) => _ = list.remove(at),
        None => list.push(item),
    }
}
