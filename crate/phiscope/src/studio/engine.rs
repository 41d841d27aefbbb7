//! The worker's whole job: it owns the modules, and answers each state with what has changed.

use std::rc::Rc;

use phiscope_core::machine::{Machine, Watched};
use phiscope_core::text::{print_mesa, print_short};

use super::memo::{Memo, of_function, of_source, of_steps, of_verdicts};
use super::messages::{Parcel, Reply, Request, RunView, Showing, Update, Work};
use super::run_view::run_view;
use super::summary::{caption, overview};
use crate::find::Selected;
use crate::frame::Frame;
use crate::inputs::Asked;
use crate::inspect::{self, Inspection};
use crate::narrate::{self, Story};
use crate::reproducer::{self, Target};
use crate::scene::{self, Extras};
use crate::source::Source;
use crate::state::{Overlay, State, Tab};
use crate::steps::Steps;
use crate::{Error, Verdict, VerdictKind, diff, exercise, lesson, verdict};

#[derive(Default)]
pub struct Engine {
    state: State,
    source: Memo<Rc<Source>>,
    steps: Memo<Rc<Steps>>,
    story: Memo<Rc<Story>>,
    watched: Option<Watched>,
    sent: Sent,
    held: Option<Held>,
}

/// What the page already has.
#[derive(Default)]
struct Sent {
    overview: Memo<()>,
    run: Memo<()>,
    diff: Memo<()>,
    scenes: Memo<()>,
}

/// The selection as the page was last told it, and what it stands for.
struct Held {
    name: String,
    step: Option<usize>,
    selected: Selected,
}

/// A step with more instructions than this is replayed for its decisions only on request.
const EAGER_STORY: usize = 4_000;

impl Engine {
    /// `send` gets the replies that say more is to come.
    pub fn answer(&mut self, request: Request, send: &mut dyn FnMut(Reply)) -> Reply {
        let source = request.source.map_or_else(|| self.state.source.clone(), Rc::from);
        let old = std::mem::replace(&mut self.state, State { source, ..request.state });
        // An id means nothing in another program, so the selection goes by its name there.
        if of_steps(&old) != of_steps(&self.state) || old.function != self.state.function {
            self.held = None;
        }
        self.work(request.work, send).unwrap_or_else(Reply::Failed)
    }

    fn work(&mut self, work: Work, send: &mut dyn FnMut(Reply)) -> Result<Reply, Error> {
        match work {
            Work::Show(showing) => {
                let steps = self.steps(send)?;
                Ok(Reply::Shown(Box::new(self.show(&steps, &showing))))
            }
            Work::Check(step) => {
                let steps = self.steps(send)?;
                Ok(Reply::Checked(step, self.check(&steps, step)))
            }
            Work::Reduce(step) => {
                let steps = self.steps(send)?;
                self.reduce(&steps, step, send)
            }
            Work::Print => {
                let steps = self.steps(send)?;
                let print = if self.state.mesa_syntax { print_mesa } else { print_short };
                Ok(Reply::Printed(print(&steps.module(steps.nearest(self.state.step)))))
            }
            Work::CheckLesson(pages) => Ok(Reply::LessonChecked(lesson::check(&pages))),
        }
    }

    fn steps(&mut self, send: &mut dyn FnMut(Reply)) -> Result<Rc<Steps>, Error> {
        let state = &self.state;
        let source = self.source.get(of_source(state), || {
            Source::open_text(&state.source, state.language).map(Rc::new)
        })?;
        self.steps.get(of_steps(state), || {
            Steps::new(source, state, &mut |text| send(Reply::Progress(text.into()))).map(Rc::new)
        })
    }

    fn check(&self, steps: &Steps, step: usize) -> Verdict {
        let read = Asked::also(&self.state.inputs, &steps.source);
        let asked = read.as_ref().unwrap_or(&Asked::Usual);
        let mut verdict = match step < steps.list.len() {
            true => verdict::of_step(steps, step, asked),
            false => verdict::of_machines(steps, asked),
        };
        let has_run = matches!(verdict.kind, VerdictKind::Agrees | VerdictKind::Inconclusive);
        if has_run && read.is_err() {
            verdict.summary += "; the inputs on the Run tab cannot be read, and were not tried";
        }
        verdict
    }

    fn reduce(
        &self,
        steps: &Steps,
        step: usize,
        send: &mut dyn FnMut(Reply),
    ) -> Result<Reply, Error> {
        let target = if step < steps.list.len() { Target::Step(step) } else { Target::Machines };
        let mut progress = |state: &State| send(Reply::Smaller(Parcel::from(state.clone())));
        let asked = Asked::also(&self.state.inputs, &steps.source).unwrap_or(Asked::Usual);
        let smallest = reproducer::shrink(steps, &self.state, &asked, target, &mut progress)?;
        Ok(Reply::Reduced(smallest.into()))
    }

