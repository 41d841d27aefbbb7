//! The instructions that address memory, through derefs or by the byte.

use super::buffers::Spot;
use super::oracle::mix;
use super::plan::{Action, ByteAccess, Memory, Slot};
use super::registers::Cells;
use super::variables::{Class, Part, Pointer};
use super::wave::Wave;
use super::{Location, Observation, Site, Space};
use crate::ir::{DerefStep, Id, Inst, Operand, Scalar, Size, Var};
use crate::opcode::{Cell, Opcode};

/// Each returns `None` if its address is undefined.
impl Wave<'_> {
    pub(super) fn deref(&mut self, inst: &Inst, action: Action, lane: usize) -> Option<Pointer> {
        match action {
            Action::Variable(var, class) => Some(self.variable(var, class, lane)),
            Action::Cast(class) => self.pointer(&inst.operands[0], class, lane),
            _ => self.step(inst, action, lane),
        }
    }

    pub(super) fn load(
        &mut self,
        from: &Operand,
        size: Size,
        floats: u16,
        lane: usize,
    ) -> Option<Cells> {
        let (pointer, real_lane) =
            (self.pointer(from, Class::Storage, lane)?, self.first_lane + lane);
        let mut cells = Cells::new();
        for at in 0..size.width {
            let (world, is_float) = (&mut self.world, floats >> at & 1 == 1);
            let loaded =
                world.variables.load(pointer, at, size.bits, is_float, real_lane, world.oracle);
            cells.push(loaded.unwrap_or_else(|system| {
                self.system_value(system, pointer.component + at, real_lane)
            }));
        }
        Some(cells)
    }

    pub(super) fn store(&mut self, inst: &Inst, mask: u16, site: Site, lane: usize) -> Option<()> {
        let pointer = self.pointer(&inst.operands[0], Class::Storage, lane)?;
        let (size, order) = (self.size_of(&inst.operands[1]), self.world.outcome.steps);
        for at in written_components(size, mask) {
            let cell = self.read(&inst.operands[1], at, lane);
            self.world.variables.store(pointer, at, cell, size.bits, site, order);
        }
        Some(())
    }

    pub(super) fn copy(&mut self, inst: &Inst, site: Site, lane: usize) -> Option<()> {
        let to = self.pointer(&inst.operands[0], Class::Storage, lane)?;
        let target = self.frame.func[inst.operands[0].value].as_deref();
        let Some((scalar, size)) = target.and_then(|deref| deref.ty.as_vector()) else {
            let from = self.pointer(&inst.operands[1], Class::Storage, lane)?;
            self.world.variables.copy(to.node, from.node, site, self.world.outcome.steps);
            return Some(());
        };
        let floats = if scalar == Scalar::Float { u16::MAX } else { 0 };
        for (cell, at) in self.load(&inst.operands[1], size, floats, lane)?.into_iter().zip(0..) {
            self.world.variables.store(to, at, cell, size.bits, site, self.world.outcome.steps);
        }
        Some(())
    }

    pub(super) fn load_bytes(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        slot: &Slot,
        lane: usize,
    ) -> Option<Cells> {
        let first = self.spot(access, &inst.operands, slot.size.bits, lane)?;
        let component = |at| {
            let spot = Spot { is_float: slot.floats >> at & 1 == 1, ..first.component(at) };
            self.world.buffers.load(spot, self.first_lane + lane, self.world.oracle)
        };
        Some((0..slot.size.width).map(component).collect())
    }

    pub(super) fn store_bytes(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        mask: u16,
        site: Site,
        lane: usize,
    ) -> Option<()> {
        let (size, order) = (self.size_of(&inst.operands[0]), self.world.outcome.steps);
        let first = self.spot(access, &inst.operands[1..], size.bits, lane)?;
        for at in written_components(size, mask) {
            let cell = self.read(&inst.operands[0], at, lane);
            self.world.buffers.store(first.component(at), cell, site, order, self.world.oracle);
        }
        Some(())
    }

    /// Returns what the memory held. Lanes take their turns in order.
    pub(super) fn atomic(
        &mut self,
        inst: &Inst,
        access: ByteAccess,
        opcode: Option<Opcode>,
        site: Site,
    ) -> Option<Cell> {
        let (lane, size) = (site.lane - self.first_lane, inst.size);
        let spot = self.spot(access, &inst.operands[..2], size.bits, lane)?;
        let old = self.world.buffers.load(spot, site.lane, self.world.oracle);
        let given = self.read(&inst.operands[2], 0, lane);
        let new = match (opcode, inst.operands.get(3)) {
            (Some(opcode), _) => {
                opcode.evaluate(size, [size.bits; 4], 0, &|at, _| [old, given][at])
            }
            (None, Some(swapped)) if old? == given? => self.read(swapped, 0, lane),
            (None, Some(_)) => old,
            (None, None) => given,
        };
        self.world.buffers.store(spot, new, site, self.world.outcome.steps, self.world.oracle);
        Some(old)
    }

    pub(super) fn buffer_size(&mut self, buffer: &Operand, lane: usize) -> Cell {
        let buffer = self.number(buffer, lane)?;
        Some(self.world.buffers.size(buffer, self.world.oracle))
    }

    pub(super) fn store_output(
        &mut self,
        inst: &Inst,
        (base, first_component): (u64, u8),
        mask: u16,
        site: Site,
        lane: usize,
    ) -> Option<()> {
        let slot = base.wrapping_add(self.read(&inst.operands[1], 0, lane)?);
        let (size, order) = (self.size_of(&inst.operands[0]), self.world.outcome.steps);
        for at in written_components(size, mask) {
            let cell = self.read(&inst.operands[0], at, lane);
            let location =
                Location::Output { lane: site.lane, slot, component: first_component + at };
            let observation = Observation::new(cell, size.bits, None, site, order);
            self.world.outcome.written.insert(location, observation);
        }
        Some(())
    }

    /// A scalar as it is, and a vector such as a descriptor as one number.
    fn number(&self, operand: &Operand, lane: usize) -> Cell {
        let mut rest = (1..self.size_of(operand).width).map(|at| self.read(operand, at, lane));
        rest.try_fold(self.read(operand, 0, lane)?, |all, next| Some(mix(all, next?)))
    }

    /// What is no pointer yet becomes one to memory of this class.
    fn pointer(&mut self, operand: &Operand, class: Class, lane: usize) -> Option<Pointer> {
        self.world.variables.pointer(self.read(operand, 0, lane)?).or_else(|| {
            Some(self.world.variables.behind(self.number(operand, lane)?, class).into())
        })
    }

    fn variable(&mut self, var: Var, class: Class, lane: usize) -> Pointer {
        let variable = self.runner.module.variable(self.frame.func, var);
        let (variables, real_lane) = (&mut self.world.variables, self.first_lane + lane);
        match var {
            Var::Global(index) => {
                let owner = if class.is_per_lane() { real_lane as u64 } else { u64::MAX };
                variables.root(mix(index.into(), owner), variable, class, real_lane, false).into()
            }
            Var::Local(local) => {
                let (frame, depth) = (&mut self.frame, self.callers.len());
                let root =
                    frame.roots[local.index() * self.width + lane].get_or_insert_with(|| {
                        // Calls at the same depth never overlap, so they take turns with one tree.
                        let place = [depth, frame.function, local.index(), lane].map(|n| n as u64);
                        let instance = place.into_iter().fold(u64::MAX, mix);
                        variables.root(instance, variable, Class::Private, real_lane, true)
                    });
                (*root).into()
            }
        }
    }

    fn step(&mut self, inst: &Inst, action: Action, lane: usize) -> Option<Pointer> {
        let parent = self.pointer(&inst.operands[0], Class::Storage, lane)?;
        let index = inst.operands.get(1).and_then(|index| self.read(index, 0, lane));
        let variables = &mut self.world.variables;
        let node = match (&inst.as_deref()?.step, action) {
            (_, Action::Component) if index? < 16 => {
                return Some(Pointer { component: index? as u8, ..parent });
            }
            (DerefStep::Field(name), _) => variables.child(parent.node, Part::Field(name.clone())),
            (DerefStep::Wildcard, _) => parent.node,
            (DerefStep::PointerAsArray, _) => variables.sibling(parent.node, index?),
            _ => variables.child(parent.node, Part::Element(index?)),
        };
        Some(node.into())
    }

    fn spot(&self, access: ByteAccess, address: &[Operand], bits: u8, lane: usize) -> Option<Spot> {
        let space = match access.memory {
            Memory::Storage => Space::Storage(self.number(&address[0], lane)?),
            Memory::Uniform => Space::Uniform(self.number(&address[0], lane)?),
            Memory::Scratch => Space::Scratch(self.first_lane + lane),
            Memory::Flat(space) => space,
        };
        let address =
            (self.read(address.last()?, 0, lane)? << access.shift).wrapping_add(access.base);
        Some(Spot { space, address, bits, is_float: false })
    }
}

fn written_components(size: Size, mask: u16) -> impl Iterator<Item = u8> {
    (0..size.width).filter(move |at| mask >> at & 1 == 1)
}
