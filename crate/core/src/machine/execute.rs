//! Runs one instruction in one lane: hands each kind of action to the code for it.

use super::action::{Action, DerefAction};
use super::arguments::parse_argument;
use super::oracle::{key_of, mix};
use super::plan::ValuePlan;
use super::registers::Cells;
use super::variables::Pointer;
use super::wave::Wave;
use super::{RunError, Site, Stop};
use crate::ir::{Format, Inst, Size, SystemValue};
use crate::opcode::{Cell, Opcode};

impl Wave<'_> {
    /// For a call, this is once the callee has returned.
    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        inst: &Inst,
        planned: &ValuePlan,
        site: Site,
    ) -> Result<(), Stop> {
        let lane = self.lane_of(site);
        let size = planned.size;
        let result = match planned.action {
            // Most instructions are one of these two, which write straight to their registers.
            Action::Const => {
                self.write_constant(inst, planned, lane);
                return Ok(());
            }
            Action::Alu(opcode) => {
                self.compute(opcode, inst, planned, lane);
                return Ok(());
            }

            Action::Store(mask) => return self.store(inst, mask, site),
            Action::Copy => return self.copy(inst, site),
            Action::StoreBytes(access, mask) => return self.store_bytes(inst, access, mask, site),
            Action::StoreOutput(access) => return self.store_output(inst, access, site),
            Action::Discard => return self.discard(inst, site),
            Action::Print => return self.print(inst, site),

            Action::Nothing => Cells::new(),
            Action::Deref(action) => self.pointer_cells(inst, action, lane),
            Action::Load => {
                self.load(&inst.operands[0], size, planned.floats, lane).unwrap_or_default()
            }
            Action::LoadBytes(access) => self.load_bytes(inst, access, planned, lane),
            Action::Atomic(access, opcode) => scalar(self.atomic(inst, access, opcode, site)?),
            Action::BufferSize => scalar(self.buffer_size(&inst.operands[0], lane)),
            Action::System(system) => {
                (0..size.width).map(|at| self.system_value(system, at, site.lane)).collect()
            }
            Action::Parameter { index, format } => self.parameter(index, format, size, site)?,
            Action::Call(_) => std::mem::take(&mut self.world.results[site.lane]),
            Action::Result => self.exchange_result(inst, site),
            Action::Heap(action) => scalar(self.use_heap(inst, action, site)?),
            Action::CheckedDivide => scalar(self.divide(inst, site)?),
            Action::CheckedCharacter => scalar(self.code_point(inst, site)?),
            Action::Opaque(opaque) => self.opaque(&inst.operands, planned, opaque, site),
        };
        self.write_result(&result, planned, lane);
        if self.is_strict() { self.check_result(inst, planned, site) } else { Ok(()) }
    }

    #[inline]
    fn write_constant(&mut self, inst: &Inst, planned: &ValuePlan, lane: usize) {
        for (&bits, at) in inst.as_const().unwrap_or_default().iter().zip(0..) {
            self.registers.write(self.frame.window, planned, at, lane, Some(bits));
        }
    }

    #[inline]
    fn compute(&mut self, opcode: Opcode, inst: &Inst, planned: &ValuePlan, lane: usize) {
        let window = self.frame.window;
        let operands = &inst.operands[..];
        for at in 0..planned.size.width {
            let read = |index: usize, at| self.registers.read(window, &operands[index], at, lane);
            let cell = opcode.evaluate(planned.size, planned.operand_bits, at, &read);
            self.registers.write(window, planned, at, lane, cell);
        }
    }

    /// The components that `result` leaves out are undefined.
    #[inline]
    fn write_result(&mut self, result: &[Cell], planned: &ValuePlan, lane: usize) {
        for at in 0..planned.size.width {
            let cell = result.get(usize::from(at)).copied().flatten();
            self.registers.write(self.frame.window, planned, at, lane, cell);
        }
    }

    /// A pointer may be a vector, but the first component holds all of it.
    #[inline]
    fn pointer_cells(&mut self, inst: &Inst, action: DerefAction, lane: usize) -> Cells {
        let mut cells = Cells::from_elem(Some(0), inst.size.width.into());
        cells[0] = self.deref(inst, action, lane).map(Pointer::to_bits);
        cells
    }

    /// All lanes are in one row of one workgroup. `lane` counts from the run's first.
    pub(super) fn system_value(&self, system: SystemValue, component: u8, lane: usize) -> Cell {
        use SystemValue::*;
        Some(match system {
            LocalInvocationIndex
            | LocalInvocationId
            | GlobalInvocationIndex
            | GlobalInvocationId
            | SubgroupInvocation => {
                if component == 0 {
                    lane as u64
                } else {
                    0
                }
            }
            BaseGlobalInvocationId
            | WorkgroupId
            | WorkgroupIdZeroBase
            | BaseWorkgroupId
            | SubgroupId => 0,
            SubgroupSize => self.world.inputs.lanes as u64,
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
            Some(text) => parse_argument(text, format, size)
                .map_err(|expected| Stop::Error(site, RunError::BadArgument { index, expected }))?,
            None => {
                let key = mix(index as u64, site.lane as u64);
                self.world.oracle.value(key, size.bits, format == Format::Float)
            }
        };
        Ok(Cells::from_elem(Some(bits), size.width.into()))
    }

    /// With an operand, `@result` leaves it for the caller. Without, it takes what a callee left.
    ///
    /// The reader joins such a line to a call right before it. But stored links hold `x = @result`
    /// on a line of its own, wherever a pass left it, and they must keep running.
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
