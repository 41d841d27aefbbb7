//! What the page shows of a state. The large parts are sent only when they have changed.

use std::rc::Rc;

use phiscope_core::ir::Notation;
use phiscope_core::machine::Watched;
use phiscope_protocol::panel::Panel;
use phiscope_protocol::{
    DiffLine, Error, Exercise, LineIndex, Machine, Overlay, Overview, Program, RunView, Running,
    Scenes, Showing, State, Syntax, Tab, Update, View,
};

use super::inspect::overlay_hint;
use super::memo::Memo;
use super::run_view::run_view;
use super::selection::Selection;
use super::summary::{caption, lines_with_code, overview};
use crate::explain::{self, Story};
use crate::frame::{Frame, lines_by_function};
use crate::scene::{self, Extras};
use crate::timeline::Steps;

#[derive(Default)]
pub struct Screen {
    story: Memo<FrameKey, Rc<Story>>,
    selection: Selection,
    /// By the step that is the dump. It may take a replay, so it is kept from pass to pass.
    lines_of_dump: Memo<(Program, usize), Vec<u32>>,
    /// What the chosen lane did in the last run that was sent.
    lane: Option<Watched>,
    /// The keys of what the page already has.
    sent_overview: Option<Program>,
    sent_line_index: Option<(Program, usize)>,
    sent_run: Option<RunKey>,
    sent_diff: Option<DiffKey>,
    sent_scenes: Option<SceneKey>,
}

/// One function at one step.
#[derive(Clone, PartialEq)]
struct FrameKey {
    program: Program,
    notation: Notation,
    step: usize,
    function: Option<String>,
}

#[derive(Clone, PartialEq)]
struct RunKey {
    frame: FrameKey,
    inputs: String,
    machine: Machine,
    lane: usize,
}

#[derive(PartialEq)]
struct DiffKey {
    frame: FrameKey,
    compared: Option<usize>,
    syntax: Option<Syntax>,
}

#[derive(PartialEq)]
struct SceneKey {
    frame: FrameKey,
    /// On the Run tab, the graph shows a lane's values.
    run: Option<RunKey>,
    compared: Option<usize>,
    overlays: Vec<Overlay>,
    folded: Vec<String>,
    /// All decisions of a step share one graph.
    shows_decisions: bool,
    exercise: Option<Exercise>,
}

/// A step with more instructions than this is replayed for its decisions only on request.
const EAGER_STORY: usize = 4_000;

impl Screen {
    pub fn show(&mut self, steps: &Steps, state: &State, showing: &Showing) -> Update {
        let mut view = without_hints(&state.view);
        let step = steps.nearest(view.step);
        view.function = view.function.or_else(|| steps.focus(step));
        let frame_key = FrameKey {
            program: state.program.clone(),
            notation: steps.notation,
            step,
            function: view.function.clone(),
        };
        let frame = steps.frame(step, view.function.as_deref());

        let story = self.story(steps, &frame_key, &view);
        let story = story.as_deref();
        view.event = story.and_then(|story| decision_to_show(story, &view, showing));
        unfold_for_decision(steps, step, story, &mut view);

        let overview = self.new_overview(steps, &state.program);
        let run = self.new_run(steps, &frame, &frame_key, &state.running, &view);
        let diff = self.new_diff(steps, &frame_key, &view);
        let scenes = self.new_scenes(steps, &frame_key, &view, story);
        let inspection = self.selection.inspect(steps, &state.program, step, &view);
        let answer = showing.answer.as_deref();
        Update {
            overview,
            scenes,
            diff,
            run,
            line_index: self.new_line_index(steps, &state.program, step),
            step,
            caption: caption(steps, step, &frame, story, view.event),
            panel: story.and_then(|story| panel(story, &view)),
            hint: overlay_hint(&view, inspection.as_ref()),
            inspection,
            sheet: view.exercise.as_ref().map(|exercise| explain::sheet(&frame, exercise, answer)),
            functions: frame.module.functions.iter().map(|func| func.name.clone()).collect(),
            function: frame.func().name.clone(),
            offers: showing.wants_offers.then(|| explain::offers(&frame)),
        }
    }

    fn story(&mut self, steps: &Steps, frame_key: &FrameKey, view: &View) -> Option<Rc<Story>> {
        let is_large =
            frame_key.step > 0 && steps.counts[frame_key.step - 1].instructions > EAGER_STORY;
        if is_large && view.event.is_none() {
            return None;
        }
        let tell = || Rc::new(steps.story(frame_key.step, frame_key.function.as_deref(), None));
        Some(self.story.get_or_make(frame_key.clone(), tell))
    }

    fn new_overview(&mut self, steps: &Steps, program: &Program) -> Option<Rc<Overview>> {
        if self.sent_overview.as_ref() == Some(program) {
            return None;
        }
        self.sent_overview = Some(program.clone());
        Some(Rc::new(overview(steps)))
    }

