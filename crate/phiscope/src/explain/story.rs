//! From the events of a step to its sentences.

use phiscope_core::driver::{Recording, Remark};
use phiscope_core::ir::{Block, Module, Value};
use phiscope_core::pass::Kind;
use phiscope_core::pipeline::Invocation;
use phiscope_core::recorder::{Event, Recorder};
use phiscope_core::text::Text;
use phiscope_core::verify::Violation;
use phiscope_protocol::Sentence;
use phiscope_protocol::panel::Panel;

use super::explanation::Explanation;
use super::narrator::Narrator;
use super::panel::{Events, Panels};
use super::script::Script;
use super::summary::Summary;
use crate::frame::{Frame, lines_of_row};

#[derive(Default)]
pub struct Story {
    /// One for each event, but for those about what the notation does not show.
    pub sentences: Vec<Sentence>,
    /// The phis that the step makes, to be drawn in the graph from before it.
    pub ghosts: Vec<Ghost>,
    /// Events past the limit.
    pub dropped: usize,
    /// Only if the pass has one, and all of its events were recorded.
    pub summary: Option<Summary>,
    pub backdrop: Backdrop,
    pub(crate) script: Script,
    /// What an analysis has written on the graph is its result, if all of it was recorded.
    pub(crate) keeps_script: bool,
    pub(super) keeps_panel: bool,
    /// For each sentence, the index of its event.
    pub(super) told_events: Vec<usize>,
    pub(super) panels: Option<Panels>,
}

/// The graph that a step's decisions are drawn on.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Backdrop {
    #[default]
    Before,
    /// For a pass that makes blocks, and shows them one by one.
    After,
}

impl Backdrop {
    /// The step that has the graph for the decisions of this one.
    pub fn step(self, step: usize) -> usize {
        match self {
            Self::Before => step.saturating_sub(1),
            Self::After => step,
        }
    }
}

pub struct Ghost {
    pub phi: Value,
    /// `None` if the step removes it again.
    pub block: Option<Block>,
    pub text: Text,
    /// Of the source.
    pub lines: Vec<u32>,
    /// The index of the sentence that places it.
    pub sentence: usize,
}

/// Words one type of event. It lasts for one step, so it can keep the algorithm's state.
pub trait Teller: Default + 'static {
    type Event: Event;

    fn tell(&mut self, n: &mut Narrator, event: &Self::Event) -> String;

    /// The one instruction that the event is about, if it is worth no words where that is not shown.
    /// An exercise needs a sentence for each event, so its teller must name none.
    fn subject(_event: &Self::Event) -> Option<Value> {
        None
    }
}

/// A [`Teller`] with its type of event hidden, so that tellers can share a list.
pub trait AnyTeller {
    /// `None` for an event of another type.
    fn try_tell(&mut self, n: &mut Narrator, event: &dyn Event) -> Option<String>;

    fn subject_of(&self, event: &dyn Event) -> Option<Value>;
}

pub type NewTeller = fn() -> Box<dyn AnyTeller>;

pub fn teller<T: Teller>() -> Box<dyn AnyTeller> {
    Box::new(T::default())
}

impl<T: Teller> AnyTeller for T {
    fn try_tell(&mut self, n: &mut Narrator, event: &dyn Event) -> Option<String> {
        let event = event.downcast::<T::Event>()?;
        Some(self.tell(n, event))
    }

    fn subject_of(&self, event: &dyn Event) -> Option<Value> {
        T::subject(event.downcast()?)
    }
}

/// A pass that was run again on a copy of a frame, with the recorder on.
pub struct Replay {
    pub before: Frame,
    pub after: Module,
    pub recorder: Recorder,
    pub refusal: Option<Remark>,
}

impl Replay {
    /// `violations` are those of the frame's module.
    pub fn new(
        before: &Frame,
        invocation: &Invocation,
        violations: &[Violation],
        wanted_phi: Option<Value>,
    ) -> Self {
        let mut after = Module::clone(&before.module);
        let mut recorder = Recorder::on(wanted_phi);
        let recording = Recording { function: before.index, recorder: &mut recorder };
        let applied = invocation.apply(&mut after, violations, Some(recording));
        Self { before: before.clone(), after, recorder, refusal: applied.refusal }
    }

    pub fn narrator(&self) -> Narrator<'_> {
        Narrator::new(&self.before, &self.after)
    }
}

impl Story {
    pub(super) fn new(replay: Replay, explanation: &Explanation, tellers: &[NewTeller]) -> Self {
        let mut story = Self::of_sentences(&replay, tellers);
        let is_whole = story.dropped == 0 && !story.sentences.is_empty();
        let is_analysis = explanation.pass.kind == Kind::Analysis;
        story.backdrop = explanation.backdrop;
        story.keeps_script = is_whole && is_analysis;
        story.keeps_panel = is_whole && (is_analysis || explanation.keeps_panel);
        if let Some(summarize) = explanation.summary.filter(|_| is_whole) {
            let events = Events::of_finished(&replay.recorder.events);
            story.summary = summarize(&mut replay.narrator(), &events);
        }
        story.panels = explanation.panel.map(|draw| Panels::new(replay, draw));
        story
    }

    /// At a decision, or else when the pass is done.
    pub fn panel(&self, sentence: Option<usize>) -> Option<Panel> {
        let panels = self.panels.as_ref()?;
        let panel = match sentence {
            Some(sentence) => panels.at(sentence, &self.told_events),
            None if self.keeps_panel => panels.at_end(),
            None => return None,
        };
        (!panel.parts.is_empty()).then_some(panel)
    }

    pub(super) fn of_sentences(replay: &Replay, tellers: &[NewTeller]) -> Self {
        let recorder = &replay.recorder;
        let mut tellers: Vec<_> = tellers.iter().map(|new_teller| new_teller()).collect();
        let mut narrator = replay.narrator();
        let mut story = Self { dropped: recorder.dropped, ..Self::default() };
        for (index, event) in recorder.events.iter().enumerate() {
            let subject = tellers.iter().find_map(|teller| teller.subject_of(&**event));
            if subject.is_some_and(|value| narrator.is_plumbing(value)) {
                continue;
            }
            let text = words_for(&**event, &mut tellers, &mut narrator);
            let mut sentence = narrator.finish_sentence(text);
            if let Some(phi) = event.placed_phi() {
                sentence.lines = narrator.func.lines(phi).own.into_iter().collect();
                story.ghosts.push(Ghost {
                    phi,
                    block: narrator.def_blocks[phi],
                    text: narrator.form.instruction(phi),
                    lines: lines_of_row(narrator.func, &[phi]),
                    sentence: story.sentences.len(),
                });
            }
            story.sentences.push(sentence);
            story.told_events.push(index);
        }
        story.script = narrator.script;
        story
    }
}

fn words_for(event: &dyn Event, tellers: &mut [Box<dyn AnyTeller>], n: &mut Narrator) -> String {
    for teller in tellers {
        if let Some(text) = teller.try_tell(n, event) {
            return text;
        }
    }
    panic!("no teller has words for {event:?}")
}
