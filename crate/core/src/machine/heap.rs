//! A heap that checks every access.

use super::{RunError, Site, Stop};
use crate::opcode::Cell;

/// A pointer has the allocation's number, from 1, above a biased 32-bit offset.
pub struct Heap {
    allocations: Vec<Allocation>,
    allocated_cells: usize,
    cell_limit: usize,
}

struct Allocation {
    /// Empty once it is freed.
    cells: Vec<Cell>,
    site: Site,
}

/// Keeps a pointer that strays below its allocation from becoming one to another.
const BIAS: u32 = 1 << 31;

impl Heap {
    pub fn new(cell_limit: usize) -> Self {
        Self { allocations: Vec::new(), allocated_cells: 0, cell_limit }
    }

    /// Roughly how much memory it takes.
    pub fn cell_count(&self) -> usize {
        self.allocated_cells + 3 * self.allocations.len()
    }

    pub fn allocate(&mut self, length: u64, site: Site) -> Result<u64, Stop> {
        if length as i64 <= 0 {
            return Err(Stop::Error(site, RunError::AllocationNotPositive));
        }
        if self.cell_count() as u64 + length > self.cell_limit as u64 {
            return Err(Stop::OutOfMemory);
        }
        self.allocated_cells += length as usize;
        self.allocations.push(Allocation { cells: vec![None; length as usize], site });
        Ok((self.allocations.len() as u64) << 32 | u64::from(BIAS))
    }

    pub fn free(&mut self, pointer: u64) -> Result<(), RunError> {
        if self.cell(pointer).is_none() {
            return Err(self.fault(pointer));
        }
        if offset(pointer) != 0 {
            return Err(RunError::FreeInsideAllocation);
        }
        let freed = std::mem::take(&mut self.allocations[allocation_index(pointer)].cells);
        self.allocated_cells -= freed.len();
        Ok(())
    }

    /// Where the oldest memory that is still held was allocated.
    pub fn first_leak(&self) -> Option<Site> {
        Some(self.allocations.iter().find(|allocation| !allocation.cells.is_empty())?.site)
    }

    #[inline(always)]
    pub fn cell(&mut self, pointer: u64) -> Option<&mut Cell> {
        let allocation = self.allocations.get_mut(allocation_index(pointer))?;
        allocation.cells.get_mut(offset(pointer))
    }

    /// Why a pointer leads to no cell.
    #[cold]
    pub fn fault(&self, pointer: u64) -> RunError {
        match self.allocations.get(allocation_index(pointer)) {
            None => RunError::NotAPointer,
            Some(allocation) if allocation.cells.is_empty() => RunError::UseAfterFree,
            Some(_) => RunError::OutOfBounds,
        }
    }
}

fn allocation_index(pointer: u64) -> usize {
    ((pointer >> 32) as usize).wrapping_sub(1)
}

fn offset(pointer: u64) -> usize {
    (pointer as u32).wrapping_sub(BIAS) as usize
}
