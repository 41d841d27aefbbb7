//! The failures of a strict run. In a shader, an undefined value only spreads.

use crate::ir::{Inst, Operand};
use crate::machine::action::{Action, HeapAction};
use crate::machine::plan::ValuePlan;
use crate::machine::wave::Wave;
use crate::machine::{RunError, Site, Stop, Strictness};

impl Wave<'_> {
    /// Before the instruction runs.
    pub fn check_operands(&self, inst: &Inst, planned: &ValuePlan, site: Site) -> Result<(), Stop> {
        let lane = self.lane_of(site);
        let checks_everything = self.runner.strictness == Strictness::Everything;
        let needs_values = match planned.action {
            Action::Print | Action::Call(_) | Action::Result | Action::Heap(_) => true,
            Action::Alu(_) | Action::CheckedDivide | Action::CheckedCharacter => checks_everything,
            _ => false,
        };
        if needs_values {
            for (index, operand) in inst.operands.iter().enumerate() {
                if self.read(operand, 0, lane).is_none() {
                    return Err(Stop::Error(site, RunError::UndefinedOperand { index }));
                }
            }
        }
        // Bril lets a phi name a variable that its path has not assigned.
        if checks_everything && matches!(planned.action, Action::Load) && !planned.feeds_phi {
            self.check_assigned(&inst.operands[0], site)?;
        }
        Ok(())
    }

    fn check_assigned(&self, address: &Operand, site: Site) -> Result<(), Stop> {
        let variables = &self.world.variables;
        if let Some(bits) = self.read(address, 0, self.lane_of(site))
            && let Some(pointer) = variables.pointer(bits)
            && !variables.is_assigned(pointer)
        {
            let variable = variables.path(pointer.node);
            return Err(Stop::Error(site, RunError::ReadBeforeAssigned { variable }));
        }
        Ok(())
    }

    /// After the instruction has run.
    pub fn check_result(&self, inst: &Inst, planned: &ValuePlan, site: Site) -> Result<(), Stop> {
        let error = match planned.action {
            Action::Heap(HeapAction::Load) => RunError::NothingStored,
            Action::Call(_) | Action::Result if inst.has_result() => RunError::NoResult,
            _ => return Ok(()),
        };
        match self.read(&site.value.into(), 0, self.lane_of(site)) {
            Some(_) => Ok(()),
            None => Err(Stop::Error(site, error)),
        }
    }

    /// When the program has ended.
    pub fn check_leaks(&self) -> Result<(), Stop> {
        match self.world.heap.first_leak() {
            Some(site) => Err(Stop::Error(site, RunError::Leak)),
            None => Ok(()),
        }
    }
}
