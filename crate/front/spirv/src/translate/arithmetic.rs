//! Fetches the operands for formulas, matrix arithmetic and casts.

use rspirv::spirv::{Decoration, FPRoundingMode, Op};

use super::Translator;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::formula::formula_of;
use crate::matrices::{self, Product};
use crate::types::Shape;
use crate::{Id, Leaves, Read, vectors};

impl Translator<'_> {
    /// `None` if there is no formula, or it does not cover operands such as these.
    pub fn by_formula(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let (operation, operands) = self.annotations.operation(instruction);
        let Some(formula) = formula_of(operation) else { return Ok(None) };
        if self.saturates_or_rounds_otherwise(instruction) {
            return Ok(None);
        }
        let number_count = operands.iter().take_while(|&&id| self.is_number(id)).count();
        let (numbers, rest) = operands.split_at(number_count);
        if numbers.is_empty() {
            return Ok(None);
        }
        // A second result goes through a pointer that comes last, if the first is not a struct.
        let second_result = match rest.first() {
            Some(&id) if self.type_of(id).is_some_and(|ty| ty.is_pointer()) => {
                Some(self.place(id)?)
            }
            Some(_) => return Ok(None),
            None => None,
        };
        let mut sizes = self.result_sizes(instruction)?;
        let own_count = sizes.len();
        if let Some(place) = &second_result {
            sizes.extend(place.ty.size());
        }
        let arguments = self.all_leaves(numbers)?;
        let mut results = formula.expand(&mut self.builder, &arguments, &sizes)?;
        if let Some(place) = &second_result {
            self.store(place, &results[own_count..])?;
        }
        results.truncate(own_count);
        Ok(Some(results))
    }

    /// The formulas do not saturate. They cut a float off to an integer, and else round to even.
    fn saturates_or_rounds_otherwise(&self, instruction: &Instruction) -> bool {
        let result = Subject::Id(instruction.result);
        let usual = match instruction.op() {
            Op::ConvertFToS | Op::ConvertFToU => FPRoundingMode::RTZ,
            _ => FPRoundingMode::RTE,
        };
        let stated = self.annotations.decoration(result, Decoration::FPRoundingMode);
        self.annotations.has(result, Decoration::SaturatedConversion)
            || stated.is_some_and(|mode| mode != usual as u32)
    }

    /// A scalar or a vector.
    fn is_number(&self, id: Id) -> bool {
        self.type_of(id).is_some_and(|ty| matches!(ty.shape, Shape::Vector(..)))
    }

    pub fn multiply(&mut self, product: Product, left: Id, right: Id) -> Read<Leaves> {
        let left = self.leaves(left)?;
        let right = self.leaves(right)?;
        product.multiply(&mut self.builder, &left, &right)
    }

    pub fn transpose(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let columns = self.leaves(instruction.operands[0])?;
        let row_count = self.ty(instruction.ty)?.part_count().min(4) as u8;
        matrices::transpose(&mut self.builder, &columns, row_count)
    }

    pub fn bitcast(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let value = self.value(instruction.operands[0])?;
        let size = self.result_size(instruction)?;
        Ok([vectors::bitcast(&mut self.builder, value, size)?].into())
    }

    pub fn convert_pointer(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let value = self.value(instruction.operands[0])?;
        let size = self.result_size(instruction)?;
        Ok([vectors::convert_pointer(&mut self.builder, value, size)?].into())
    }
}
