//! Arithmetic, by the formulas in `formulas.txt`.

use std::sync::LazyLock;

use phiscope_core::ir::{Operand, Scalar, Size, Swizzle, Value};
use phiscope_core::opcode::Opcode;
use phiscope_core::scalar::float_bits;
use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::Instruction;
use super::translator::{Leaves, Translator};
use super::types::Shape;
use crate::{Id, Read};

type Tokens = std::slice::Iter<'static, &'static str>;

/// The three instruction sets spell their names differently, so one table serves them all.
static FORMULAS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let lines = include_str!("formulas.txt").lines().filter(|line| !line.starts_with('#'));
    let rows = lines.filter_map(|line| line.split_once(':')).flat_map(|(names, formula)| {
        let tokens = formula.split([' ', '(', ')', ',']).filter(|token| !token.is_empty());
        names.split_whitespace().map(move |name| (name, tokens.clone().collect()))
    });
    rows.collect()
});

/// One use of a formula.
struct Application {
    tokens: Tokens,
    arguments: Vec<Value>,
    bound: Option<Operand>,
    result_bits: u8,
}

/// A number gets its size from where it stands.
enum Term {
    Operand(Operand),
    Number(&'static str),
}

impl Translator<'_> {
    /// The name of an instruction, or of the extended one that it stands for, and its operands.
    pub fn operation<'w>(&self, instruction: &Instruction<'w>) -> (Option<&'static str>, &'w [Id]) {
        let (Op::ExtInst, &[set, number, ref operands @ ..]) =
            (instruction.op(), instruction.operands)
        else {
            return (Some(instruction.grammar.opname), instruction.operands);
        };
        let known = match self.annotations.instruction_sets.get(&set).map(String::as_str) {
            Some("GLSL.std.450") => GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(number),
            Some("OpenCL.std") => OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(number),
            _ => None,
        };
        (known.map(|grammar| grammar.opname), operands)
    }

    pub fn formula(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let (name, operands) = self.operation(instruction);
        let Some(formula) = name.and_then(|name| FORMULAS.get(name)) else { return Ok(None) };
        let is_number =
            |id: Id| self.type_of(id).is_ok_and(|ty| matches!(ty.shape, Shape::Vector(..)));
        let (numbers, rest) =
            operands.split_at(operands.iter().take_while(|&&id| is_number(id)).count());
        // A second result goes through a pointer that comes last, if the first is not a struct.
        let second = rest.first().map(|&pointer| self.place(pointer).ok());
        if numbers.is_empty() || matches!(second, Some(None)) {
            return Ok(None);
        }
        let mut sizes = self.result_sizes(instruction)?;
        let own = sizes.len();
        sizes.extend(second.iter().flatten().filter_map(|place| place.ty.size()));
        let arguments = self.all_leaves(numbers)?.into_vec();
        let mut application =
            Application { tokens: formula.iter(), arguments, bound: None, result_bits: 0 };
        let mut leaves = Leaves::new();
        for size in sizes {
            application.result_bits = size.bits;
            let Term::Operand(result) = self.term(&mut application)? else { return Ok(None) };
            // NIR counts bits and exponents in 32 bits, whatever the operand's size.
            let result = self.resized("i2i", result, size.bits);
            leaves.push(self.whole(result));
        }
        second.iter().flatten().try_for_each(|place| self.store(place, &leaves[own..]))?;
        leaves.truncate(own);
        Ok(Some(leaves))
    }

    fn term(&mut self, application: &mut Application) -> Read<Term> {
        const MISFIT: &str = "its operands or its results are not as many as they should be";
        let token = *application.tokens.next().ok_or(MISFIT)?;
        let (name, swizzle) = token.split_once('.').unwrap_or((token, ""));
        let operand = match name.as_bytes() {
            [b'0'..=b'9' | b'-', ..] => return Ok(Term::Number(token)),
            b"t" => application.bound.ok_or(MISFIT)?,
            [letter] => {
                let value = *application.arguments.get(usize::from(letter - b'a')).ok_or(MISFIT)?;
                Operand::swizzled(value, Swizzle::parse(swizzle).unwrap_or(Swizzle::WHOLE))
            }
            b"let" => {
                if let Term::Operand(bound) = self.term(application)? {
                    application.bound = Some(bound);
                }
                return self.term(application);
            }
            _ => self.apply(name, application)?.into(),
        };
        Ok(Term::Operand(operand))
    }

    fn apply(&mut self, name: &str, application: &mut Application) -> Read<Value> {
        let first = self.func[application.arguments[0]].size;
        let name = match name {
            "fdot#" if first.width == 1 => "fmul".into(),
            _ => name
                .replace('*', &application.result_bits.to_string())
                .replace('#', &first.width.to_string()),
        };
        let opcode = Opcode::named(&name).ok_or("it has no meaning at this size")?;
        let terms: Vec<_> =
            opcode.inputs().iter().map(|_| self.term(application)).collect::<Read<_>>()?;
        let sized = || {
            let size = |term: &Term| {
                if let Term::Operand(operand) = term {
                    Some(self.func.operand_size(*operand))
                } else {
                    None
                }
            };
            terms
                .iter()
                .zip(opcode.inputs())
                .filter_map(move |(term, slot)| Some((size(term)?, slot)))
        };
        let is_free =
            |slot: &phiscope_core::opcode::Slot| slot.bits == 0 && slot.scalar != Scalar::Bool;
        let bits =
            sized().find(|(_, slot)| is_free(slot)).map_or(first.bits, |(size, _)| size.bits);
        let width = sized()
            .filter(|(_, slot)| slot.width == 0)
            .map(|(size, _)| size.width)
            .max()
            .unwrap_or(1);
        let or = |fixed: u8, free: u8| if fixed == 0 { free } else { fixed };
        let mut inst = crate::translator::named_alu(
            &name,
            Size { bits: or(opcode.result().bits, bits), width: or(opcode.result().width, width) },
            [],
        );
        for (term, slot) in terms.into_iter().zip(opcode.inputs()) {
            let operand = match term {
                Term::Number(text) => {
                    self.number(or(slot.bits, bits), number_bits(text, or(slot.bits, bits))).into()
                }
                Term::Operand(operand) if slot.bits == 0 => operand,
                Term::Operand(operand) if slot.scalar == Scalar::Float => {
                    self.resized("f2f", operand, slot.bits)
                }
                Term::Operand(operand) if slot.scalar == Scalar::Int => {
                    self.resized("i2i", operand, slot.bits)
                }
                Term::Operand(operand) => self.resized("u2u", operand, slot.bits),
            };
            inst.operands.push(self.spread(operand, or(slot.width, width)));
        }
        Ok(self.emit(inst))
    }
}

