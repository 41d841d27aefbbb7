//! Fetches the operands for atomics.

use phiscope_core::ir::{Atomic, Size, Value};
use phiscope_core::opcode::Family;
use phiscope_front_shader::atomics;
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    pub fn atomic(&mut self, instruction: &Instruction, atomic: Atomic) -> Read<Leaves> {
        let size = self.result_size(instruction)?;
        let data = self.atomic_data(instruction, size)?;
        Ok([self.update(instruction.operands[0], atomic, size, &data)?].into())
    }

    /// A flag is a word, and is set unless that is zero. Gives whether it was set before.
    pub fn set_flag(&mut self, pointer: Id, is_set: bool) -> Read<Value> {
        let new = self.builder.constant(Size::WORD, is_set.into());
        let old = self.update(pointer, Atomic::Exchange, Size::WORD, &[new])?;
        let zero = self.builder.constant(Size::WORD, 0);
        Ok(self.builder.alu(Family::Ine, Size::BOOL, &[old, zero]))
    }

    fn update(&mut self, pointer: Id, atomic: Atomic, size: Size, data: &[Value]) -> Read<Value> {
        let place = self.place(pointer)?;
        atomics::update(&mut self.builder, &place, atomic, size, data)
    }

    /// The operands that follow the address.
    pub fn atomic_data(&mut self, instruction: &Instruction, size: Size) -> Read<Vec<Value>> {
        let operands = instruction.operands;
        Ok(match instruction.op() {
            Op::AtomicIIncrement => vec![self.builder.constant(size.scalar(), 1)],
            Op::AtomicIDecrement => vec![self.builder.constant(size.scalar(), u64::MAX)],
            Op::AtomicISub => {
                let subtrahend = self.value(operands[3])?;
                vec![self.builder.alu(Family::Ineg, size, &[subtrahend])]
            }
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                let expected = self.value(operands[5])?;
                let replacement = self.value(operands[4])?;
                vec![expected, replacement]
            }
            _ => vec![self.value(operands[3])?],
        })
    }
}
