//! Atomics, on any memory. Lanes take their turns in order.

use super::Stop;
use super::action::AtomicTarget;
use super::class::Class;
use super::execute::{Execution, defined};
use super::memory::ByteAddress;
use super::oracle::mix;
use super::sharing::Visit;
use super::variables::Pointer;
use crate::ir::{Atomic, Operand};
use crate::opcode::Cell;

#[derive(Clone, Copy)]
enum Address {
    Bytes(ByteAddress),
    Variable(Pointer),
}

impl Execution<'_, '_> {
    /// Returns what the memory held.
    pub(super) fn atomic(&mut self, target: AtomicTarget, atomic: Atomic) -> Result<Cell, Stop> {
        if self.lane.is_helper {
            return Ok(None);
        }
        let operands = &self.inst.operands;
        let data_count = if atomic == Atomic::CompareExchange { 2 } else { 1 };
        let (place, data) = operands.split_at(operands.len() - data_count);
        let address = defined(self.atomic_address(target, place), self.site)?;
        let size = self.size_of(&data[0]);
        let is_shared = match address {
            Address::Bytes(address) => address.space.is_shared(),
            Address::Variable(pointer) => self.is_shared(pointer),
        };
        let visit = Visit { is_atomic: true, ..self.visit(is_shared) };

        let old = self.load_atomically(address, size.bits, visit);
        let given = self.read(&data[0], 0);
        let new = match atomic {
            Atomic::Exchange => given,
            Atomic::CompareExchange => {
                let is_expected = defined(old, self.site)? == defined(given, self.site)?;
                if is_expected { self.read(&data[1], 0) } else { old }
            }
            Atomic::Combine(opcode) => {
                opcode.evaluate(size, [size.bits; 4], 0, &|operand, _| [old, given][operand])
            }
        };
        self.store_atomically(address, new, size.bits, visit);

        // A sum or a maximum comes out the same in any order, if nobody looks at it on the way.
        let outcome = &mut self.world.outcome;
        if self.held.is_used || !matches!(atomic, Atomic::Combine(_)) {
            outcome.atomic_order = mix(outcome.atomic_order, self.site.lane as u64);
        }
        outcome.took_input = true;
        Ok(old)
    }

    fn atomic_address(&mut self, target: AtomicTarget, place: &[Operand]) -> Option<Address> {
        let bits = self.size_of(self.inst.operands.last()?).bits;
        let address = match target {
            AtomicTarget::Deref => {
                return self.pointer(&place[0], Class::Storage).map(Address::Variable);
            }
            AtomicTarget::Bytes(access) => self.byte_address(access, place, bits)?,
            AtomicTarget::Image(access) => self.texel_address(access, None)?,
        };
        Some(Address::Bytes(ByteAddress { usage: self.held.usage(0), ..address }))
    }

    fn load_atomically(&mut self, address: Address, bits: u8, visit: Visit) -> Cell {
        let world = &mut *self.world;
        match address {
            Address::Bytes(address) => world.memory.load(address, visit, world.oracle),
            Address::Variable(pointer) => {
                world.variables.load(pointer, bits, self.held.usage(0), visit, world.oracle)
            }
        }
    }

    fn store_atomically(&mut self, address: Address, cell: Cell, bits: u8, visit: Visit) {
        let world = &mut *self.world;
        match address {
            Address::Bytes(address) => world.memory.store(address, cell, visit, world.oracle),
            Address::Variable(pointer) => world.variables.store(pointer, cell, bits, visit),
        }
    }
}
