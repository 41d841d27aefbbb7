//! Bril's heap, which checks every access.

use super::{Site, Stop};
use crate::opcode::Cell;

#[derive(Clone, Copy)]
pub(super) enum HeapAction {
    Allocate,
    Free,
    Load,
    Store,
}

/// A pointer has the allocation's number above a biased 32-bit offset.
pub(super) struct Heap {
    allocations: Vec<Option<Allocation>>,
    cell_count: usize,
    cell_limit: usize,
}

struct Allocation {
    cells: Vec<Cell>,
    site: Site,
}

const BIAS: u32 = 1 << 31;

impl Heap {
    pub fn new(cell_limit: usize) -> Self {
        Self { allocations: Vec::new(), cell_count: 0, cell_limit }
    }

    pub fn len(&self) -> usize {
        self.cell_count + 3 * self.allocations.len()
    }

    /// `operand` is the size of an allocation, or else a pointer.
    pub fn act(
        &mut self,
        action: HeapAction,
        operand: u64,
        stored: Cell,
        site: Site,
    ) -> Result<Cell, Stop> {
        match action {
            HeapAction::Allocate => self.allocate(operand, site).map(Some),
            _ => self.access(action, operand, stored).map_err(|why| Stop::Error(site, why.into())),
        }
    }

    /// Where the oldest memory that is still held was allocated.
    pub fn first_leak(&self) -> Option<Site> {
        Some(self.allocations.iter().flatten().next()?.site)
    }

    fn allocate(&mut self, length: u64, site: Site) -> Result<u64, Stop> {
        if length as i64 <= 0 {
            return Err(Stop::Error(site, "the size of an allocation must be positive".into()));
        }
        if self.len() as u64 + length > self.cell_limit as u64 {
            return Err(Stop::OutOfMemory);
        }
        self.cell_count += length as usize;
        self.allocations.push(Some(Allocation { cells: vec![None; length as usize], site }));
        Ok((self.allocations.len() as u64) << 32 | u64::from(BIAS))
    }

    fn access(
        &mut self,
        action: HeapAction,
        pointer: u64,
        stored: Cell,
    ) -> Result<Cell, &'static str> {
        let number = ((pointer >> 32) as usize).wrapping_sub(1);
        let offset = (pointer as u32).wrapping_sub(BIAS) as usize;
        let allocation = self.allocations.get_mut(number).ok_or("this is not a pointer")?;
        let cells = &mut allocation.as_mut().ok_or("the memory has been freed")?.cells;
        let cell = cells.get_mut(offset).ok_or("the pointer is out of bounds")?;
        match action {
            HeapAction::Store => *cell = stored,
            HeapAction::Free if offset != 0 => {
                return Err("only the start of an allocation can be freed");
            }
            HeapAction::Free => {
                self.cell_count -= cells.len();
                *allocation = None;
            }
            _ => return Ok(*cell),
        }
        Ok(None)
    }
}
