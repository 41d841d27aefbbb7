//! Runs opaque operations. Their effects go to the lane's trace, and the oracle gives their results.

use super::action::Opaque;
use super::oracle::mix;
use super::plan::{ValuePlan, has_component};
use super::registers::Cells;
use super::wave::Wave;
use super::{Site, TraceEntry, TracedOperand};
use crate::ir::Operand;

impl Wave<'_> {
    pub(super) fn opaque(
        &mut self,
        operands: &[Operand],
        planned: &ValuePlan,
        opaque: Opaque,
        site: Site,
    ) -> Cells {
        self.world.outcome.lanes_interact |= opaque.involves_other_lanes;
        let mut key = opaque.key;
        if opaque.differs_by_lane {
            key = mix(key, site.lane as u64);
        }
        if opaque.has_effect {
            self.trace(opaque.key, operands, site);
            key = mix(key, self.world.outcome.traces[site.lane].len() as u64);
        }
        // An effect's operands are in the trace. A vote must give all lanes one answer.
        let is_vote = opaque.involves_other_lanes && !opaque.differs_by_lane;
        let deciding = if opaque.has_effect || is_vote { &[] } else { operands };

        let lane = self.lane_of(site);
        let whole_key = self.mix_operands(key, deciding, lane);
        let mut cells = Cells::new();
        for at in 0..planned.size.width {
            let component_key = if opaque.is_componentwise {
                self.mix_component(key, deciding, at, lane)
            } else {
                whole_key.map(|key| mix(key, (opaque.first_component + at).into()))
            };
            let Some(key) = component_key else {
                cells.push(None);
                continue;
            };
            let is_float = has_component(planned.floats, at);
            cells.push(Some(self.world.oracle.value(key, planned.size.bits, is_float)));
        }
        cells
    }

    pub(super) fn trace(&mut self, key: u64, operands: &[Operand], site: Site) {
        let mut traced = Vec::new();
        for operand in operands {
            for at in 0..self.size_of(operand).width {
                traced.push(self.read_portable(operand, at, self.lane_of(site)));
            }
        }
        self.world.add_to_trace(TraceEntry { key, operands: traced, site });
    }

    /// `None` if any component of an operand is undefined.
    fn mix_operands(&self, mut key: u64, operands: &[Operand], lane: usize) -> Option<u64> {
        for operand in operands {
            for at in 0..self.size_of(operand).width {
                key = mix(key, self.read_portable(operand, at, lane).cell?);
            }
        }
        Some(key)
    }

    fn mix_component(
        &self,
        mut key: u64,
        operands: &[Operand],
        at: u8,
        lane: usize,
    ) -> Option<u64> {
        for operand in operands {
            key = mix(key, self.read_portable(operand, at, lane).cell?);
        }
        Some(key)
    }

    /// A pointer counts as the path that it stands for, which is the same in another module.
    fn read_portable(&self, operand: &Operand, at: u8, lane: usize) -> TracedOperand {
        let cell = self.read(operand, at, lane);
        let variables = &self.world.variables;
        match cell.and_then(|bits| variables.pointer(bits)) {
            Some(pointer) => TracedOperand { cell: Some(variables.key(pointer)), size: 64 },
            None => TracedOperand { cell, size: self.frame.func[operand.value].size.bits },
        }
    }
}
