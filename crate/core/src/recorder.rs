//! Collects the decisions that passes report. They are plain data: the words live elsewhere.

use std::any::Any;
use std::fmt::Debug;

use crate::ir::Value;
use crate::limits;

/// One decision. Each algorithm declares a type of its own for these, beside its code.
pub trait Event: Any + Debug {
    /// The phi that this decision makes, if it makes one.
    fn placed_phi(&self) -> Option<Value> {
        None
    }
}

impl dyn Event {
    /// The event as its own type, if that is `E`.
    pub fn downcast<E: Event>(&self) -> Option<&E> {
        (self as &dyn Any).downcast_ref()
    }
}

#[derive(Debug, Default)]
pub struct Recorder {
    is_on: bool,
    pub events: Vec<Box<dyn Event>>,
    /// How many came after the first [`limits::EVENTS`].
    pub dropped: usize,
    /// The event that places this phi is kept even past the limit.
    wanted_phi: Option<Value>,
}

impl Recorder {
    pub fn off() -> Self {
        Self::default()
    }

    pub fn on(wanted_phi: Option<Value>) -> Self {
        Self { is_on: true, wanted_phi, ..Self::default() }
    }

    /// Only reporting may depend on this: a pass takes the same course, watched or not.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// For a pass that throws its work away, and with it what the events speak of.
    pub fn discard_events(&mut self) {
        self.events.clear();
        self.dropped = 0;
    }

    /// While the recorder is off, the event is not even built.
    #[inline]
    pub fn note<E: Event>(&mut self, build_event: impl FnOnce() -> E) {
        if !self.is_on {
            return;
        }
        if self.events.len() < limits::EVENTS {
            self.events.push(Box::new(build_event()));
            return;
        }
        self.dropped += 1;
        if self.wanted_phi.is_some() {
            let event = build_event();
            if event.placed_phi() == self.wanted_phi {
                self.events.push(Box::new(event));
            }
        }
    }
}

/// The start of a list that could be too long to keep in every event.
#[derive(Clone, Debug)]
pub struct Excerpt<T> {
    pub items: Vec<T>,
    pub left_out: usize,
}

impl<T> Excerpt<T> {
    const ITEMS: usize = 32;

    /// Builds no more items than it keeps.
    pub fn new(count: usize, all: impl Iterator<Item = T>) -> Self {
        let items: Vec<_> = all.take(Self::ITEMS).collect();
        Self { left_out: count - items.len(), items }
    }
}