    fn new_line_index(
        &mut self,
        steps: &Steps,
        program: &Program,
        step: usize,
    ) -> Option<Rc<LineIndex>> {
        let key = Some((program.clone(), step));
        if self.sent_line_index == key {
            return None;
        }
        self.sent_line_index = key;
        let dump = steps.last_dump(step);
        let find = || lines_with_code(steps, dump);
        let at_first = self.lines_of_dump.get_or_make((program.clone(), dump), find);
        Some(Rc::new(LineIndex { functions: lines_by_function(&steps.module(step)), at_first }))
    }

    fn new_run(
        &mut self,
        steps: &Steps,
        frame: &Frame,
        frame_key: &FrameKey,
        running: &Running,
        view: &View,
    ) -> Option<Rc<Result<RunView, Error>>> {
        let key = RunKey {
            frame: frame_key.clone(),
            inputs: running.inputs.clone(),
            machine: running.machine(),
            lane: view.lane,
        };
        if view.tab != Tab::Run || self.sent_run.as_ref() == Some(&key) {
            return None;
        }
        self.sent_run = Some(key);
        self.lane = None;
        match run_view(&steps.source, steps.shader, frame, running, view.lane) {
            Ok((run, lane)) => {
                self.lane = Some(lane);
                Some(Rc::new(Ok(run)))
            }
            Err(error) => Some(Rc::new(Err(error))),
        }
    }

    fn new_diff(
        &mut self,
        steps: &Steps,
        frame_key: &FrameKey,
        view: &View,
    ) -> Option<Rc<Vec<DiffLine>>> {
        let key =
            DiffKey { frame: frame_key.clone(), compared: view.compared, syntax: view.syntax };
        if view.tab != Tab::Diff || self.sent_diff.as_ref() == Some(&key) {
            return None;
        }
        self.sent_diff = Some(key);
        Some(Rc::new(scene::diff(steps, frame_key.step, view)))
    }

    /// It comes after the run, whose lane it may show.
    fn new_scenes(
        &mut self,
        steps: &Steps,
        frame_key: &FrameKey,
        view: &View,
        story: Option<&Story>,
    ) -> Option<Scenes> {
        let key = SceneKey {
            frame: frame_key.clone(),
            run: if view.tab == Tab::Run { self.sent_run.clone() } else { None },
            compared: view.compared,
            overlays: view.overlays.clone(),
            folded: view.folded.clone(),
            shows_decisions: view.event.is_some(),
            exercise: view.exercise.clone(),
        };
        if self.sent_scenes.as_ref() == Some(&key) {
            return None;
        }
        self.sent_scenes = Some(key);
        Some(self.scenes(steps, frame_key.step, view, story))
    }

    fn scenes(&self, steps: &Steps, step: usize, view: &View, story: Option<&Story>) -> Scenes {
        let mut unmarked = view.clone();
        unmarked.overlays.push(Overlay::UNMARKED);
        let build = |step, view, extras| Rc::new(scene::build(steps, step, view, &extras));
        let main = || match story {
            Some(story) => Rc::new(scene::build_told(steps, step, view, story)),
            None => build(step, view, Extras::default()),
        };
        if view.event.is_some() {
            return Scenes { main: main(), compared: None };
        }
        if view.tab == Tab::Run {
            let extras = Extras { lane: self.lane.as_ref(), ..Extras::default() };
            return Scenes { main: build(step, &unmarked, extras), compared: None };
        }
        let other_step = view.compared.map(|compared| steps.nearest(Some(compared)));
        Scenes {
            main: main(),
            compared: other_step.map(|other| build(other, &unmarked, Extras::default())),
        }
    }
}

/// It stands beside one graph, and would give an exercise away.
fn panel(story: &Story, view: &View) -> Option<Rc<Panel>> {
    let shows_two = view.compared.is_some() && view.event.is_none();
    if view.tab != Tab::Graph || shows_two || view.exercise.is_some() {
        return None;
    }
    story.panel(view.event).map(Rc::new)
}

/// During an exercise, the screen shows only the plain graph. All else might give the answer away.
fn without_hints(view: &View) -> View {
    if view.exercise.is_none() {
        return view.clone();
    }
    View {
        step: view.step,
        function: view.function.clone(),
        exercise: view.exercise.clone(),
        overlays: vec![Overlay::UNMARKED],
        ..View::default()
    }
}

/// The one with the words that a lesson seeks, or else the nearest to the one that the view names.
fn decision_to_show(story: &Story, view: &View, showing: &Showing) -> Option<usize> {
    if let Some(words) = &showing.sought {
        return story.sentences.iter().position(|sentence| sentence.text.contains(words));
    }
    let last = story.sentences.len().checked_sub(1)?;
    view.event.map(|event| event.min(last))
}

/// Opens the folded loops in which the current decision is made.
fn unfold_for_decision(steps: &Steps, step: usize, story: Option<&Story>, view: &mut View) {
    if let Some(story) = story
        && let Some(event) = view.event
        && !view.folded.is_empty()
    {
        let drawn = steps.frame(story.backdrop.step(step), view.function.as_deref());
        let hiding = scene::headers_around(&drawn, &story.sentences[event].lights);
        view.folded.retain(|header| !hiding.contains(header));
    }
}
