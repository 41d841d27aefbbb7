//! Arithmetic, by formulas. A formula says nothing of sizes: those follow from its arguments.

mod angles;
mod conversions;
mod exponentials;
mod integers;
mod number;
mod rounding;
mod table;

use std::cell::RefCell;

use phiscope_core::ir::{Builder, Inst, Op, Operand, Scalar, Size, Swizzle, Value};
use phiscope_core::opcode::{Family, Opcode, Slot};
use phiscope_core::scalar::float_bits;

use crate::{Leaves, Read};
pub use conversions::Conversion;
pub use integers::dot_product;
pub use number::{Number, SharedBuilder};
pub use table::formula_of;

pub struct Formula {
    /// Worked out first, in order, so that what is used twice is computed once.
    steps: &'static [Term],
    /// A few operations have two, such as a sum and its carry.
    results: &'static [Term],
}

enum Term {
    /// Counting from 0. A scalar is repeated where a vector is wanted.
    Argument(usize),
    /// These components of an argument, as many as it has.
    Swizzled(usize, [u8; 4]),
    /// The value of the step that was worked out last.
    LastStep,
    Integer(u64),
    Float(f64),
    Apply(Family, &'static [Term]),
    /// A longer formula of the argument with this index, written as a function.
    Unary(fn(Number) -> Number, usize),
    /// The same, of the first two arguments.
    Binary(for<'a> fn(Number<'a>, Number<'a>) -> Number<'a>),
}

const MISFIT: &str = "its operands or its results are not as many as they should be";

impl Formula {
    /// Gives a result for each of `sizes`. There must be at least one argument.
    pub fn expand(
        &self,
        builder: &mut Builder,
        arguments: &[Value],
        sizes: &[Size],
    ) -> Read<Leaves> {
        let mut expansion = Expansion {
            first_size: builder.size_of(arguments[0]),
            builder,
            arguments,
            last_step: None,
            result_bits: 0,
        };
        for step in self.steps {
            expansion.last_step = expansion.operand(step)?;
        }
        let mut results = Leaves::new();
        for (index, size) in sizes.iter().enumerate() {
            let term = self.results.get(index).ok_or(MISFIT)?;
            results.push(expansion.result(term, size.bits)?);
        }
        Ok(results)
    }
}

/// Marks the open block's arithmetic from this position on, so that no rewrite changes a bit of it.
pub fn make_exact(builder: &mut Builder, first: usize) {
    let block = builder.current_block();
    let func = &mut builder.func;
    for position in first..func[block].insts.len() {
        let value = func[block].insts[position];
        if let Op::Alu(opcode, flags) = &mut func[value].op
            && !opcode.only_moves_bits()
        {
            flags.exact = true;
        }
    }
}

/// One use of a formula.
struct Expansion<'a> {
    builder: &'a mut Builder,
    arguments: &'a [Value],
    /// Of the first argument.
    first_size: Size,
    last_step: Option<Operand>,
    /// Of the result that is being worked out.
    result_bits: u8,
}

