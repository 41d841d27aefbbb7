//! The instructions that address memory by a number: buffers by the byte, and outputs by the slot.
//!
//! A load from an undefined address gives an undefined value. A store to one stops the run.

use super::action::{ByteAccess, Memory, OutputAccess};
use super::buffers::ByteAddress;
use super::plan::{ValuePlan, has_component, written_components};
use super::registers::Cells;
use super::wave::{Wave, defined};
use super::{Location, Observation, Site, Space, Stop};
use crate::ir::{Inst, Operand};
use crate::opcode::{Cell, Opcode};

impl Wave<'_> {
    pub(super) fn load_bytes(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        planned: &ValuePlan,
        lane: usize,
    ) -> Cells {
        let mut cells = Cells::new();
        let Some(first) = self.address(access, &inst.operands, planned.size.bits, lane) else {
            return cells;
        };
        for at in 0..planned.size.width {
            let address =
                ByteAddress { is_float: has_component(planned.floats, at), ..first.advanced(at) };
            cells.push(self.world.buffers.load(address, self.first_lane + lane, self.world.oracle));
        }
        cells
    }

    pub(super) fn store_bytes(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        mask: u16,
        site: Site,
    ) -> Result<(), Stop> {
        let lane = self.lane_of(site);
        let stored = &inst.operands[0];
        let size = self.size_of(stored);
        let first = defined(self.address(access, &inst.operands[1..], size.bits, lane), site)?;
        let order = self.world.outcome.steps;
        for at in written_components(size, mask) {
            let cell = self.read(stored, at, lane);
            self.world.buffers.store(first.advanced(at), cell, site, order, self.world.oracle);
        }
        Ok(())
    }

    /// Returns what the memory held. Lanes take their turns in order.
    pub(super) fn atomic(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        opcode: Option<Opcode>,
        site: Site,
    ) -> Result<Cell, Stop> {
        let lane = self.lane_of(site);
        let size = inst.size;
        let address = defined(self.address(access, &inst.operands[..2], size.bits, lane), site)?;
        let old = self.world.buffers.load(address, site.lane, self.world.oracle);
        let given = self.read(&inst.operands[2], 0, lane);
        let new = if let Some(opcode) = opcode {
            opcode.evaluate(size, [size.bits; 4], 0, &|operand, _| [old, given][operand])
        } else if let Some(swapped_in) = inst.operands.get(3) {
            let is_expected = defined(old, site)? == defined(given, site)?;
            if is_expected { self.read(swapped_in, 0, lane) } else { old }
        } else {
            given
        };
        self.world.buffers.store(address, new, site, self.world.outcome.steps, self.world.oracle);
        Ok(old)
    }

    pub(super) fn buffer_size(&mut self, buffer: &Operand, lane: usize) -> Cell {
        let buffer = self.read_as_number(buffer, lane)?;
        Some(self.world.buffers.size(buffer, self.world.oracle))
    }

    pub(super) fn store_output(
        &mut self,
        inst: &Inst,
        access: OutputAccess,
        site: Site,
    ) -> Result<(), Stop> {
        let slot = access.base.wrapping_add(self.read_defined(&inst.operands[1], site)?);
        let stored = &inst.operands[0];
        let size = self.size_of(stored);
        let order = self.world.outcome.steps;
        for at in written_components(size, access.mask) {
            let cell = self.read(stored, at, self.lane_of(site));
            let component = access.first_component + at;
            let location = Location::Output { lane: site.lane, slot, component };
            let observation = Observation::new(cell, size.bits, None, site, order);
            self.world.outcome.written.insert(location, observation);
        }
        Ok(())
    }

    /// `operands` are the buffer, if the memory has several, and then the offset.
    fn address(
        &self,
        access: ByteAccess,
        operands: &[Operand],
        bits: u8,
        lane: usize,
    ) -> Option<ByteAddress> {
        let space = match access.memory {
            Memory::Storage => Space::Storage(self.read_as_number(&operands[0], lane)?),
            Memory::Uniform => Space::Uniform(self.read_as_number(&operands[0], lane)?),
            Memory::Scratch => Space::Scratch(self.first_lane + lane),
            Memory::Flat(space) => space,
        };
        let offset = self.read(operands.last()?, 0, lane)?;
        let byte = (offset << access.shift).wrapping_add(access.base);
        Some(ByteAddress { space, byte, bits, is_float: false })
    }
}
