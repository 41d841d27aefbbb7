//! The instructions that address memory through derefs.
//!
//! A load from an undefined address gives an undefined value. A store to one stops the run.

use super::action::DerefAction;
use super::class::Class;
use super::oracle::mix;
use super::plan::{has_component, written_components};
use super::registers::Cells;
use super::source::Part;
use super::variables::{Loaded, Node, Pointer, Written};
use super::wave::{Wave, defined};
use super::{Site, Stop};
use crate::ir::{DerefStep, Id, Inst, Local, Operand, Scalar, Size, Var};
use crate::opcode::Cell;

impl Wave<'_> {
    pub(super) fn deref(
        &mut self,
        inst: &Inst,
        action: DerefAction,
        lane: usize,
    ) -> Option<Pointer> {
        match action {
            DerefAction::Variable(Var::Global(index), class) => {
                Some(self.global(index, class, lane).into())
            }
            DerefAction::Variable(Var::Local(local), _) => Some(self.local(local, lane).into()),
            DerefAction::Cast(class) => self.pointer(&inst.operands[0], class, lane),
            DerefAction::Element | DerefAction::Component => self.step_down(inst, action, lane),
        }
    }

    /// `floats` is the mask of the components that are used as floats.
    pub(super) fn load(
        &mut self,
        address: &Operand,
        size: Size,
        floats: u16,
        lane: usize,
    ) -> Option<Cells> {
        let first = self.pointer(address, Class::Storage, lane)?;
        let run_lane = self.first_lane + lane;
        let mut cells = Cells::new();
        for at in 0..size.width {
            let pointer = first.advanced(at);
            let is_float = has_component(floats, at);
            let world = &mut self.world;
            let loaded = world.variables.load(pointer, size.bits, is_float, run_lane, world.oracle);
            cells.push(match loaded {
                Loaded::Cell(cell) => cell,
                Loaded::System(system) => self.system_value(system, pointer.component, run_lane),
            });
        }
        Some(cells)
    }

    pub(super) fn store(&mut self, inst: &Inst, mask: u16, site: Site) -> Result<(), Stop> {
        let lane = self.lane_of(site);
        let first = defined(self.pointer(&inst.operands[0], Class::Storage, lane), site)?;
        let stored = &inst.operands[1];
        let size = self.size_of(stored);
        for at in written_components(size, mask) {
            let cell = self.read(stored, at, lane);
            self.store_cell(first.advanced(at), cell, size.bits, site);
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, inst: &Inst, site: Site) -> Result<(), Stop> {
        let lane = self.lane_of(site);
        let to = defined(self.pointer(&inst.operands[0], Class::Storage, lane), site)?;
        let target = self.frame.func[inst.operands[0].value].as_deref();
        let Some((scalar, size)) = target.and_then(|deref| deref.ty.as_vector()) else {
            let from = defined(self.pointer(&inst.operands[1], Class::Storage, lane), site)?;
            self.world.variables.copy(to.node, from.node, site, self.world.outcome.steps);
            return Ok(());
        };
        let floats = if scalar == Scalar::Float { u16::MAX } else { 0 };
        let cells = defined(self.load(&inst.operands[1], size, floats, lane), site)?;
        for (cell, at) in cells.into_iter().zip(0..) {
            self.store_cell(to.advanced(at), cell, size.bits, site);
        }
        Ok(())
    }

    /// A scalar as it is, and a vector such as a descriptor as one number.
    pub(super) fn read_as_number(&self, operand: &Operand, lane: usize) -> Cell {
        let mut number = self.read(operand, 0, lane)?;
        for at in 1..self.size_of(operand).width {
            number = mix(number, self.read(operand, at, lane)?);
        }
        Some(number)
    }

    fn store_cell(&mut self, pointer: Pointer, cell: Cell, bits: u8, site: Site) {
        let order = self.world.outcome.steps;
        self.world.variables.store(pointer, Written { cell, bits, site, order });
    }

    /// What is no pointer yet becomes one to memory of this class.
    fn pointer(&mut self, operand: &Operand, class: Class, lane: usize) -> Option<Pointer> {
        let bits = self.read(operand, 0, lane)?;
        if let Some(pointer) = self.world.variables.pointer(bits) {
            return Some(pointer);
        }
        let address = self.read_as_number(operand, lane)?;
        Some(self.world.variables.behind(address, class).into())
    }

    fn global(&mut self, index: u32, class: Class, lane: usize) -> Node {
        let variable = self.runner.module.variable(self.frame.func, Var::Global(index));
        let run_lane = self.first_lane + lane;
        let owner = if class.is_per_lane() { run_lane as u64 } else { u64::MAX };
        self.world.variables.global(mix(index.into(), owner), variable, class, run_lane)
    }

    fn local(&mut self, local: Local, lane: usize) -> Node {
        let index = local.index() * self.width + lane;
        if let Some(root) = self.frame.roots[index] {
            return root;
        }
        // Calls at the same depth never overlap, so they take turns with one tree.
        let mut instance = u64::MAX;
        for part in [self.callers.len(), self.frame.function, local.index(), lane] {
            instance = mix(instance, part as u64);
        }
        let variable = &self.frame.func.locals[local];
        let root = self.world.variables.fresh_local(instance, variable, self.first_lane + lane);
        self.frame.roots[index] = Some(root);
        root
    }

    /// From the first operand to one of its fields, elements or components.
    fn step_down(&mut self, inst: &Inst, action: DerefAction, lane: usize) -> Option<Pointer> {
        let parent = self.pointer(&inst.operands[0], Class::Storage, lane)?;
        let index = inst.operands.get(1).and_then(|index| self.read(index, 0, lane));
        if matches!(action, DerefAction::Component) && index? < Pointer::COMPONENTS {
            return Some(Pointer { component: index? as u8, ..parent });
        }
        let variables = &mut self.world.variables;
        let node = match &inst.as_deref()?.step {
            DerefStep::Field(name) => variables.child(parent.node, Part::Field(name.clone())),
            DerefStep::Wildcard => parent.node,
            DerefStep::PointerAsArray => variables.sibling(parent.node, index?),
            _ => variables.child(parent.node, Part::Element(index?)),
        };
        Some(node.into())
    }
}
