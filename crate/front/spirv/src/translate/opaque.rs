//! Every instruction that has no translation keeps its operands and its name, and no more.

use phiscope_core::ir::{self, Index, Indices, Inst, IntrinsicOp, Operand, Size};
use phiscope_front_shader::operation::Operation;
use phiscope_front_shader::types::Shape;
use rspirv::grammar::OperandKind;
use rspirv::spirv::Op;

use super::Translator;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::instruction_sets::name_of;
use crate::{Id, Leaves, Read};

#[derive(Default)]
struct SortedOperands {
    values: Vec<Id>,
    /// An id that is no value, such as a function's, counts as one.
    literals: Vec<u32>,
}

impl Translator<'_> {
    /// A result of several leaves takes an instruction for each: `spv_some_name_0` and so on.
    pub fn opaque(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let (operation, _) = self.annotations.operation(instruction);
        let sorted = self.sort_operands(instruction);
        let operands = self.all_leaves(&sorted.values)?;
        let sizes = self.result_sizes(instruction)?;
        let name = format!("spv_{}", snake_case(name_of(operation)));
        self.note_opaque(&self.describe(instruction), &name);
        let indices = indices_of(&sorted.literals);
        let is_pure = !operands.is_empty() && self.is_pure(operation, &sorted.values);

        if sizes.is_empty() {
            let op = IntrinsicOp::named(&name, indices);
            self.builder.intrinsic_op(op, Size::NONE, &operands);
            return Ok(Leaves::new());
        }
        let mut leaves = Leaves::new();
        for (index, &size) in sizes.iter().enumerate() {
            let name = if sizes.len() > 1 { format!("{name}_{index}") } else { name.clone() };
            let op = match is_pure {
                true => ir::Op::UnknownAlu(name.into()),
                false => IntrinsicOp::named(&name, indices.clone()).into(),
            };
            leaves.push(self.builder.emit(Inst::new(op, size, Operand::whole(&operands))));
        }
        Ok(leaves)
    }

    pub fn note_opaque(&mut self, what: &str, name: &str) {
        let note = format!("phiscope cannot compute {what}, so it stays opaque, as `{name}`");
        self.note_once(self.span, note);
    }

    fn describe(&self, instruction: &Instruction) -> String {
        match self.annotations.operation(instruction).0 {
            Operation::Core(_) => format!("Op{}", instruction.name()),
            Operation::UnknownExtended(number) => {
                let set = self.annotations.name(Subject::Id(instruction.operands[0]));
                format!("instruction {number} of {}", set.unwrap_or("an unknown set"))
            }
            known => name_of(known).into(),
        }
    }

    /// The extended sets that we know are functions of their operands, unless one is a pointer.
    fn is_pure(&self, operation: Operation, operands: &[Id]) -> bool {
        let holds_numbers = |&id: &Id| {
            self.type_of(id)
                .is_some_and(|ty| matches!(ty.shape, Shape::Vector(..) | Shape::Array { .. }))
        };
        matches!(operation, Operation::Glsl(_) | Operation::OpenCl(_))
            && operands.iter().all(holds_numbers)
    }

    /// By the grammar.
    fn sort_operands(&self, instruction: &Instruction) -> SortedOperands {
        use OperandKind::{IdMemorySemantics, IdRef, IdScope, ImageOperands};
        let (operation, operands) = self.annotations.operation(instruction);
        let mut sorted = SortedOperands::default();
        if let Operation::UnknownExtended(number) = operation {
            sorted.literals.push(number);
        }
        let mut only_ids_follow = instruction.op() == Op::ExtInst;
        for (index, &word) in operands.iter().enumerate() {
            let kind = instruction.operand_kind(index);
            let is_id =
                only_ids_follow || matches!(kind, Some(IdRef | IdScope | IdMemorySemantics));
            if is_id && self.definition(word).is_ok() {
                sorted.values.push(word);
            } else {
                sorted.literals.push(word);
            }
            only_ids_follow |= kind == Some(ImageOperands);
        }
        sorted
    }
}

fn indices_of(literals: &[u32]) -> Indices {
    if literals.is_empty() {
        return Indices::default();
    }
    let literals: Vec<_> = literals.iter().map(u32::to_string).collect();
    Indices::new(vec![Index::Other(format!("literals={}", literals.join("|")).into())])
}

/// `TraceRay` becomes `trace_ray`.
fn snake_case(name: &str) -> String {
    let mut words = String::new();
    let mut follows_lowercase = false;
    for letter in name.chars() {
        if follows_lowercase && letter.is_uppercase() {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
        follows_lowercase = letter.is_lowercase();
    }
    words
}
