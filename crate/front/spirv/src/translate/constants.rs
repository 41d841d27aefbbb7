//! Constants, which are folded as they are defined, unless they depend on a specialization constant.

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::{self, Function, Inst, Size, Value};
use phiscope_core::scalar::signed_value;
use phiscope_front_shader::space::BUFFER_POINTER;
use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::Op;

use super::Translator;
use crate::binary::{Instruction, number};
use crate::meaning::Meaning;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn define_literal(&mut self, instruction: &Instruction) -> Read {
        let bits = match instruction.op() {
            Op::Undef => None,
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            Op::ConstantSampler => Some(sampler_bits(instruction.operands)),
            _ => Some(number(instruction.operands)),
        };
        self.define_filled(instruction, bits)
    }

    /// Every component of every leaf has the same bits, or is undefined.
    fn define_filled(&mut self, instruction: &Instruction, bits: Option<u64>) -> Read {
        let is_pointer = self.ty(instruction.ty)?.is_pointer();
        let mut literals = Vec::new();
        for size in self.result_sizes(instruction)? {
            literals.push(match bits {
                // All zeros would be the start of buffer 0.
                Some(0) if is_pointer && size == BUFFER_POINTER => {
                    Inst::constant(size, [0, u64::MAX])
                }
                Some(bits) => Inst::constant(size, vec![bits; size.width.into()]),
                None => undef(size),
            });
        }
        self.define(instruction, Meaning::Constant(literals.into()))
    }

    pub fn define_composite_constant(&mut self, instruction: &Instruction) -> Read {
        let leaves = self.construct(instruction)?;
        self.define_folded(instruction, &leaves)
    }

    /// `OpSpecConstantOp` wraps the opcode and the operands of another instruction.
    pub fn define_computed_constant(&mut self, outer: &Instruction) -> Read {
        let grammar =
            INSTRUCTION_TABLE.lookup_opcode(outer.operands[0]).ok_or("its operation is unknown")?;
        let words = [&[outer.ty, outer.result], &outer.operands[1..]].concat();
        let inner = Instruction::new(grammar, &words, outer.bytes.clone())?;
        match self.computed(&inner)? {
            Some(leaves) => self.define_folded(outer, &leaves)?,
            None => self.define_filled(outer, None)?,
        }
        if self.has_undefined_leaf(outer.result) {
            let note = "phiscope cannot compute this specialization constant, so it is undefined";
            self.notes.push(Diagnostic::at(outer.span(), note));
        }
        Ok(())
    }

    fn has_undefined_leaf(&self, constant: Id) -> bool {
        let Ok(definition) = self.definition(constant) else { return false };
        let Meaning::Constant(literals) = &definition.meaning else { return false };
        literals.iter().any(|literal| literal.as_const().is_none())
    }

    /// What does not fold is undefined.
    fn define_folded(&mut self, instruction: &Instruction, leaves: &[Value]) -> Read {
        // SPIR-V forbids this, and folding a function's own values would be unbounded work.
        if self.body.is_some() {
            return Err("it stands inside a function".into());
        }
        if instruction.constituents().iter().any(|&id| self.is_specialized(id)) {
            return self.define(instruction, Meaning::Specialized(leaves.into()));
        }
        let scratch = &self.builder.func;
        let mut literals = Vec::new();
        for &leaf in leaves {
            let size = scratch[leaf].size;
            literals.push(match evaluate(scratch, leaf) {
                Some(components) => Inst::constant(size, components),
                None => undef(size),
            });
        }
        self.define(instruction, Meaning::Constant(literals.into()))
    }

    /// A scalar constant, sign-extended.
    pub fn constant(&self, id: Id) -> Option<i64> {
        let Meaning::Constant(literals) = &self.definition(id).ok()?.meaning else { return None };
        let literal = literals.first()?;
        Some(signed_value(literal.as_const()?[0], literal.size.bits))
    }

    pub fn required_constant(&self, id: Id) -> Read<i64> {
        self.constant(id).ok_or_else(|| format!("%{id} is not a constant"))
    }

    /// The components of each leaf.
    pub fn constant_leaves(&self, id: Id) -> Option<Vec<&[u64]>> {
        let Meaning::Constant(literals) = &self.definition(id).ok()?.meaning else { return None };
        literals.iter().map(Inst::as_const).collect()
    }
}

fn undef(size: Size) -> Inst {
    Inst::new(ir::Op::Undef, size, [])
}

/// Any number will do that tells samplers with different modes apart.
fn sampler_bits(modes: &[u32]) -> u64 {
    modes.iter().fold(0, |bits, &mode| bits << 8 | u64::from(mode))
}

/// The components of a value that is computed from constants alone. The recursion is as deep as
/// one instruction's translation, since the constants that it uses are already folded.
fn evaluate(scratch: &Function, value: Value) -> Option<Vec<u64>> {
    let inst = &scratch[value];
    if let Some(components) = inst.as_const() {
        return Some(components.to_vec());
    }
    let opcode = inst.opcode().filter(|opcode| opcode.inputs().len() == inst.operands.len())?;
    let operands: Vec<_> =
        inst.operands.iter().map(|operand| evaluate(scratch, operand.value)).collect();
    let read = |index: usize, component| {
        let component = inst.operands[index].swizzle.get(component);
        operands[index].as_ref()?.get(usize::from(component)).copied()
    };
    let bits = scratch.operand_bits(inst);
    (0..inst.size.width).map(|at| opcode.evaluate(inst.size, bits, at, &read)).collect()
}
