//! Arithmetic as a textbook writes it. As in C, the operands' types choose the opcode.

use super::Read;
use super::body::Reader;
use super::operand::Term;
use crate::ir::{Inst, Scalar, Size};
use crate::opcode::Family::{self, *};

struct Operator {
    mark: &'static str,
    precedence: u8,
    signed: Family,
    unsigned: Family,
    float: Family,
    /// The IR has no `>`: it is `<` with the operands swapped.
    swaps: bool,
}

/// A mark comes before the shorter ones that it starts with.
const OPERATORS: &[Operator] = &[
    operator("||", 1, [Ior, Ior, Ior]),
    operator("&&", 2, [Iand, Iand, Iand]),
    operator("==", 6, [Ieq, Ieq, Feq]),
    operator("!=", 6, [Ine, Ine, Fneu]),
    operator("≠", 6, [Ine, Ine, Fneu]),
    operator("≤", 7, [Ige, Uge, Fge]).swapped(),
    operator("≥", 7, [Ige, Uge, Fge]),
    operator("−", 9, [Isub, Isub, Fsub]),
    operator("×", 10, [Imul, Imul, Fmul]),
    operator("<<", 8, [Ishl, Ishl, Ishl]),
    operator(">>", 8, [Ishr, Ushr, Ishr]),
    operator("<=", 7, [Ige, Uge, Fge]).swapped(),
    operator(">=", 7, [Ige, Uge, Fge]),
    operator("<", 7, [Ilt, Ult, Flt]),
    operator(">", 7, [Ilt, Ult, Flt]).swapped(),
    operator("|", 3, [Ior, Ior, Ior]),
    operator("^", 4, [Ixor, Ixor, Ixor]),
    operator("& ", 5, [Iand, Iand, Iand]),
    operator("+", 9, [Iadd, Iadd, Fadd]),
    operator("-", 9, [Isub, Isub, Fsub]),
    operator("*", 10, [Imul, Imul, Fmul]),
    operator("/", 10, [Idiv, Udiv, Fdiv]),
    operator("% ", 10, [Irem, Umod, Frem]),
];

const fn operator(mark: &'static str, precedence: u8, opcodes: [Family; 3]) -> Operator {
    let [signed, unsigned, float] = opcodes;
    Operator { mark, precedence, signed, unsigned, float, swaps: false }
}

impl Operator {
    const fn swapped(self) -> Self {
        Self { swaps: true, ..self }
    }

    fn opcode(&self, left: Scalar, right: Scalar) -> Family {
        // The type of a shift's count does not matter.
        let right = if self.mark == ">>" { left } else { right };
        match (left, right) {
            (Scalar::Float, _) | (_, Scalar::Float) => self.float,
            (Scalar::Uint, _) | (_, Scalar::Uint) => self.unsigned,
            _ => self.signed,
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// A term, or operators between terms.
    pub fn infix(&mut self) -> Read<Term<'a>> {
        let term = self.infix_above(0)?;
        if self.at.sees_arrow() {
            self.check_arrow()?;
        }
        Ok(term)
    }

    fn infix_above(&mut self, floor: u8) -> Read<Term<'a>> {
        let mut left =
            if self.at.eat("(") { self.bracketed(")", Self::infix)? } else { self.term(None)? };
        while let Some(operator) = OPERATORS.iter().find(|operator| self.at.sees(operator.mark))
            && operator.precedence > floor
            && !self.at.at_end()
        {
            if self.at.sees("^^") {
                return self.at.fail("`^^` is not an operator; exclusive or is `^`");
            }
            self.at.eat(operator.mark);
            let right = self.infix_above(operator.precedence)?;
            let name = operator.opcode(self.scalar_of_term(&left), self.scalar_of_term(&right));
            let terms = if operator.swaps { [right, left] } else { [left, right] };
            let inst =
                self.build(Inst::alu(name, Size::NONE, []).op, terms.into_iter().collect(), None)?;
            left = Term::Value(self.emit(inst).into());
        }
        Ok(left)
    }

    /// An arrow starts a remark, but where an operator could stand it may be meant as one.
    fn check_arrow(&mut self) -> Read {
        let mut after = self.at;
        let arrow = after.take_while(|c| "<-=".contains(c));
        let is_operand = after.rest.starts_with(|c: char| c.is_ascii_digit() || "%(".contains(c))
            || self.variable(after.peek_word()).is_some();
        if is_operand {
            return self.at.fail(format!("`{arrow}` is not an operator"));
        }
        self.scope.guess(self.at, format!("took `{arrow}` for the start of a remark"));
        Ok(())
    }
}
