//! Whether a value stands for a signed, an unsigned or a float number. Values have no types, so
//! this follows them back to the variables and opcodes that they come from.

use rustc_hash::FxHashSet;

use super::body::Reader;
use super::operand::Term;
use crate::ir::{Id, Inst, Label, Op, Operand, Scalar, Value};
use crate::opcode::Family;

#[derive(Default)]
pub struct Scalars {
    /// By value. It is filled in only when an operator asks, which none in Mesa's dumps does.
    known: Vec<Scalar>,
    /// The names that were given to a float constant, as in `%half = 0.5`.
    pub float_constants: FxHashSet<Label>,
}

impl Reader<'_, '_> {
    pub fn scalar_of_term(&mut self, term: &Term) -> Scalar {
        match term {
            Term::Value(operand) => self.scalar_of(operand.value),
            Term::Literal(literal) if literal.is_float() => Scalar::Float,
            Term::Literal(_) => Scalar::Int,
        }
    }

    pub fn scalar_of(&mut self, value: Value) -> Scalar {
        for index in self.scalars.known.len()..self.func.insts.len() {
            let scalar = self.scalar_given_by(&self.func[Value(index as u32)]);
            self.scalars.known.push(scalar);
        }
        // Not from the table: a value that a phi names before its definition is there as an int.
        let scalar = self.scalar_given_by(&self.func[value]);
        self.scalars.known[value.index()] = scalar;
        scalar
    }

    fn scalar_given_by(&self, inst: &Inst) -> Scalar {
        match &inst.op {
            Op::Const(_) if self.scalars.float_constants.contains(&inst.label) => Scalar::Float,
            Op::Load { .. } => {
                let deref = self.func[inst.operands[0].value].as_deref();
                match deref.and_then(|deref| deref.ty.as_vector()) {
                    None | Some((Scalar::Bool, _)) => Scalar::Int,
                    Some((scalar, _)) => scalar,
                }
            }
            Op::Phi => self.common_scalar(&inst.operands),
            Op::Alu(opcode, _) => match opcode.family() {
                Family::Mov | Family::Vector => self.common_scalar(&inst.operands),
                Family::Bcsel => self.common_scalar(&inst.operands[1..]),
                // These give the same bits for either kind of integer.
                Family::Iadd
                | Family::Isub
                | Family::Imul
                | Family::Ineg
                | Family::Iand
                | Family::Ior
                | Family::Ixor
                | Family::Inot => as_integer(self.common_scalar(&inst.operands)),
                Family::Ishl => as_integer(self.common_scalar(&inst.operands[..1])),
                _ if opcode.result().scalar == Scalar::Float => Scalar::Float,
                // Signatures also say unsigned for mere bits and counts, so the name decides.
                Family::F2u => Scalar::Uint,
                name if name.name().starts_with('u') && opcode.result().scalar == Scalar::Uint => {
                    Scalar::Uint
                }
                _ => Scalar::Int,
            },
            _ => Scalar::Int,
        }
    }

    /// C's rule: float if any is, or else unsigned if any is.
    fn common_scalar(&self, operands: &[Operand]) -> Scalar {
        let any_is = |scalar| {
            let known = &self.scalars.known;
            operands.iter().any(|operand| known.get(operand.value.index()) == Some(&scalar))
        };
        [Scalar::Float, Scalar::Uint]
            .into_iter()
            .find(|&scalar| any_is(scalar))
            .unwrap_or(Scalar::Int)
    }
}

fn as_integer(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Uint { Scalar::Uint } else { Scalar::Int }
}
