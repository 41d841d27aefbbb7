//! Hands each instruction that reaches beyond its operands to the code for it.

use super::action::Action;
use super::arguments::parse_argument;
use super::class::SystemValue;
use super::oracle::{key_of, mix};
use super::plan::Slot;
use super::registers::Cells;
use super::variables::Pointer;
use super::wave::Wave;
use super::{Site, Stop};
use crate::ir::{Format, Inst, Op, Size};
use crate::opcode::Cell;

impl Wave<'_> {
    /// Returns the result's components. Those that it leaves out are undefined.
    pub(super) fn perform(&mut self, inst: &Inst, slot: &Slot, site: Site) -> Result<Cells, Stop> {
        match (&inst.op, slot.action) {
            (&Op::Store { mask, .. }, _) => self.store(inst, mask, site)?,
            (_, Action::Copy) => self.copy(inst, site)?,
            (_, Action::StoreBytes(access, mask)) => self.store_bytes(inst, access, mask, site)?,
            (_, Action::StoreOutput(access)) => self.store_output(inst, access, site)?,
            (_, Action::Discard) => self.discard(inst, site)?,
            (Op::Intrinsic(print), Action::Print) => self.print(print, &inst.operands, site)?,
            _ => return self.produce(inst, slot, site),
        }
        Ok(Cells::new())
    }

    /// For the instructions that may have a result.
    #[inline]
    fn produce(&mut self, inst: &Inst, slot: &Slot, site: Site) -> Result<Cells, Stop> {
        let lane = self.lane_of(site);
        let size = slot.size;
        Ok(match (&inst.op, slot.action) {
            (Op::Deref(_), action) => {
                let mut cells = Cells::from_elem(Some(0), size.width.into());
                cells[0] = self.deref(inst, action, lane).map(Pointer::to_bits);
                cells
            }
            (Op::Load { .. }, _) => {
                self.load(&inst.operands[0], size, slot.floats, lane).unwrap_or_default()
            }
            (_, Action::LoadBytes(access)) => self.load_bytes(inst, access, slot, lane),
            (_, Action::Atomic(access, opcode)) => scalar(self.atomic(inst, access, opcode, site)?),
            (_, Action::BufferSize) => scalar(self.buffer_size(&inst.operands[0], lane)),
            (_, Action::System(system)) => {
                (0..size.width).map(|at| self.system_value(system, at, site.lane)).collect()
            }
            (_, Action::Parameter { index, format }) => {
                self.parameter(index, format, size, site)?
            }
            (_, Action::Call(_)) => std::mem::take(&mut self.world.results[site.lane]),
            (_, Action::Result) => self.exchange_result(inst, site),
            (_, Action::Heap(action)) => scalar(self.use_heap(inst, action, site)?),
            (_, Action::CheckedDivide) => scalar(self.divide(inst, site)?),
            (_, Action::CheckedCharacter) => scalar(self.code_point(inst, site)?),
            (_, Action::Opaque(opaque)) => self.opaque(&inst.operands, slot, opaque, site),
            _ => Cells::new(),
        })
    }

    /// `lane` counts from the run's first.
    pub(super) fn system_value(&self, system: SystemValue, component: u8, lane: usize) -> Cell {
        Some(match (system, component) {
            (SystemValue::Lane, 0) => lane as u64,
            (SystemValue::LaneCount, _) => self.world.inputs.lanes as u64,
            _ => 0,
        })
    }

    fn parameter(
        &mut self,
        index: usize,
        format: Format,
        size: Size,
        site: Site,
    ) -> Result<Cells, Stop> {
        if let Some(caller) = self.callers.last() {
            let lane = self.lane_of(site);
            let argument = caller.func[self.frame.call].operands.get(index);
            let component = |at| self.registers.read(caller.window, argument?, at, lane);
            return Ok((0..size.width).map(component).collect());
        }
        let bits = match self.world.inputs.arguments.get(index) {
            Some(text) => parse_argument(text, format, size).map_err(|expected| {
                Stop::Error(site, format!("argument {} must be {expected}", index + 1))
            })?,
            None => {
                let key = mix(index as u64, site.lane as u64);
                self.world.oracle.value(key, size.bits, format == Format::Float)
            }
        };
        Ok(Cells::from_elem(Some(bits), size.width.into()))
    }

    /// With an operand, `@result` leaves it for the caller. Without, it takes what a callee left.
    fn exchange_result(&mut self, inst: &Inst, site: Site) -> Cells {
        let given = match inst.operands.first() {
            Some(operand) => self.read_all(operand, self.lane_of(site)),
            None => Cells::new(),
        };
        std::mem::replace(&mut self.world.results[site.lane], given)
    }

    fn discard(&mut self, inst: &Inst, site: Site) -> Result<(), Stop> {
        if let Some(condition) = inst.operands.first()
            && self.read_defined(condition, site)? == 0
        {
            return Ok(());
        }
        self.trace(key_of("discard"), &[], site);
        self.world.discarded.insert(site.lane);
        self.halted.insert(self.lane_of(site));
        Ok(())
    }
}

fn scalar(cell: Cell) -> Cells {
    Cells::from_elem(cell, 1)
}
