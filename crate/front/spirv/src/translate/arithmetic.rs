//! Fetches the operands for formulas, matrix arithmetic and casts.

use std::cell::RefCell;

use phiscope_core::opcode::Family;
use phiscope_front_shader::formula::{Conversion, Number, dot_product, formula_of};
use phiscope_front_shader::matrices::{self, Product};
use phiscope_front_shader::operation::Operation;
use phiscope_front_shader::types::Shape;
use phiscope_front_shader::vectors;
use rspirv::spirv::{Decoration, FPRoundingMode, Op, OpenclStd100Op};

use super::Translator;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    /// `None` if there is no formula, or it does not cover operands such as these.
    pub fn by_formula(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let (operation, operands) = self.annotations.operation(instruction);
        let Some(formula) = formula_of(operation) else { return Ok(None) };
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

    pub fn special_conversion(&self, instruction: &Instruction) -> Option<Conversion> {
        let result = Subject::Id(instruction.result);
        let saturates = self.annotations.has(result, Decoration::SaturatedConversion);
        let rounding = self.annotations.decoration(result, Decoration::FPRoundingMode);
        let conversion = Conversion::special(
            instruction.op(),
            saturates,
            rounding.and_then(FPRoundingMode::from_u32),
        )?;
        self.is_number(instruction.operands[0]).then_some(conversion)
    }

    pub fn convert(&mut self, instruction: &Instruction, conversion: &Conversion) -> Read<Leaves> {
        let value = self.value(instruction.operands[0])?;
        let bits = self.result_size(instruction)?.bits;
        let builder = RefCell::new(&mut self.builder);
        Ok([conversion.apply(Number::new(&builder, value), bits).value()].into())
    }

    pub fn integer_dot_product(&mut self, instruction: &Instruction) -> Read<Leaves> {
        use Family::{I2i, IaddSat, U2u, UaddSat};
        let op = instruction.op();
        let (widen_left, widen_right, add) = match op {
            Op::SDot | Op::SDotAccSat => (I2i, I2i, IaddSat),
            Op::SUDot | Op::SUDotAccSat => (I2i, U2u, IaddSat),
            _ => (U2u, U2u, UaddSat),
        };
        let left = self.value(instruction.operands[0])?;
        let right = self.value(instruction.operands[1])?;
        let accumulator = match op {
            Op::SDot | Op::UDot | Op::SUDot => None,
            _ => Some(self.value(instruction.operands[2])?),
        };
        let bits = self.result_size(instruction)?.bits;
        let builder = RefCell::new(&mut self.builder);
        let factors = [
            (Number::new(&builder, left), widen_left),
            (Number::new(&builder, right), widen_right),
        ];
        let mut sum = dot_product(factors, bits);
        if let Some(accumulator) = accumulator {
            sum = sum.with(add, Number::new(&builder, accumulator));
        }
        Ok([sum.value()].into())
    }

    /// Whether no rewrite may change a bit of its result. Those that test for NaN mean nothing else.
    pub fn is_exact(&self, instruction: &Instruction) -> bool {
        let (operation, _) = self.annotations.operation(instruction);
        self.annotations.has(Subject::Id(instruction.result), Decoration::NoContraction)
            || matches!(
                operation,
                Operation::Core(Op::IsNan | Op::IsInf)
                    | Operation::OpenCl(OpenclStd100Op::fmod | OpenclStd100Op::remainder)
            )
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