fn number_bits(text: &str, bits: u8) -> u64 {
    text.parse::<i64>()
        .map_or_else(|_| float_bits(text.parse().unwrap_or(0.0), bits), |whole| whole as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_formula_has_a_name_from_a_grammar_and_is_whole() {
        let extended =
            GLSL_STD_450_INSTRUCTION_TABLE.iter().chain(OPENCL_STD_100_INSTRUCTION_TABLE.iter());
        let core = rspirv::grammar::INSTRUCTION_TABLE.iter().map(|row| row.opname);
        let names: Vec<_> = core.chain(extended.map(|row| row.opname)).collect();
        for (name, tokens) in FORMULAS.iter() {
            assert!(names.contains(name), "{name}");
            let mut awaited = 0usize;
            for token in tokens {
                let opcode = Opcode::named(&token.replace('*', "32").replace('#', "3"));
                let is_leaf =
                    token.parse::<f64>().is_ok() || token.split('.').next().unwrap().len() == 1;
                assert!(opcode.is_some() || is_leaf || *token == "let", "{name}: {token}");
                let arity =
                    opcode.map_or(if is_leaf { 0 } else { 2 }, |opcode| opcode.inputs().len());
                awaited = awaited.saturating_sub(1) + arity;
            }
            assert_eq!(awaited, 0, "{name}");
        }
    }
}
