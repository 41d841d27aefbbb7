//! Where the values of all calls in progress are held.
//!
//! A uniform value is written for every lane, active or not. A divergent boolean is a bit mask,
//! which an instruction writes whole. Those two rules are what LCSSA protects a program from.

use smallvec::SmallVec;

use super::lane_set::LaneSet;
use super::plan::{FunctionPlan, ValuePlan};
use crate::ir::Operand;
use crate::opcode::Cell;

/// The components of one value.
pub(super) type Cells = SmallVec<[Cell; 4]>;

pub(super) struct Registers {
    /// By call, then component, then lane.
    cells: Vec<Cell>,
    lanes: usize,
}

/// The registers of one call.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub plan: &'a FunctionPlan,
    base: usize,
}

impl Registers {
    pub fn new(lanes: usize) -> Self {
        Self { cells: Vec::new(), lanes }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// All its values start undefined.
    pub fn open<'a>(&mut self, plan: &'a FunctionPlan) -> Window<'a> {
        let base = self.cells.len();
        self.cells.resize(base + plan.cell_count * self.lanes, None);
        Window { plan, base }
    }

    pub fn close(&mut self, window: Window) {
        self.cells.truncate(window.base);
    }

    pub fn read(&self, window: Window, operand: &Operand, at: u8, lane: usize) -> Cell {
        let planned = &window.plan.values[operand.value];
        let component = operand.swizzle.get(at);
        if component >= planned.size.width {
            return None;
        }
        self.cells[self.index(window, planned, component) + lane]
    }

    pub fn write(&mut self, window: Window, planned: &ValuePlan, at: u8, lane: usize, cell: Cell) {
        let first = self.index(window, planned, at);
        if planned.is_divergent {
            self.cells[first + lane] = cell;
        } else {
            self.cells[first..first + self.lanes].fill(cell);
        }
    }

    /// Ends an instruction that the `active` lanes have run.
    pub fn clear_idle_lanes_of_mask(
        &mut self,
        window: Window,
        planned: &ValuePlan,
        active: LaneSet,
    ) {
        let is_mask = self.lanes > 1 && planned.is_divergent && planned.size.bits == 1;
        if !is_mask {
            return;
        }
        for lane in (0..self.lanes).filter(|&lane| !active.contains(lane)) {
            for at in 0..planned.size.width {
                self.write(window, planned, at, lane, Some(0));
            }
        }
    }

    /// Of the component's cell for the first lane.
    fn index(&self, window: Window, planned: &ValuePlan, component: u8) -> usize {
        window.base + (planned.offset as usize + usize::from(component)) * self.lanes
    }
}
