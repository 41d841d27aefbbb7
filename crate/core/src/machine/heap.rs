//! Bril's heap, which checks every access.

use crate::limits;
use crate::opcode::Cell;

#[derive(Clone, Copy)]
pub(super) enum HeapAction {
    Allocate,
    Free,
    Load,
    Store,
}

/// A pointer has the allocation's number above a biased 32-bit offset.
#[derive(Default)]
pub(super) struct Heap {
    allocations: Vec<Option<Vec<Cell>>>,
    cell_count: usize,
}

const BIAS: u32 = 1 << 31;

impl Heap {
    pub fn len(&self) -> usize {
        self.cell_count + 2 * self.allocations.len()
    }

    /// `operand` is the size of an allocation, or else a pointer.
    pub fn act(
        &mut self,
        action: HeapAction,
        operand: u64,
        stored: Cell,
    ) -> Result<Cell, &'static str> {
        if let HeapAction::Allocate = action {
            return self.allocate(operand).map(Some);
        }
        let number = ((operand >> 32) as usize).wrapping_sub(1);
        let offset = (operand as u32).wrapping_sub(BIAS) as usize;
        let allocation = self.allocations.get_mut(number).ok_or("this is not a pointer")?;
        let cells = allocation.as_mut().ok_or("the memory has been freed")?;
        let cell = cells.get_mut(offset).ok_or("the pointer is out of bounds")?;
        match action {
            HeapAction::Store => *cell = stored,
            HeapAction::Free if offset != 0 => {
                return Err("only the start of an allocation can be freed");
            }
            HeapAction::Free => self.cell_count -= allocation.take().map_or(0, |cells| cells.len()),
            _ => return Ok(*cell),
        }
        Ok(None)
    }

    fn allocate(&mut self, length: u64) -> Result<u64, &'static str> {
        if !(1..limits::MACHINE_CELLS as u64).contains(&length) {
            return Err(
                "the size of an allocation must be positive, and within the machine's limit",
            );
        }
        self.cell_count += length as usize;
        self.allocations.push(Some(vec![None; length as usize]));
        Ok((self.allocations.len() as u64) << 32 | u64::from(BIAS))
    }
}
