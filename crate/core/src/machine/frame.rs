//! One call in progress: where each lane waits, and what it brings for the phis there.
//!
//! The earliest block in the text runs next, with the lanes that wait there. A lane that takes a
//! back edge waits for the loop's end, so that is where lanes meet.

use smallvec::SmallVec;

use super::lane_set::LaneSet;
use super::plan::FunctionPlan;
use super::registers::{Registers, Window};
use super::variables::Node;
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Value};
use crate::opcode::Cell;

pub(super) struct CallFrame<'a> {
    /// Its index in the module.
    pub function: usize,
    pub func: &'a Function,
    pub window: Window<'a>,
    lanes: SmallVec<[Waiting; 1]>,
    /// Where to go on when the callee returns.
    pub resume: Option<Cursor>,
    /// The call, in the caller.
    pub call: Value,
    /// Where each local is kept once it has been used: by local, then lane.
    pub roots: Vec<Option<Node>>,
}

/// The instruction that runs next, and the lanes that run it.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub block: Block,
    pub index: usize,
    pub active: LaneSet,
}

struct Waiting {
    /// The lowest runs next. `DONE` once the lane has returned.
    turn: usize,
    block: Block,
    /// The sources of the block's phis, read on leaving the predecessor.
    phi_sources: Vec<Cell>,
}

const DONE: usize = usize::MAX;

impl<'a> CallFrame<'a> {
    /// All lanes wait at the entry.
    pub fn new(
        function: usize,
        func: &'a Function,
        plan: &'a FunctionPlan,
        registers: &mut Registers,
    ) -> Self {
        let width = registers.lanes();
        let at_entry = |_| Waiting { turn: 0, block: func.entry(), phi_sources: Vec::new() };
        Self {
            function,
            func,
            window: registers.open(plan),
            lanes: (0..width).map(at_entry).collect(),
            resume: None,
            call: Value::default(),
            roots: vec![None; func.locals.len() * width],
        }
    }

    /// The other lanes take no part in this call.
    pub fn keep_only(&mut self, active: LaneSet) {
        for (lane, waiting) in self.lanes.iter_mut().enumerate() {
            if !active.contains(lane) {
                waiting.turn = DONE;
            }
        }
    }

    /// The start of the block whose turn it is. `None` when all lanes have returned or halted.
    #[inline]
    pub fn next_block(&self, halted: LaneSet) -> Option<Cursor> {
        let mut turn = DONE;
        let mut block = Function::END;
        let mut active = LaneSet::default();
        for (lane, waiting) in self.lanes.iter().enumerate() {
            if halted.contains(lane) {
                continue;
            }
            if waiting.turn < turn {
                turn = waiting.turn;
                block = waiting.block;
                active = LaneSet::default();
            }
            if waiting.turn == turn && waiting.block == block {
                active.insert(lane);
            }
        }
        if turn == DONE { None } else { Some(Cursor { block, index: 0, active }) }
    }

    /// Phis are a parallel copy, so all their sources are read here, before any is written.
    #[inline]
    pub fn take_edge(&mut self, from: Block, to: Block, lane: usize, registers: &Registers) {
        let waiting = &mut self.lanes[lane];
        waiting.block = to;
        waiting.turn = turn_after_edge(&self.window.plan.cfg, from, to);
        waiting.phi_sources.clear();
        for &phi in self.func.phis(to) {
            let phi = &self.func[phi];
            let source = phi.operands.iter().find(|source| source.pred == from);
            for at in 0..phi.size.width {
                let cell = source.and_then(|source| registers.read(self.window, source, at, lane));
                waiting.phi_sources.push(cell);
            }
        }
    }

    /// `phis` are those of the block at which the lane waits.
    #[inline]
    pub fn write_phis(&self, phis: &[Value], lane: usize, registers: &mut Registers) {
        let mut sources = self.lanes[lane].phi_sources.iter();
        for &phi in phis {
            let planned = &self.window.plan.values[phi];
            for (at, &cell) in (0..planned.size.width).zip(&mut sources) {
                // In a wave, a source that is undefined is never moved into the phi's register.
                if cell.is_some() || registers.lanes() == 1 {
                    registers.write(self.window, planned, at, lane, cell);
                }
            }
        }
    }
}

/// Blocks have the even turns, which leaves the odd one after a loop for its next iteration.
#[inline]
fn turn_after_edge(cfg: &Cfg, from: Block, to: Block) -> usize {
    if to == Function::END {
        return DONE;
    }
    let here = cfg.position(from);
    let there = cfg.position(to);
    if there <= here
        && let Some(repeated) = cfg.structure.innermost_loop(here)
    {
        return 2 * cfg.structure.loops[repeated].last + 1;
    }
    2 * there
}
