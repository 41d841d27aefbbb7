//! The instructions that reach beyond their operands, and the world that they act on.

use std::io::Write;

use super::buffers::Buffers;
use super::heap::Heap;
use super::oracle::{key_of, mix};
use super::plan::{Action, Opaque, Slot, SystemValue};
use super::printing::{character, printed};
use super::registers::Cells;
use super::variables::{Pointer, Variables};
use super::wave::Wave;
use super::{Inputs, Location, Oracle, Outcome, Site, Stop, TraceEntry};
use crate::ir::{Format, Inst, IntrinsicOp, Op, Operand};
use crate::opcode::Cell;
use crate::scalar::{float_bits, signed_value};

pub(super) struct World<'a> {
    inputs: &'a Inputs,
    pub oracle: &'a mut Oracle,
    pub buffers: Buffers<'a>,
    pub variables: Variables<'a>,
    pub heap: Heap,
    /// Takes what is printed, in place of the outcome and the traces.
    pub output: Option<&'a mut dyn Write>,
    /// Cells in the traces.
    held: usize,
    /// What each lane's last call gave back.
    results: Vec<Cells>,
    discarded: u64,
    pub outcome: Outcome,
}

impl<'a> World<'a> {
    pub fn new(inputs: &'a Inputs, oracle: &'a mut Oracle, cell_limit: usize) -> Self {
        let outcome = Outcome { traces: vec![Vec::new(); inputs.lanes], ..Outcome::default() };
        let (buffers, variables, results) =
            (Buffers::new(inputs), Variables::default(), vec![Cells::new(); inputs.lanes]);
        Self {
            inputs,
            oracle,
            buffers,
            variables,
            heap: Heap::new(cell_limit),
            output: None,
            held: 0,
            results,
            discarded: 0,
            outcome,
        }
    }

    /// Roughly, in cells.
    pub fn len(&self) -> usize {
        4 * self.buffers.len()
            + 16 * self.variables.len()
            + self.oracle.len()
            + self.heap.len()
            + self.held
            + 8 * self.outcome.written.len()
    }

    pub fn into_outcome(mut self) -> Outcome {
        self.buffers.report(&mut self.outcome);
        self.variables.report(&mut self.outcome, self.oracle);
        self.outcome.written.retain(|location, _| match *location {
            Location::Output { lane, .. } | Location::Variable { lane: Some(lane), .. } => {
                self.discarded >> lane & 1 == 0
            }
            _ => true,
        });
        self.outcome
    }
}

