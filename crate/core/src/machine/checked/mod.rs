//! What Bril needs and NIR lacks, by the rules of Bril's reference interpreter: allocation,
//! [`printing`] and characters. No shader uses any of it.

mod printing;

use super::execute::Execution;
use super::{RunError, Stop};
use crate::opcode::Cell;
use printing::character;

impl Execution<'_, '_> {
    pub(super) fn allocate(&mut self) -> Result<Cell, Stop> {
        let length = self.read_defined(&self.inst.operands[0])?;
        self.world.heap.allocate(length, self.site).map(Some)
    }

    pub(super) fn free(&mut self) -> Result<(), Stop> {
        let pointer = self.read_defined(&self.inst.operands[0])?;
        self.world.heap.free(pointer).map_err(|error| Stop::Error(self.site, error))
    }

    pub(super) fn code_point(&self) -> Result<Cell, Stop> {
        let number = self.read_defined(&self.inst.operands[0])?;
        if character(number).is_none() {
            let error = RunError::NoSuchCharacter { code_point: number as i64 };
            return Err(Stop::Error(self.site, error));
        }
        Ok(Some(number & self.inst.size.mask()))
    }
}
