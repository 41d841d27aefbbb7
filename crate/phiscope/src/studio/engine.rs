//! The worker's whole job: it owns the modules, and answers each state with what has changed.

use std::rc::Rc;

use phiscope_core::machine::{Inputs, Location, Space, Watched};
use phiscope_core::text::{print_mesa, print_short};

use super::messages::{Parcel, Reply, Request, RunView, Update, Work};
use super::summary::{caption, overview};
use crate::frame::Frame;
use crate::inspect::{self, Selected};
use crate::narrate::{self, Story};
use crate::scene::{self, Extras, Light, Lights};
use crate::source::Source;
use crate::state::{Overlay, State, Tab};
use crate::steps::Steps;
use crate::{Error, Verdict, diff, exercise, inputs, reproducer, run, verdict};

#[derive(Default)]
pub struct Engine {
    state: State,
    source: Memo<Rc<Source>>,
    steps: Memo<Rc<Steps>>,
    story: Memo<Rc<Story>>,
    watched: Option<Watched>,
    sent: Sent,
    /// The name that was last resolved, and what to.
    selected: Option<(String, Selected)>,
}

/// What the page already has.
#[derive(Default)]
struct Sent {
    overview: Memo<()>,
    run: Memo<()>,
    diff: Memo<()>,
    scenes: Memo<()>,
}

/// A result, and the part of the state that it depends on.
struct Memo<T>(Option<(State, T)>);

/// A step with more instructions than this is replayed for its decisions only on request.
const EAGER_STORY: usize = 4_000;

