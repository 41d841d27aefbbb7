//! Operands: values, literals, and variables, which are loaded on the spot.

use super::Read;
use super::body::Reader;
use super::literal::Literal;
use crate::ir::{Inst, Intrinsic, Operand, Scalar, Size, Swizzle, Value};
use crate::limits;
use crate::opcode::Family;
use crate::text::infer::Known;

/// A literal gets its size only when the whole instruction has been read.
pub enum Term<'a> {
    Value(Operand),
    Literal(Literal<'a>),
}

impl<'a> Reader<'_, 'a> {
    /// What the opcode takes, or else what `x` is, decides what `-x` and `abs(x)` mean.
    pub fn term(&mut self, taken: Option<Scalar>) -> Read<Term<'a>> {
        if Literal::is_next(&self.at) {
            return Ok(Term::Literal(Literal::read(&mut self.at)?));
        }
        let (negates, inverts) = (self.at.eat("-"), self.at.eat("!") || self.at.eat("~"));
        let takes_absolute = self.at.eat("abs(");
        let mut operand = self.plain_operand()?;
        if takes_absolute {
            self.at.expect(")")?;
        }
        if !(takes_absolute || inverts || negates) {
            return Ok(Term::Value(operand));
        }
        let is_float = taken.unwrap_or_else(|| self.scalar_of(operand.value)) == Scalar::Float;
        let modifiers = [
            (takes_absolute, [Family::Iabs, Family::Fabs]),
            (inverts, [Family::Inot; 2]),
            (negates, [Family::Ineg, Family::Fneg]),
        ];
        for (_, names) in modifiers.into_iter().filter(|(applies, _)| *applies) {
            operand = self.apply(names[usize::from(is_float)], operand).into();
        }
        Ok(Term::Value(operand))
    }

    fn plain_operand(&mut self) -> Read<Operand> {
        let value = match () {
            _ if self.sees_value() => {
                let value = self.used_value(true);
                self.inline_constant(value)?;
                value
            }
            _ if self.at.sees_application() => {
                let applied = self.alu(None)?;
                self.emit(applied)
            }
            _ if self.at.eat("&") => self.place()?.address,
            _ if self.at.eat("?") => self.emit(Inst::intrinsic(Intrinsic::Any, Size::WORD, &[])),
            _ if self.at.rest.starts_with(|c: char| c.is_alphabetic() || "_\"*".contains(c)) => {
                let place = self.place()?;
                self.emit(Inst::load(
                    place.address,
                    place.ty.as_vector().map_or(Size::WORD, |(_, size)| size),
                ))
            }
            _ => return self.at.expected("a value"),
        };
        Ok(Operand::swizzled(value, self.swizzle()?.unwrap_or(Swizzle::WHOLE)))
    }

    /// `%2 (0x1)` repeats the constant at its use. Only a fragment that lacks the definition needs it.
    pub fn inline_constant(&mut self, value: Value) -> Read {
        let mut inside = self.at;
        if inside.eat("(") && Literal::is_next(&inside) {
            let start = self.at.rest;
            self.at.group()?;
            self.names.awaited.entry(value).and_modify(|(_, constant)| *constant = Some(start));
        }
        Ok(())
    }

    pub fn swizzle(&mut self) -> Read<Option<Swizzle>> {
        if !self.at.sees(".") || self.at.sees("..") {
            return Ok(None);
        }
        let start = self.at;
        self.at.advance(1);
        match Swizzle::parse(self.at.word()) {
            None => start.expected("a swizzle such as `.xy`"),
            swizzle => Ok(swizzle),
        }
    }

    pub fn known(&self, term: &Term) -> Known {
        match term {
            Term::Value(operand) if self.func[operand.value].has_result() => {
                Known::Value(self.func.operand_size(*operand))
            }
            Term::Value(_) => Known::Nothing,
            Term::Literal(literal) => literal.known(),
        }
    }

    pub fn operand(&mut self, term: Term, size: Size, is_float: bool) -> Read<Operand> {
        match term {
            Term::Value(operand) => Ok(operand),
            Term::Literal(literal) => Ok(self.emit_literal(&literal, size, is_float)?.into()),
        }
    }

    /// For the places that take no swizzle.
    pub fn whole(&mut self, term: Term, size: Size, is_float: bool) -> Read<Value> {
        let operand = self.operand(term, size, is_float)?;
        Ok(if operand.swizzle == Swizzle::WHOLE {
            operand.value
        } else {
            self.apply(Family::Mov, operand)
        })
    }

    pub fn whole_term(&mut self) -> Read<Value> {
        let term = self.term(None)?;
        self.whole(term, Size::WORD, false)
    }

    /// Emits an opcode that keeps its operand's size.
    pub fn apply(&mut self, family: Family, operand: Operand) -> Value {
        let Size { bits, width } = self.func.operand_size(operand);
        self.emit(Inst::alu(
            family,
            Size { bits: if bits == 0 { 32 } else { bits }, width: width.max(1) },
            [operand],
        ))
    }

    /// Brackets are read by recursion, so their depth is limited.
    pub fn bracketed<T>(
        &mut self,
        closing: &str,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        if self.brackets == limits::BRACKETS {
            return self.at.fail(format!("brackets nest at most {} deep", limits::BRACKETS));
        }
        self.brackets += 1;
        let inside = read(self)?;
        self.brackets -= 1;
        self.at.expect(closing)?;
        Ok(inside)
    }
}
