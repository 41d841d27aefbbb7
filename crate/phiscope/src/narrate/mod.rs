//! The words for the passes' events, and what to light up beside them.

mod constants;
mod dominance;
mod gotos;
mod loops;
mod phis;
mod values;

use std::fmt::Display;

use phiscope_core::event::{Event, Recorder};
use phiscope_core::ir::{Block, Function, Module, Table, User, Value};
use phiscope_core::text::{ShortForm, Text};
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::identity::Keys;
use crate::lights::{Light, Lights};
use crate::steps::Steps;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    pub lights: Lights,
    /// The algorithm's state after this decision: a name and a value each.
    pub state: Vec<(String, String)>,
}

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
    let (mut after, mut recorder) = (Module::clone(&before.module), Recorder::on(wanted_phi));
    steps.apply(step, &mut after, Some((before.index, &mut recorder)));
    Story { dropped: recorder.dropped, ..tell(&before, &after, &recorder.events) }
}

/// One sentence for each event.
pub fn tell(before: &Frame, after: &Module, events: &[Event]) -> Story {
    let func = &after.functions[before.index];
    let (old_form, form, homes) = (before.short_form(), ShortForm::new(after, func), func.homes());
    let mut narrator = Narrator {
        old: before.func(),
        func,
        old_form,
        old_homes: before.func().homes(),
        form,
        keys: &before.keys,
        sentence: Sentence::default(),
    };
    let (mut dominance, mut phis, mut gotos, mut story) = (
        dominance::Progress::default(),
        phis::Progress::default(),
        gotos::Progress::default(),
        Story::default(),
    );
    for event in events {
        let text = match event {
            Event::Dominance(event) => dominance.tell(&mut narrator, event),
            Event::Phi(event) => phis.tell(&mut narrator, event),
            Event::Goto(event) => gotos.tell(&mut narrator, event),
            Event::Loop(event) => loops::tell(&mut narrator, event),
            Event::Constant(event) => constants::tell(&mut narrator, event),
            Event::Value(event) => values::tell(&mut narrator, event),
        };
        if let Some(phi) = event.placed_phi() {
            story.ghosts.push(Ghost {
                phi,
                block: homes[phi],
                text: narrator.form.instruction(phi),
                sentence: story.sentences.len(),
            });
        }
        story.sentences.push(Sentence { text, ..std::mem::take(&mut narrator.sentence) });
    }
    story
}

/// Naming a block or a value through this also lights it.
struct Narrator<'a> {
    old: &'a Function,
    /// After the step. It knows all that `old` does, as ids are never reused.
    func: &'a Function,
    old_form: ShortForm<'a>,
    old_homes: Table<Value, Option<Block>>,
    form: ShortForm<'a>,
    keys: &'a Keys,
    sentence: Sentence,
}

impl Narrator<'_> {
    fn label(&self, block: Block) -> String {
        self.func[block].label.to_string()
    }

    fn labels(&self, blocks: &[Block]) -> String {
        listed(blocks.iter().map(|&block| self.label(block)))
    }

    fn block(&mut self, block: Block, light: Light) -> String {
        self.sentence.lights.blocks.push((self.keys.block(block), light));
        self.label(block)
    }

    fn blocks(&mut self, blocks: &[Block], light: Light) -> String {
        self.sentence
            .lights
            .blocks
            .extend(blocks.iter().take(256).map(|&block| (self.keys.block(block), light)));
        self.labels(blocks)
    }

    fn value(&mut self, value: Value) -> String {
        self.sentence.lights.values.push(self.keys.value(value));
        let inst = &self.func[value];
        match inst.is_literal() && !inst.label.is_named() {
            true => self
                .form
                .instruction(value)
                .string
                .split_once(" = ")
                .map(|(_, literal)| literal.to_owned())
                .unwrap_or_default(),
            false => self.func.value_name(value).to_string(),
        }
    }

    /// As it read before the step, if it was there.
    fn instruction(&mut self, value: Value) -> String {
        self.sentence.lights.values.push(self.keys.value(value));
        let form = if self.old.insts.get(value).is_some() { &self.old_form } else { &self.form };
        let text = form.instruction(value).string;
        let folded = text.split_once(" = ").filter(|_| form.is_hidden(value));
        format!("`{}`", folded.map_or(&*text, |(_, expression)| expression))
    }

    fn user(&mut self, user: User) -> String {
        match user {
            User::Inst(value) => self.instruction(value),
            User::Condition(block) => {
                format!("the `if` at the end of {}", self.block(block, Light::Related))
            }
        }
    }

    fn state(&mut self, name: impl Display, value: impl Display) {
        self.sentence.state.push((name.to_string(), value.to_string()));
    }
}

/// Items of a list, and rows of a state, that are shown.
const SHOWN: usize = 16;

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let mut shown: Vec<_> = items.take(SHOWN).collect();
    shown.extend((count > SHOWN).then(|| format!("{} more", count - SHOWN)));
    match shown.pop() {
        None => "none".into(),
        Some(only) if shown.is_empty() => only,
        Some(last) => format!("{} and {last}", shown.join(", ")),
    }
}

pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The form of a verb that suits this many subjects.
fn agreeing<'a, T>(subjects: &[T], singular: &'a str, plural: &'a str) -> &'a str {
    if subjects.len() == 1 { singular } else { plural }
}
