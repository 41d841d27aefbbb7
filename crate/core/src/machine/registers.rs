//! Where the values of all calls in progress are held.
//!
//! A uniform value is written for every lane, active or not. A divergent boolean is a bit mask,
//! which an instruction writes whole. Those two rules are what LCSSA protects a program from.

use smallvec::SmallVec;

use super::plan::{Plan, Slot};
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
    pub plan: &'a Plan,
    base: usize,
}

impl Registers {
    pub fn new(lanes: usize) -> Self {
        Self { cells: Vec::new(), lanes }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// All its values start undefined.
    pub fn open<'a>(&mut self, plan: &'a Plan) -> Window<'a> {
        let base = self.cells.len();
        self.cells.resize(base + plan.cell_count * self.lanes, None);
        Window { plan, base }
    }

    pub fn close(&mut self, window: Window) {
        self.cells.truncate(window.base);
    }

    pub fn read(&self, window: Window, operand: &Operand, at: u8, lane: usize) -> Cell {
        let (slot, component) = (&window.plan.slots[operand.value], operand.swizzle.get(at));
        (component < slot.size.width)
            .then(|| self.cells[self.index(window, slot, component) + lane])?
    }

    pub fn write(&mut self, window: Window, slot: &Slot, at: u8, lane: usize, cell: Cell) {
        let first = self.index(window, slot, at);
        match slot.is_divergent {
            true => self.cells[first + lane] = cell,
            false => self.cells[first..first + self.lanes].fill(cell),
        }
    }

    /// Ends an instruction that the `active` lanes have run.
    pub fn clear_idle_lanes_of_mask(&mut self, window: Window, slot: &Slot, active: u64) {
        if self.lanes > 1 && slot.is_divergent && slot.size.bits == 1 {
            for lane in (0..self.lanes).filter(|lane| active >> lane & 1 == 0) {
                (0..slot.size.width).for_each(|at| self.write(window, slot, at, lane, Some(0)));
            }
        }
    }

    fn index(&self, window: Window, slot: &Slot, component: u8) -> usize {
        window.base + (slot.offset as usize + usize::from(component)) * self.lanes
    }
}
