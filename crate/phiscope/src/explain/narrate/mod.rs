//! The words for the passes' events, and what to light up beside them.

mod constants;
mod dominance;
mod flow;
mod gotos;
mod loops;
mod narrator;
mod phis;
mod values;
mod wording;

use phiscope_core::event::{Event, Recorder};
use phiscope_core::ir::{Block, Module, Value};
use phiscope_core::text::Text;
use phiscope_protocol::Sentence;
use phiscope_protocol::wording::counted;

pub use wording::listed;

use crate::timeline::{Frame, Steps};
use narrator::Narrator;

#[derive(Default)]
pub struct Story {
    pub sentences: Vec<Sentence>,
    /// The phis that the step makes, to be drawn in the graph from before it.
    pub ghosts: Vec<Ghost>,
    /// Events past the limit.
    pub dropped: usize,
}

pub struct Ghost {
    pub phi: Value,
    pub block: Option<Block>,
    pub text: Text,
    pub sentence: usize,
}

/// Runs the step's pass again, with the recorder on.
pub fn story(
    steps: &Steps,
    step: usize,
    function: Option<&str>,
    wanted_phi: Option<Value>,
) -> Story {
    if steps.pass_name(step).is_none() {
        return Story::default();
    }
    let before = Frame::new(steps, step - 1, function);
    let mut after = Module::clone(&before.module);
    let mut recorder = Recorder::on(wanted_phi);
    steps.apply(step, &mut after, Some((before.index, &mut recorder)));
    Story { dropped: recorder.dropped, ..tell(&before, &after, &recorder.events) }
}

/// One sentence for each event.
pub fn tell(before: &Frame, after: &Module, events: &[Event]) -> Story {
    let mut narrator = Narrator::new(before, after);
    let mut dominance = dominance::Progress::default();
    let mut phis = phis::Progress::default();
    let mut gotos = gotos::Progress::default();
    let mut story = Story::default();
    for event in events {
        let text = match event {
            Event::Dominance(event) => dominance.tell(&mut narrator, event),
            Event::Phi(event) => phis.tell(&mut narrator, event),
            Event::Goto(event) => gotos.tell(&mut narrator, event),
            Event::Loop(event) => loops::tell(&mut narrator, event),
            Event::Constant(event) => constants::tell(&mut narrator, event),
            Event::Value(event) => values::tell(&mut narrator, event),
            Event::Flow(event) => flow::tell(&mut narrator, event),
        };
        if let Some(phi) = event.placed_phi() {
            story.ghosts.push(Ghost {
                phi,
                block: narrator.def_blocks[phi],
                text: narrator.form.instruction(phi),
                sentence: story.sentences.len(),
            });
        }
        story.sentences.push(narrator.finish_sentence(text));
    }
    story
}
