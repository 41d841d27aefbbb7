//! What a run leaves behind.

use std::collections::BTreeMap;

use super::run_error::RunError;
use crate::ir::{Block, Size, Table, Value};
use crate::opcode::Cell;

#[derive(Debug, Default)]
pub struct Outcome {
    /// Why the run ended early, if it did.
    pub stop: Option<Stop>,
    /// Every observable location that was written.
    pub written: BTreeMap<Location, Observation>,
    /// Each lane's opaque side effects, in order.
    pub traces: Vec<Vec<TraceEntry>>,
    pub printed: String,
    /// The first contents of the words of storage buffers that were touched.
    pub touched_words: BTreeMap<BufferWord, u32>,
    /// By function.
    pub reached: Vec<Table<Block, bool>>,
    /// One lane wrote what another touched, or an operation involved other lanes.
    pub lanes_interact: bool,
    pub steps: u64,
    pub watched: Vec<Watched>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    OutOfFuel,
    OutOfMemory,
    /// More calls were in progress than [`crate::limits::CALL_DEPTH`].
    OutOfStack,
    /// A branch or an address depended on an undefined value, so anything may follow.
    Undefined(Site),
    Error(Site, RunError),
    /// Whoever takes the printed lines asked for no more.
    Interrupted,
}

/// An instruction, as one lane runs it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Site {
    pub lane: usize,
    pub function: usize,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Word(Space, u64),
    Output {
        lane: usize,
        slot: u64,
        component: u8,
    },
    /// An output has a lane, and storage has none.
    Variable {
        lane: Option<usize>,
        path: String,
        component: u8,
    },
}

/// A word of a storage buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BufferWord {
    pub buffer: u64,
    pub index: u64,
}

/// From here on, the number of a storage buffer is the hash of an opaque descriptor.
pub const NUMBERED_BUFFERS: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Storage(u64),
    Global,
    Uniform(u64),
    PushConstants,
    Shared,
    Scratch(usize),
}

/// The last write to a location.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub bits: u64,
    /// Which of those bits are defined.
    pub defined: u64,
    pub size: u8,
    pub initial: Cell,
    pub writer: Site,
    /// Later writes have higher numbers.
    pub order: u64,
}

#[derive(Clone, Debug)]
pub struct TraceEntry {
    /// Stands for the operation's name and indices.
    pub key: u64,
    pub operands: Vec<TracedOperand>,
    pub site: Site,
}

/// One component of an operand of a side effect.
#[derive(Clone, Copy, Debug)]
pub struct TracedOperand {
    pub cell: Cell,
    /// In bits.
    pub size: u8,
}

/// One lane's view of the watched function.
#[derive(Clone, Debug, Default)]
pub struct Watched {
    pub path: Vec<Block>,
    /// As they were when the function last returned.
    pub values: BTreeMap<Value, Vec<Cell>>,
}

impl Observation {
    pub(super) fn new(cell: Cell, size: u8, initial: Cell, writer: Site, order: u64) -> Self {
        let defined = if cell.is_some() { Size { bits: size, width: 1 }.mask() } else { 0 };
        Self { bits: cell.unwrap_or(0) & defined, defined, size, initial, writer, order }
    }
}
