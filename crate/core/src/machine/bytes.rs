//! The instructions that address memory by the byte.
//!
//! A load from an undefined address gives an undefined value. A store to one stops the run.

use super::action::{ByteAccess, Region};
use super::execute::{Cells, Execution, defined};
use super::memory::ByteAddress;
use super::oracle::mix;
use super::step::written_components;
use super::{Space, Stop};
use crate::ir::{Operand, Size};
use crate::opcode::Cell;

impl Execution<'_, '_> {
    pub(super) fn load_bytes(&mut self, access: ByteAccess) -> Cells {
        match self.byte_address(access, &self.inst.operands, self.held.size.bits) {
            Some(first) => self.load_components(first, access.stride.unwrap_or(first.length())),
            None => Cells::new(),
        }
    }

    pub(super) fn store_bytes(&mut self, access: ByteAccess, mask: u16) -> Result<(), Stop> {
        let stored = &self.inst.operands[0];
        let address =
            self.byte_address(access, &self.inst.operands[1..], self.size_of(stored).bits);
        let first = defined(address, self.site)?;
        self.store_components(stored, mask, first, access.stride.unwrap_or(first.length()));
        Ok(())
    }

    pub(super) fn buffer_size(&mut self) -> Cell {
        let buffer = self.storage_buffer(&self.inst.operands[0])?;
        self.world.outcome.took_input = true;
        Some(self.world.memory.size(buffer, self.world.oracle))
    }

    /// Those of the instruction's result, which lie `stride` bytes apart.
    pub(super) fn load_components(&mut self, first: ByteAddress, stride: u64) -> Cells {
        let mut cells = Cells::new();
        for at in 0..self.held.size.width {
            let address = first.further(stride.wrapping_mul(at.into()));
            cells.push(self.load_at(ByteAddress { usage: self.held.usage(at), ..address }));
        }
        cells
    }

    pub(super) fn store_components(
        &mut self,
        stored: &Operand,
        mask: u16,
        first: ByteAddress,
        stride: u64,
    ) {
        for at in written_components(self.size_of(stored), mask) {
            let cell = self.read(stored, at);
            self.store_at(first.further(stride.wrapping_mul(at.into())), cell);
        }
    }

    pub(super) fn load_at(&mut self, address: ByteAddress) -> Cell {
        self.world.outcome.took_input = true;
        let visit = self.visit(address.space.is_shared());
        self.world.memory.load(address, visit, self.world.oracle)
    }

    pub(super) fn store_at(&mut self, address: ByteAddress, cell: Cell) {
        let is_private = matches!(address.space, Space::Scratch(_));
        if is_private || !self.lane.is_helper {
            let visit = self.visit(address.space.is_shared());
            self.world.memory.store(address, cell, visit, self.world.oracle);
        }
    }

    /// `operands` are those that say which memory, and then the offsets, which add up.
    pub(super) fn byte_address(
        &self,
        access: ByteAccess,
        operands: &[Operand],
        bits: u8,
    ) -> Option<ByteAddress> {
        let (selectors, offsets) = operands.split_at(operands.len() - usize::from(access.offsets));
        let mut offset = 0u64;
        for operand in offsets {
            offset = offset.wrapping_add(self.read(operand, 0)?);
        }
        let address_size = Size { bits: self.size_of(&offsets[0]).bits.max(32), width: 1 };
        let byte = (offset << access.shift).wrapping_add(access.base) & address_size.mask();
        Some(ByteAddress::new(self.space(access.region, selectors)?, byte, bits))
    }

    fn storage_buffer(&self, which: &Operand) -> Option<u64> {
        Some(self.world.runner.checking.resources.storage_buffer(self.read_as_number(which)?))
    }

    fn space(&self, region: Region, selectors: &[Operand]) -> Option<Space> {
        Some(match region {
            Region::Storage => Space::Storage(self.storage_buffer(&selectors[0])?),
            Region::Uniform => {
                let index = self.read_as_number(&selectors[0])?;
                self.world.runner.checking.resources.uniform_buffer(index)
            }
            Region::Global => Space::Global,
            Region::PushConstants => Space::PushConstants,
            Region::Shared => Space::Shared(self.world.grid.workgroup_of(self.site.lane)),
            Region::Scratch => Space::Scratch(self.site.lane),
            Region::Other { mut key, is_private, is_observed } => {
                for selector in selectors {
                    key = mix(key, self.read_as_number(selector)?);
                }
                if is_private {
                    key = mix(key, self.site.lane as u64);
                }
                Space::Other { key, is_observed }
            }
        })
    }
}
