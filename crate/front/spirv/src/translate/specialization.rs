//! Specialization constants are inputs: each is a uniform variable, whose initializer is its default.
//!
//! Their loads, and the constants that are computed from them, stand on the scratch pad. Each use
//! copies from there the instructions that it needs.

use std::collections::BTreeSet;

use phiscope_core::ir::{Initializer, Inst, Mode, Scalar, Value, Variable, VariableLocation};
use phiscope_front_shader::place::Place;
use rspirv::spirv::Decoration;

use super::Translator;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::meaning::{Meaning, Recipe};
use crate::{Id, Read};

impl Translator<'_> {
    /// For a scalar that has just been defined as its default.
    pub fn make_specializable(&mut self, instruction: &Instruction) -> Read {
        let id = instruction.result;
        let Some(spec_id) = self.annotations.decoration(Subject::Id(id), Decoration::SpecId) else {
            return Ok(());
        };
        if let Some(what) = self.survey.frozen.get(&spec_id) {
            let note = format!(
                "specialization constant {spec_id} decides {what}, so it keeps its default"
            );
            self.note_once(instruction.span(), note);
            return Ok(());
        }
        if self.body.is_some() {
            return Err("it stands inside a function".into());
        }
        let ty = self.ty(instruction.ty)?;
        let (scalar, size) = ty.name.as_vector().ok_or("it is not a scalar")?;
        let bits = self.constant(id).ok_or("it is not a scalar")? as u64 & size.mask();
        let default = match scalar {
            Scalar::Bool => format!("{{ {} }}", bits != 0),
            _ => format!("{{ {bits:#x} }}"),
        };
        let name = match self.annotations.name(Subject::Id(id)) {
            Some(name) => name.to_owned(),
            None => format!("constant_{spec_id}"),
        };
        let var = self.add_global(Variable {
            location: Some(VariableLocation::parse(&format!("(SPEC_CONSTANT_{spec_id})"))),
            initializer: Some(Initializer::parse(&default, &ty.name)),
            ..Variable::new(name, ty.name.clone(), Mode::Uniform)
        });
        let place = Place::of_variable(&mut self.builder, var, Mode::Uniform, ty);
        let leaves = self.load(&place)?;
        self.define(instruction, Meaning::Specialized(leaves))
    }

    pub fn is_specialized(&self, id: Id) -> bool {
        self.definition(id).is_ok_and(|found| matches!(found.meaning, Meaning::Specialized(_)))
    }

    /// Inside a function, for values of the scratch pad.
    pub fn recipe_for(&mut self, leaves: &[Value]) -> Read<Recipe> {
        let scratch = &self.scratch.func;
        let mut needed = BTreeSet::new();
        let mut worklist = leaves.to_vec();
        while let Some(value) = worklist.pop() {
            if needed.insert(value) {
                worklist.extend(scratch[value].operands.iter().map(|operand| operand.value));
            }
        }
        self.budget = self.budget.checked_sub(needed.len()).ok_or(
            "computing the specialization constants where they are used takes more than a million \
             instructions, which is the limit",
        )?;
        // Values are numbered as they are made, so each comes after its operands.
        let mut steps = Vec::new();
        for value in needed {
            let Inst { op, size, operands, .. } = &scratch[value];
            steps.push((value, Inst::new(op.clone(), *size, operands.iter().copied())));
        }
        Ok(Recipe { steps, results: leaves.into() })
    }
}
