//! The instructions that can fail with a message. Shaders have none of them.

use super::action::HeapAction;
use super::oracle::key_of;
use super::printing::{character, printed};
use super::wave::Wave;
use super::{Site, Stop};
use crate::ir::{Format, Inst, IntrinsicOp, Operand};
use crate::opcode::Cell;
use crate::scalar::signed_value;

impl Wave<'_> {
    pub(super) fn use_heap(
        &mut self,
        inst: &Inst,
        action: HeapAction,
        site: Site,
    ) -> Result<Cell, Stop> {
        let length_or_pointer = self.read_defined(&inst.operands[0], site)?;
        let result = match action {
            HeapAction::Allocate => {
                return self.world.heap.allocate(length_or_pointer, site).map(Some);
            }
            HeapAction::Load => self.world.heap.load(length_or_pointer),
            HeapAction::Store => {
                let stored = self.read(&inst.operands[1], 0, self.lane_of(site));
                self.world.heap.store(length_or_pointer, stored).map(|()| None)
            }
            HeapAction::Free => self.world.heap.free(length_or_pointer).map(|()| None),
        };
        result.map_err(|misuse| Stop::Error(site, misuse.into()))
    }

    pub(super) fn divide(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let size = inst.size;
        let divisor = signed_value(self.read_defined(&inst.operands[1], site)?, size.bits);
        if divisor == 0 {
            return Err(Stop::Error(site, "division by zero".into()));
        }
        let Some(dividend) = self.read(&inst.operands[0], 0, self.lane_of(site)) else {
            return Ok(None);
        };
        let quotient = signed_value(dividend, size.bits).wrapping_div(divisor);
        Ok(Some(quotient as u64 & size.mask()))
    }

    pub(super) fn code_point(&self, inst: &Inst, site: Site) -> Result<Cell, Stop> {
        let number = self.read_defined(&inst.operands[0], site)?;
        match character(number) {
            Some(_) => Ok(Some(number & inst.size.mask())),
            None => Err(Stop::Error(site, format!("no character has the code {}", number as i64))),
        }
    }

    pub(super) fn print(
        &mut self,
        print: &IntrinsicOp,
        operands: &[Operand],
        site: Site,
    ) -> Result<(), Stop> {
        let formats = print.indices().print_formats();
        let mut words = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            let cell = self.read(operand, 0, self.lane_of(site));
            let format = formats.get(index).copied().unwrap_or(Format::Integer);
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
}
