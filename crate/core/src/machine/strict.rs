//! The failures of Bril's reference interpreter. In a shader, an undefined value only spreads.

use super::heap::HeapAction;
use super::plan::{Action, Slot};
use super::wave::Wave;
use super::{Site, Stop};
use crate::ir::{Inst, Op};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Strictness {
    #[default]
    Lenient,
    /// No undefined value is printed, passed, returned or on the heap, and all memory is freed.
    Effects,
    /// Nor is one computed with, or a variable read before it is assigned. This is only for a
    /// program as it was written: a pass may rightly do both, where the result goes unused.
    Everything,
}

impl Wave<'_> {
    /// Before the instruction runs.
    pub(super) fn check_operands(&self, inst: &Inst, slot: &Slot, site: Site) -> Result<(), Stop> {
        let lane = site.lane - self.first_lane;
        let checks_everything = self.runner.strictness == Strictness::Everything;
        let needs_values = match slot.action {
            Action::Print | Action::Call(_) | Action::Result | Action::Heap(_) => true,
            Action::CheckedDivide | Action::CheckedCharacter => checks_everything,
            _ => checks_everything && matches!(inst.op, Op::Alu(..)),
        };
        if needs_values {
            for (operand, number) in inst.operands.iter().zip(1..) {
                if self.read(operand, 0, lane).is_none() {
                    return Err(Stop::Error(site, format!("operand {number} is undefined")));
                }
            }
        }
        // Bril lets a phi name a variable that its path has not assigned.
        if checks_everything && matches!(inst.op, Op::Load { .. }) && !slot.feeds_phi {
            let variables = &self.world.variables;
            let address = self.read(&inst.operands[0], 0, lane);
            if let Some(pointer) = address.and_then(|bits| variables.pointer(bits))
                && !variables.is_assigned(pointer)
            {
                let name = variables.path(pointer.node);
                return Err(Stop::Error(site, format!("`{name}` is read before it is assigned")));
            }
        }
        Ok(())
    }

    /// After the instruction has run.
    pub(super) fn check_result(&self, inst: &Inst, slot: &Slot, site: Site) -> Result<(), Stop> {
        let cause = match slot.action {
            Action::Heap(HeapAction::Load) => "nothing has been stored at this pointer",
            Action::Call(_) | Action::Result if inst.has_result() => {
                "the function ended without returning a value"
            }
            _ => return Ok(()),
        };
        match self.read(&site.value.into(), 0, site.lane - self.first_lane) {
            Some(_) => Ok(()),
            None => Err(Stop::Error(site, cause.into())),
        }
    }

    /// When the program has ended.
    pub(super) fn check_leaks(&self) -> Result<(), Stop> {
        match self.world.heap.first_leak() {
            Some(site) => Err(Stop::Error(site, "this memory is never freed".into())),
            None => Ok(()),
        }
    }
}
