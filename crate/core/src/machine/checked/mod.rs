//! What Bril needs and NIR lacks, by the rules of Bril's reference interpreter: a heap,
//! [`printing`], arithmetic that can fail, and the [`strict`] checks. No shader uses any of it.

mod printing;
mod strict;

use super::action::HeapAction;
use super::wave::Wave;
use super::{RunError, Site, Stop};
use crate::ir::Inst;
use crate::opcode::Cell;
use crate::scalar::signed_value;
use printing::character;

impl Wave<'_> {
    pub(super) fn use_heap(
        &mut self,
        inst: &Inst,
        action: HeapAction,
        site: Site,
    ) -> Result<Cell, Stop> {
        let length_or_pointer = self.read_defined(&inst.operands[0], site)?;
        let result = match action {
            HeapAction::Allocate => {
                return self.world.heap.allocate(length_or_pointer, site).map(Some);
            }
            HeapAction::Load => self.world.heap.load(length_or_pointer),
            HeapAction::Store => {
                let stored = self.read(&inst.operands[1], 0, self.lane_of(site));
                self.world.heap.store(length_or_pointer, stored).map(|()| None)
            }
            HeapAction::Free => self.world.heap.free(length_or_pointer).map(|()| None),
        };
        result.map_err(|error| Stop::Error(site, error))
    }

    pub(super) fn divide(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let size = inst.size;
        let divisor = signed_value(self.read_defined(&inst.operands[1], site)?, size.bits);
        if divisor == 0 {
            return Err(Stop::Error(site, RunError::DivisionByZero));
        }
        let Some(dividend) = self.read(&inst.operands[0], 0, self.lane_of(site)) else {
            return Ok(None);
        };
        let quotient = signed_value(dividend, size.bits).wrapping_div(divisor);
        Ok(Some(quotient as u64 & size.mask()))
    }

    pub(super) fn code_point(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let number = self.read_defined(&inst.operands[0], site)?;
        match character(number) {
            Some(_) => Ok(Some(number & inst.size.mask())),
            None => Err(Stop::Error(site, RunError::NoSuchCharacter { code_point: number as i64 })),
        }
    }
}
