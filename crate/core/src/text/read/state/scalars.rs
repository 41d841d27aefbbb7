//! Whether a value stands for a signed, an unsigned or a float number. Values have no types, so
//! this follows them back to the variables and opcodes that they come from.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Id, Inst, Label, Op, Operand, Scalar, Value};
use crate::opcode::{Family, Opcode};

#[derive(Default)]
pub struct Scalars {
    /// By value. It is filled in only when an operator asks, which none in Mesa's dumps does.
    known: Vec<Scalar>,
    /// The names that were given to a float constant, as in `%half = 0.5`.
    pub float_constants: FxHashSet<Label>,
}

impl Scalars {
    pub fn of(&mut self, func: &Function, value: Value) -> Scalar {
        for index in self.known.len()..func.insts.len() {
            self.known.push(self.given_by(func, &func[Value::new(index)]));
        }
        // Not from the table: a value that a phi names before its definition is there as an int.
        let scalar = self.given_by(func, &func[value]);
        self.known[value.index()] = scalar;
        scalar
    }

    fn given_by(&self, func: &Function, inst: &Inst) -> Scalar {
        match &inst.op {
            Op::Const(_) if self.float_constants.contains(&inst.label) => Scalar::Float,
            Op::Load { .. } => held_at(&func[inst.operands[0].value]),
            Op::Phi => self.common_to(&inst.operands),
            Op::Alu(opcode, _) => self.given_by_opcode(*opcode, &inst.operands),
            _ => Scalar::Int,
        }
    }

    fn given_by_opcode(&self, opcode: Opcode, operands: &[Operand]) -> Scalar {
        use Family::*;
        let result = opcode.result().scalar;
        match opcode.family() {
            Mov | Vector => self.common_to(operands),
            Bcsel => self.common_to(&operands[1..]),
            // These give the same bits for either kind of integer.
            Iadd | Isub | Imul | Ineg | Iand | Ior | Ixor | Inot => {
                as_integer(self.common_to(operands))
            }
            Ishl => as_integer(self.common_to(&operands[..1])),
            _ if result == Scalar::Float => Scalar::Float,
            family if family.gives_unsigned() => Scalar::Uint,
            _ => Scalar::Int,
        }
    }

    /// C's rule: float if any is, or else unsigned if any is.
    fn common_to(&self, operands: &[Operand]) -> Scalar {
        let mut common = Scalar::Int;
        for operand in operands {
            match self.known.get(operand.value.index()) {
                Some(Scalar::Float) => return Scalar::Float,
                Some(Scalar::Uint) => common = Scalar::Uint,
                _ => {}
            }
        }
        common
    }
}

fn held_at(address: &Inst) -> Scalar {
    match address.as_deref().and_then(|deref| deref.ty.as_vector()) {
        None | Some((Scalar::Bool, _)) => Scalar::Int,
        Some((scalar, _)) => scalar,
    }
}

fn as_integer(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Uint { Scalar::Uint } else { Scalar::Int }
}