impl Engine {
    /// `send` gets the replies that say more is to come.
    pub fn answer(&mut self, request: Request, send: &mut dyn FnMut(Reply)) -> Reply {
        let source = request.source.map_or_else(|| self.state.source.clone(), Rc::from);
        let old = std::mem::replace(&mut self.state, State { source, ..request.state });
        // An id means nothing in another program, so the selection goes by its name there.
        if of_steps(&old) != of_steps(&self.state) || old.function != self.state.function {
            self.selected = None;
        }
        let reply = self.steps(send).and_then(|steps| match request.work {
            Work::Show { answer, sought } => {
                let update = self.show(&steps, answer.as_deref(), sought.as_deref());
                Ok(Reply::Shown(Box::new(update)))
            }
            Work::Check(step) => Ok(Reply::Checked(step, self.check(&steps, step))),
            Work::Reduce => self.reduce(&steps, send),
            Work::Print => {
                let print = if self.state.mesa_syntax { print_mesa } else { print_short };
                Ok(Reply::Printed(print(&steps.module(steps.nearest(self.state.step)))))
            }
        });
        reply.unwrap_or_else(Reply::Failed)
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

    /// Inputs that cannot be read are reported on the Run tab, and seeded ones stand in.
    fn given(&self, steps: &Steps) -> Option<Inputs> {
        inputs::given(&self.state.inputs, &steps.source).ok().flatten()
    }

    fn check(&self, steps: &Steps, step: usize) -> Verdict {
        let given = self.given(steps);
        match step < steps.list.len() {
            true => verdict::of_step(steps, step, given.as_ref()),
            false => verdict::of_machines(steps, given.as_ref()),
        }
    }

    fn reduce(&self, steps: &Steps, send: &mut dyn FnMut(Reply)) -> Result<Reply, Error> {
        let mut progress = |state: &State| send(Reply::Smaller(Parcel::from(state.clone())));
        let state =
            reproducer::shrink(steps, &self.state, self.given(steps).as_ref(), &mut progress)?;
        Ok(Reply::Reduced(state.into()))
    }

    fn show(&mut self, steps: &Steps, answer: Option<&[String]>, sought: Option<&str>) -> Update {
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
        if let Some((story, words)) = story.as_ref().zip(sought) {
            state.event = story.sentences.iter().position(|sentence| sentence.text.contains(words));
        }
        let last_sentence = story.as_ref().and_then(|story| story.sentences.len().checked_sub(1));
        state.event = state.event.zip(last_sentence).map(|(event, last)| event.min(last));

        let mut update = Update {
            step,
            caption: caption(steps, step, story.as_deref(), state.event),
            ..Update::default()
        };
        if self.sent.overview.is_stale(of_steps(&state)) {
            update.overview = Some(Rc::new(overview(steps)));
        }
        let ran = State {
            step: state.step,
            function: state.function.clone(),
            lane: state.lane,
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
        update.inspection = self.inspect(steps, step, &frame, &state);
        update.sheet =
            state.exercise.as_ref().map(|exercise| exercise::sheet(&frame, exercise, answer));
        update.functions = frame.module.functions.iter().map(|func| func.name.clone()).collect();
        update.function = frame.func().name.clone();
        update.variables = frame
            .func()
            .declared
            .iter()
            .take(64)
            .map(|&local| frame.func().locals[local].name.clone())
            .collect();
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

    fn inspect(
        &mut self,
        steps: &Steps,
        step: usize,
        frame: &Frame,
        state: &State,
    ) -> Option<inspect::Inspection> {
        let name = state.selection.as_ref()?;
        let held = self
            .selected
            .as_ref()
            .filter(|(resolved, _)| resolved == name)
            .map(|&(_, selected)| selected);
        let shows_frontier = state.overlays.contains(&Overlay::Frontier);
        let look = |selected| {
            Some((selected, inspect::inspect(steps, step, frame, selected, shows_frontier)?))
        };
        let Some((selected, inspection)) =
            held.and_then(look).or_else(|| look(inspect::find(frame, name)?))
        else {
            return Some(inspect::Inspection {
                name: name.clone(),
                facts: vec!["It is not in the function at this step.".into()],
                ..Default::default()
            });
        };
        self.selected = Some((inspection.name.clone(), selected));
        Some(inspection)
    }

    fn run(&mut self, steps: &Steps, frame: &Frame, state: &State) -> Result<RunView, Error> {
        const LISTED: usize = 256;
        self.watched = None;
        let given = inputs::given(&state.inputs, &steps.source)?
            .unwrap_or_else(|| inputs::defaults(&steps.source));
        let mut run = run::run(&frame.module, &given, state.machine(), Some(frame.index))?;
        let (func, watched) = (frame.func(), std::mem::take(&mut run.outcome.watched));
        let path_text = |lane: &Watched| {
            let labels = lane.path.iter().take(LISTED).map(|&block| func[block].label.to_string());
            labels
                .chain((lane.path.len() > LISTED).then(|| "…".into()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let paths = watched.iter().map(path_text).collect();
        let chosen =
            watched.into_iter().take(state.lane.saturating_add(1)).next_back().unwrap_or_default();
        let keys: Vec<_> =
            chosen.path.iter().map(|&block| frame.keys.block(block)).chain([0]).collect();
        let edges = keys.windows(2).map(|pair| (pair[0], pair[1])).collect();
        let lights = Lights {
            blocks: keys.iter().map(|&key| (key, Light::Context)).collect(),
            edges,
            values: Vec::new(),
        };
        self.watched = Some(chosen);
        let buffer = |(&index, words): (&u64, &Vec<u32>)| {
            let is_written =
                |at| run.outcome.written.contains_key(&Location::Word(Space::Storage(index), at));
            (
                index,
                words
                    .iter()
                    .zip(0..)
                    .take(LISTED)
                    .map(|(&word, at)| (word as i32, is_written(at)))
                    .collect(),
            )
        };
        let (buffers, effects) =
            (run.after.buffers.iter().map(buffer).collect(), run.other_effects(&frame.module));
        let printed = run.outcome.printed.chars().take(64 * LISTED).collect();
        Ok(RunView {
            inputs: inputs::to_json(&run.before),
            buffers,
            printed,
            effects,
            stop: run.stop,
            paths,
            lights,
        })
    }
}

fn of_source(state: &State) -> State {
    State { source: state.source.clone(), language: state.language, ..State::default() }
}

/// The part of a state that the list of steps depends on.
pub fn of_steps(state: &State) -> State {
    State {
        pipeline: state.pipeline.clone(),
        shader: state.shader,
        dump: state.dump,
        ..of_source(state)
    }
}

/// The part of a state that the verdicts depend on.
pub fn of_verdicts(state: &State) -> State {
    State { inputs: state.inputs.clone(), wave: state.wave, ..of_steps(state) }
}

fn of_function(state: &State) -> State {
    State { step: state.step, function: state.function.clone(), ..of_steps(state) }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memo<T> {
    fn get(&mut self, key: State, compute: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        // The old result goes first, as two of them may not fit in memory.
        self.0.take_if(|(known, _)| *known != key);
        match &self.0 {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(self.0.insert((key, compute()?)).1.clone()),
        }
    }
}

impl Memo<()> {
    fn is_stale(&mut self, key: State) -> bool {
        self.0.replace((key.clone(), ())).is_none_or(|(known, ())| known != key)
    }
}