    fn show(&mut self, steps: &Steps, showing: &Showing) -> Update {
        let step = steps.nearest(self.state.step);
        let mut state = State { step: Some(step), ..self.state.clone() };
        if state.exercise.is_some() {
            state = State {
                overlays: vec![Overlay::Unmarked],
                exercise: state.exercise.clone(),
                ..of_function(&state)
            };
        }
        let frame = Frame::new(steps, step, state.function.as_deref());
        let story = self.story(steps, step, &state);
        if let Some((story, words)) = story.as_ref().zip(showing.sought.as_deref()) {
            state.event = story.sentences.iter().position(|sentence| sentence.text.contains(words));
        }
        let last_sentence = story.as_ref().and_then(|story| story.sentences.len().checked_sub(1));
        state.event = state.event.zip(last_sentence).map(|(event, last)| event.min(last));
        if let Some(story) = &story {
            unfold_for_decision(steps, step, story, &mut state);
        }

        let mut update = Update {
            step,
            caption: caption(steps, step, &frame, story.as_deref(), state.event),
            ..Update::default()
        };
        if self.sent.overview.is_stale(of_steps(&state)) {
            update.overview = Some(Rc::new(overview(steps)));
        }
        let ran = State {
            step: state.step,
            function: state.function.clone(),
            lane: state.lane,
            wave: state.machine() == Machine::Wave,
            ..of_verdicts(&state)
        };
        if state.tab == Tab::Run && self.sent.run.is_stale(ran.clone()) {
            update.run = Some(Rc::new(self.run(steps, &frame, &state)));
        }
        let compared = State { compared: state.compared, ..of_function(&state) };
        if state.tab == Tab::Diff
            && self.sent.diff.is_stale(State { mesa_syntax: state.mesa_syntax, ..compared.clone() })
        {
            update.diff = Some(Rc::new(diff::diff(steps, step, &state)));
        }
        let drawn = if state.tab == Tab::Run { State { tab: Tab::Run, ..ran } } else { compared };
        let (overlays, folded) = (state.overlays.clone(), state.folded.clone());
        if self.sent.scenes.is_stale(State {
            overlays,
            folded,
            event: state.event.map(|_| 0),
            exercise: state.exercise.clone(),
            ..drawn
        }) {
            update.scenes = Some(self.scenes(steps, step, &state, story.as_deref()));
        }
        update.inspection = self.inspect(steps, step, &state);
        let answer = showing.answer.as_deref();
        update.sheet =
            state.exercise.as_ref().map(|exercise| exercise::sheet(&frame, exercise, answer));
        update.functions = frame.module.functions.iter().map(|func| func.name.clone()).collect();
        update.function = frame.func().name.clone();
        update.offers = showing.wants_offers.then(|| exercise::offers(&frame));
        update
    }

    fn story(&mut self, steps: &Steps, step: usize, state: &State) -> Option<Rc<Story>> {
        let is_wanted =
            state.event.is_some() || step == 0 || steps.list[step - 1].instructions <= EAGER_STORY;
        let tell = || Ok(Rc::new(narrate::story(steps, step, state.function.as_deref(), None)));
        is_wanted.then(|| self.story.get(of_function(state), tell).ok())?
    }

    fn scenes(
        &self,
        steps: &Steps,
        step: usize,
        state: &State,
        story: Option<&Story>,
    ) -> (Rc<scene::Scene>, Option<Rc<scene::Scene>>) {
        let mut unmarked = state.clone();
        unmarked.overlays.push(Overlay::Unmarked);
        let build = |step, state, extras| Rc::new(scene::build(steps, step, state, &extras));
        match (story.filter(|_| state.event.is_some()), state.tab) {
            // Decisions are drawn over the graph from before the pass.
            (Some(story), _) => {
                (build(step - 1, &unmarked, Extras { ghosts: &story.ghosts, lane: None }), None)
            }
            (None, Tab::Run) => {
                (build(step, &unmarked, Extras { ghosts: &[], lane: self.watched.as_ref() }), None)
            }
            (None, _) => {
                let beside = state.compared.map(|compared| {
                    build(steps.nearest(Some(compared)), &unmarked, Extras::default())
                });
                (build(step, state, Extras::default()), beside)
            }
        }
    }

    fn inspect(&mut self, steps: &Steps, step: usize, state: &State) -> Option<Inspection> {
        let name = state.selection.as_ref()?;
        let is_same = |held: &Held| held.name == *name && held.step == state.selection_step;
        let held = self.held.take().filter(is_same).map(|held| held.selected);
        let (selected, inspection) = inspect::inspect(steps, step, state, name, held);
        self.held = selected.or(held).map(|selected| Held {
            name: inspection.name.clone(),
            step: inspection.other_step,
            selected,
        });
        Some(inspection)
    }

    fn run(&mut self, steps: &Steps, frame: &Frame, state: &State) -> Result<RunView, Error> {
        self.watched = None;
        let (view, lane) = run_view(&steps.source, frame, state)?;
        self.watched = Some(lane);
        Ok(view)
    }
}

/// Opens the folded loops in which the current decision is made.
fn unfold_for_decision(steps: &Steps, step: usize, story: &Story, state: &mut State) {
    let Some(event) = state.event.filter(|_| !state.folded.is_empty()) else { return };
    let before = Frame::new(steps, step - 1, state.function.as_deref());
    let hiding = scene::headers_around(&before, &story.sentences[event].lights);
    state.folded.retain(|header| !hiding.contains(header));
}