impl Expansion<'_> {
    fn result(&mut self, term: &Term, bits: u8) -> Read<Value> {
        self.result_bits = bits;
        let result = self.operand(term)?.ok_or(MISFIT)?;
        // NIR counts bits and exponents in 32 bits, whatever the operand's size.
        let result = self.builder.resize(Family::I2i, result, bits);
        Ok(self.builder.whole(result))
    }

    /// `None` for a number, which cannot be made until its neighbours have told its size.
    fn operand(&mut self, term: &Term) -> Read<Option<Operand>> {
        Ok(Some(match *term {
            Term::Integer(_) | Term::Float(_) => return Ok(None),
            Term::Argument(index) => self.argument(index)?.into(),
            Term::Swizzled(index, components) => {
                let components = components.into_iter().take(self.first_size.width.into());
                Operand::swizzled(self.argument(index)?, Swizzle::from_iter(components))
            }
            Term::LastStep => self.last_step.ok_or(MISFIT)?,
            Term::Apply(family, terms) => self.apply(family, terms)?.into(),
            Term::Unary(function, index) => {
                let argument = self.argument(index)?;
                let builder = RefCell::new(&mut *self.builder);
                function(Number::new(&builder, argument)).value().into()
            }
            Term::Binary(function) => {
                let left = self.argument(0)?;
                let right = self.argument(1)?;
                let builder = RefCell::new(&mut *self.builder);
                function(Number::new(&builder, left), Number::new(&builder, right)).value().into()
            }
        }))
    }

    fn argument(&self, index: usize) -> Read<Value> {
        Ok(*self.arguments.get(index).ok_or(MISFIT)?)
    }

    fn apply(&mut self, family: Family, terms: &[Term]) -> Read<Value> {
        let opcode = self.opcode(family).ok_or("it has no meaning at this size")?;
        let mut given = Vec::new();
        for term in terms {
            given.push(self.operand(term)?);
        }
        let open_size = self.open_size(opcode, &given);
        let mut operands = Vec::new();
        for (index, &slot) in opcode.inputs().iter().enumerate() {
            let size = size_in(slot, open_size);
            let operand = match given[index] {
                Some(operand) => self.fit(operand, slot),
                None => self.number(&terms[index], size.scalar()).into(),
            };
            operands.push(self.builder.splat(operand, size.width));
        }
        let size = size_in(opcode.result(), open_size);
        Ok(self.builder.emit(Inst::new(opcode.into(), size, operands)))
    }

    /// A conversion goes to the bit size of the result, and a reduction is as wide as the first
    /// argument.
    fn opcode(&self, family: Family) -> Option<Opcode> {
        use Family::*;
        let mut opcodes = Opcode::all_of(family);
        match family {
            F2f | F2i | F2u | I2f | I2i | U2f | U2u => {
                opcodes.find(|opcode| opcode.result().bits == self.result_bits)
            }
            Fdot if self.first_size.width == 1 => self.opcode(Fmul),
            Fdot | AllIequal | AnyInequal => {
                opcodes.find(|opcode| opcode.inputs()[0].width == self.first_size.width)
            }
            // SPIR-V packs bits only between a double and its two words.
            Pack => Some(Opcode::giving(Pack, Size { bits: 64, width: 1 })),
            Unpack => Some(Opcode::giving(Unpack, Size { bits: 32, width: 2 })),
            _ => opcodes.next(),
        }
    }

    /// The bits and the width that the opcode leaves open, as its operands settle them.
    fn open_size(&self, opcode: Opcode, operands: &[Option<Operand>]) -> Size {
        let mut bits = None;
        let mut width = 1;
        for (&operand, slot) in operands.iter().zip(opcode.inputs()) {
            let Some(operand) = operand else { continue };
            let size = self.builder.func.operand_size(operand);
            if bits.is_none() && slot.bits == 0 && slot.scalar != Scalar::Bool {
                bits = Some(size.bits);
            }
            if slot.width == 0 {
                width = width.max(size.width);
            }
        }
        Size { bits: bits.unwrap_or(self.first_size.bits), width }
    }

    /// Converts an operand whose slot has a bit size of its own, such as a shift's count.
    fn fit(&mut self, operand: Operand, slot: Slot) -> Operand {
        if slot.bits == 0 {
            return operand;
        }
        let conversion = match slot.scalar {
            Scalar::Float => Family::F2f,
            Scalar::Int => Family::I2i,
            Scalar::Uint | Scalar::Bool => Family::U2u,
        };
        self.builder.resize(conversion, operand, slot.bits)
    }

    fn number(&mut self, term: &Term, size: Size) -> Value {
        let bits = match *term {
            Term::Integer(integer) => integer,
            Term::Float(float) => float_bits(float, size.bits),
            _ => unreachable!("every other term is an operand"),
        };
        self.builder.constant(size, bits)
    }
}

fn size_in(slot: Slot, open_size: Size) -> Size {
    Size {
        bits: if slot.bits == 0 { open_size.bits } else { slot.bits },
        width: if slot.width == 0 { open_size.width } else { slot.width },
    }
}

#[cfg(test)]
mod tests {
    use rspirv::grammar::{
        GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE,
    };
    use spirv::{GlslStd450Op, OpenclStd100Op};

    use super::*;
    use crate::operation::Operation;

    fn all_operations() -> Vec<Operation> {
        let mut all: Vec<_> =
            INSTRUCTION_TABLE.iter().map(|row| Operation::Core(row.opcode)).collect();
        for row in GLSL_STD_450_INSTRUCTION_TABLE.iter() {
            all.push(Operation::Glsl(GlslStd450Op::from_u32(row.opcode.into()).unwrap()));
        }
        for row in OPENCL_STD_100_INSTRUCTION_TABLE.iter() {
            all.push(Operation::OpenCl(OpenclStd100Op::from_u32(row.opcode.into()).unwrap()));
        }
        all
    }

    fn assert_operands_are_counted_right(operation: Operation, term: &Term) {
        let Term::Apply(family, operands) = *term else { return };
        let opcode = Opcode::all_of(family).next().unwrap();
        assert_eq!(operands.len(), opcode.inputs().len(), "{family} in {operation:?}");
        for operand in operands {
            assert_operands_are_counted_right(operation, operand);
        }
    }

    #[test]
    fn all_of_glsl_that_takes_numbers_has_a_formula() {
        use GlslStd450Op::*;
        let mut missing = Vec::new();
        for operation in all_operations() {
            if let Operation::Glsl(op) = operation
                && formula_of(operation).is_none()
            {
                missing.push(op);
            }
        }
        // `IMix` is only a reserved number. The others take matrices or pointers.
        let interpolations = [InterpolateAtCentroid, InterpolateAtSample, InterpolateAtOffset];
        assert_eq!(missing, [[Determinant, MatrixInverse, IMix], interpolations].concat());
    }

    #[test]
    fn every_formula_expands_and_gives_each_opcode_its_operands() {
        let size = Size { bits: 32, width: 3 };
        for operation in all_operations() {
            let Some(formula) = formula_of(operation) else { continue };
            for term in formula.steps.iter().chain(formula.results) {
                assert_operands_are_counted_right(operation, term);
            }
            let mut builder = Builder::new("main");
            let arguments = [builder.undef(size); 4];
            let sizes = vec![size; formula.results.len()];
            let results = formula.expand(&mut builder, &arguments, &sizes);
            assert!(results.is_ok(), "{operation:?}: {results:?}");
        }
    }
}
