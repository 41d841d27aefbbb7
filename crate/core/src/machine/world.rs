//! What all the lanes of a run share.

use std::ops::ControlFlow;

use super::buffers::Buffers;
use super::heap::Heap;
use super::lane_set::LaneSet;
use super::registers::Cells;
use super::variables::Variables;
use super::{Inputs, Location, Oracle, Outcome, Stop, TraceEntry};

/// Takes a printed line, with its line break, and says whether the run is to go on.
pub type LineHandler<'a> = dyn FnMut(&str) -> ControlFlow<()> + 'a;

pub(super) struct World<'a> {
    pub inputs: &'a Inputs,
    pub oracle: &'a mut Oracle,
    pub buffers: Buffers<'a>,
    pub variables: Variables<'a>,
    pub heap: Heap,
    /// Takes what is printed, in place of the outcome and the traces.
    pub output: Option<&'a mut LineHandler<'a>>,
    /// What each lane's last call gave back.
    pub results: Vec<Cells>,
    /// The lanes whose outputs are dropped.
    pub discarded: LaneSet,
    pub outcome: Outcome,
    cells_in_traces: usize,
}

impl<'a> World<'a> {
    pub fn new(inputs: &'a Inputs, oracle: &'a mut Oracle, cell_limit: usize) -> Self {
        Self {
            inputs,
            oracle,
            buffers: Buffers::new(inputs),
            variables: Variables::default(),
            heap: Heap::new(cell_limit),
            output: None,
            results: vec![Cells::new(); inputs.lanes],
            discarded: LaneSet::default(),
            outcome: Outcome { traces: vec![Vec::new(); inputs.lanes], ..Outcome::default() },
            cells_in_traces: 0,
        }
    }

    /// Roughly how much memory it takes.
    pub fn cell_count(&self) -> usize {
        4 * self.buffers.word_count()
            + 16 * self.variables.node_count()
            + self.oracle.answer_count()
            + self.heap.cell_count()
            + self.cells_in_traces
            + 8 * self.outcome.written.len()
    }

    pub fn add_to_trace(&mut self, entry: TraceEntry) {
        self.cells_in_traces += 4 + entry.operands.len();
        self.outcome.traces[entry.site.lane].push(entry);
    }

    pub fn into_outcome(mut self, stop: Option<Stop>) -> Outcome {
        self.buffers.report(&mut self.outcome);
        self.variables.report(&mut self.outcome, self.oracle);
        self.outcome.written.retain(|location, _| match *location {
            Location::Output { lane, .. } | Location::Variable { lane: Some(lane), .. } => {
                !self.discarded.contains(lane)
            }
            _ => true,
        });
        Outcome { stop, ..self.outcome }
    }
}