impl Wave<'_> {
    /// Returns the result's components. Those that it leaves out are undefined.
    pub(super) fn perform(&mut self, inst: &Inst, slot: &Slot, site: Site) -> Result<Cells, Stop> {
        let lane = site.lane - self.first_lane;
        let done =
            |defined: Option<()>| defined.map(|()| Cells::new()).ok_or(Stop::Undefined(site));
        match (&inst.op, slot.action) {
            (Op::Deref(_), action) => {
                let mut cells = Cells::from_elem(Some(0), slot.size.width.into());
                cells[0] = self.deref(inst, action, lane).map(Pointer::to_bits);
                Ok(cells)
            }
            (Op::Load { .. }, _) => {
                Ok(self.load(&inst.operands[0], slot.size, slot.floats, lane).unwrap_or_default())
            }
            (&Op::Store { mask, .. }, _) => done(self.store(inst, mask, site, lane)),
            (_, Action::Copy) => done(self.copy(inst, site, lane)),
            (_, Action::LoadBytes(access)) => {
                Ok(self.load_bytes(inst, access, slot, lane).unwrap_or_default())
            }
            (_, Action::StoreBytes(access, mask)) => {
                done(self.store_bytes(inst, access, mask, site, lane))
            }
            (_, Action::StoreOutput { base, component, mask }) => {
                done(self.store_output(inst, (base, component), mask, site, lane))
            }
            (_, Action::Atomic(access, opcode)) => {
                let old = self.atomic(inst, access, opcode, site).ok_or(Stop::Undefined(site))?;
                Ok(Cells::from_elem(old, 1))
            }
            (_, Action::BufferSize) => {
                Ok(Cells::from_elem(self.buffer_size(&inst.operands[0], lane), 1))
            }
            (_, Action::System(system)) => Ok((0..slot.size.width)
                .map(|at| self.system_value(system, at, site.lane))
                .collect()),
            (_, Action::Parameter { index, format }) => self.parameter(index, format, site),
            (_, Action::Discard) => done(self.discard(inst, site)),
            (_, Action::Call(_)) => Ok(std::mem::take(&mut self.world.results[site.lane])),
            (_, Action::Result) => {
                let given = inst.operands.first().map(|given| self.read_all(given, lane));
                Ok(std::mem::replace(&mut self.world.results[site.lane], given.unwrap_or_default()))
            }
            (_, Action::Heap(action)) => {
                let stored = inst.operands.get(1).and_then(|stored| self.read(stored, 0, lane));
                let operand = self.read(&inst.operands[0], 0, lane).ok_or(Stop::Undefined(site))?;
                Ok(Cells::from_elem(self.world.heap.act(action, operand, stored, site)?, 1))
            }
            (_, Action::CheckedDivide) => Ok(Cells::from_elem(self.divide(inst, site)?, 1)),
            (_, Action::CheckedCharacter) => Ok(Cells::from_elem(self.code_point(inst, site)?, 1)),
            (Op::Intrinsic(print), Action::Print) => {
                self.print(print, &inst.operands, site)?;
                Ok(Cells::new())
            }
            (_, Action::Opaque(opaque)) => Ok(self.opaque(&inst.operands, slot, opaque, site)),
            _ => Ok(Cells::new()),
        }
    }

    pub(super) fn system_value(&self, system: SystemValue, component: u8, lane: usize) -> Cell {
        Some(match (system, component) {
            (SystemValue::Lane, 0) => lane as u64,
            (SystemValue::LaneCount, _) => self.world.inputs.lanes as u64,
            _ => 0,
        })
    }

    fn parameter(&mut self, index: usize, format: Format, site: Site) -> Result<Cells, Stop> {
        let (size, lane) = (self.frame.func[site.value].size, site.lane - self.first_lane);
        if let Some(caller) = self.callers.last() {
            let argument = caller.func[self.frame.call].operands.get(index);
            let component = |at| self.registers.read(caller.window, argument?, at, lane);
            return Ok((0..size.width).map(component).collect());
        }
        let is_float = format == Format::Float;
        let (bits, kind) = match self.world.inputs.arguments.get(index) {
            None => {
                let key = mix(index as u64, site.lane as u64);
                (Some(self.world.oracle.value(key, size.bits, is_float)), "")
            }
            Some(text) if is_float => {
                let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
                (number.map(|number| float_bits(number, size.bits)), "a number")
            }
            Some(text) if format == Format::Character => {
                (text.parse::<char>().ok().map(|c| u64::from(c) & size.mask()), "one character")
            }
            Some(text) if size.bits == 1 => {
                (text.parse::<bool>().ok().map(u64::from), "true or false")
            }
            Some(text) => (text.parse::<i64>().ok().map(|n| n as u64 & size.mask()), "an integer"),
        };
        let unreadable = || Stop::Error(site, format!("argument {} must be {kind}", index + 1));
        Ok(Cells::from_elem(Some(bits.ok_or_else(unreadable)?), size.width.into()))
    }

    /// `None` if the condition is undefined.
    fn discard(&mut self, inst: &Inst, site: Site) -> Option<()> {
        let lane = site.lane - self.first_lane;
        if inst.operands.first().map_or(Some(1), |condition| self.read(condition, 0, lane))? != 0 {
            self.trace(key_of("discard"), &[], site);
            self.world.discarded |= 1 << site.lane;
            self.halted |= 1 << lane;
        }
        Some(())
    }

    fn divide(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let [dividend, divisor] = [0, 1].map(|index| {
            let bits = self.read(&inst.operands[index], 0, site.lane - self.first_lane)?;
            Some(signed_value(bits, inst.size.bits))
        });
        match divisor.ok_or(Stop::Undefined(site))? {
            0 => Err(Stop::Error(site, "division by zero".into())),
            divisor => Ok(dividend.map(|n| n.wrapping_div(divisor) as u64 & inst.size.mask())),
        }
    }

    fn code_point(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let number = self.read(&inst.operands[0], 0, site.lane - self.first_lane);
        let number = number.ok_or(Stop::Undefined(site))?;
        match character(number) {
            Some(_) => Ok(Some(number & inst.size.mask())),
            None => Err(Stop::Error(site, format!("no character has the code {}", number as i64))),
        }
    }

    fn print(&mut self, print: &IntrinsicOp, operands: &[Operand], site: Site) -> Result<(), Stop> {
        let mut formats = print.indices().print_formats().iter().copied();
        let mut words = Vec::new();
        for operand in operands {
            let cell = self.read(operand, 0, site.lane - self.first_lane);
            let format = formats.next().unwrap_or(Format::Integer);
            words.push(printed(cell, self.size_of(operand).bits, format));
        }
        let line = words.join(" ") + "\n";
        if let Some(output) = &mut self.world.output {
            let written = output.write_all(line.as_bytes());
            return written.map_err(|error| Stop::Error(site, format!("cannot write: {error}")));
        }
        self.world.outcome.printed += &line;
        self.trace(key_of("print"), operands, site);
        Ok(())
    }

    /// A pointer counts as the path that it stands for, which is the same in another module.
    fn portable(&self, cell: Cell) -> Cell {
        let variables = &self.world.variables;
        cell.map(|bits| variables.pointer(bits).map_or(bits, |pointer| variables.key(pointer)))
    }

    fn trace(&mut self, key: u64, operands: &[Operand], site: Site) {
        let cells = operands.iter().flat_map(|o| self.read_all(o, site.lane - self.first_lane));
        let operands: Vec<_> = cells.map(|cell| self.portable(cell)).collect();
        self.world.held += 4 + operands.len();
        self.world.outcome.traces[site.lane].push(TraceEntry { key, operands, site });
    }

    fn opaque(
        &mut self,
        mut operands: &[Operand],
        slot: &Slot,
        opaque: Opaque,
        site: Site,
    ) -> Cells {
        let lane = site.lane - self.first_lane;
        self.world.outcome.lanes_talked |= opaque.involves_other_lanes;
        let mut key =
            if opaque.differs_by_lane { mix(opaque.key, site.lane as u64) } else { opaque.key };
        if opaque.has_effect {
            self.trace(opaque.key, operands, site);
            key = mix(key, self.world.outcome.traces[site.lane].len() as u64);
        }
        // An effect's operands are in the trace. A vote must give all lanes one answer.
        if opaque.has_effect || (opaque.involves_other_lanes && !opaque.differs_by_lane) {
            operands = &[];
        }
        let with = |wave: &Self, key, operand, at| {
            Some(mix(key, wave.portable(wave.read(operand, at, lane))?))
        };
        let of_all_operands = operands.iter().try_fold(key, |key, operand| {
            (0..self.size_of(operand).width).try_fold(key, |key, at| with(self, key, operand, at))
        });
        let component = |at: u8| {
            let key = match opaque.is_componentwise {
                true => {
                    operands.iter().try_fold(key, |key, operand| with(self, key, operand, at))?
                }
                false => mix(of_all_operands?, (opaque.first_component + at).into()),
            };
            Some(self.world.oracle.value(key, slot.size.bits, slot.floats >> at & 1 == 1))
        };
        (0..slot.size.width).map(component).collect()
    }
}
