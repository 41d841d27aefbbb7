//! What stands after `=`, or after `if`.

use smallvec::SmallVec;

use super::Read;
use super::body::Reader;
use super::cursor::Cursor;
use super::intrinsic::is_tex;
use super::literal::Literal;
use super::names::Name;
use super::operand::Term;
use crate::error::closest;
use crate::ir::{AluFlags, Inst, Intrinsic, Op, Operand, Scalar, Size, Swizzle, Value};
use crate::opcode::{Family, Opcode};
use crate::text::infer::{Known, literal_size, result_size};

type Terms<'a> = SmallVec<[Term<'a>; 3]>;

impl<'a> Reader<'_, 'a> {
    /// `None` for a declaration of a register, which leaves no instruction.
    pub fn expression(&mut self, size: Option<Size>, name: Option<Name<'a>>) -> Read<Option<Inst>> {
        if self.at.sees("@") || self.at.peek_word() == "intrinsic" {
            return self.intrinsic(size.unwrap_or(Size::WORD), name);
        }
        if self.sees_operation() {
            return self.operation(size, name.is_some()).map(Some);
        }
        if self.at.eat("?") || self.at.eat_ellipsis() {
            return Ok(Some(Inst::intrinsic(Intrinsic::Any, size.unwrap_or(Size::WORD), &[])));
        }
        let (block, made_before) = (self.block(), self.func.insts.len());
        Ok(Some(match self.infix()? {
            Term::Literal(literal) => {
                if let Some(name) = name.filter(|_| literal.is_float()) {
                    self.scalars.float_constants.insert(name.label);
                }
                literal.to_inst(size.unwrap_or(Size::WORD), false)?
            }
            // The last instruction was made for this very expression, so it can take the name.
            Term::Value(operand)
                if operand.swizzle == Swizzle::WHOLE
                    && operand.value.0 as usize >= made_before
                    && self.func[block].insts.pop_if(|last| *last == operand.value).is_some() =>
            {
                let inst = self.func[operand.value].clone();
                Inst { size: size.unwrap_or(inst.size), ..inst }
            }
            term => self.build(
                Inst::alu(Family::Mov, Size::NONE, []).op,
                [term].into_iter().collect(),
                size,
            )?,
        }))
    }

    /// The right side of an assignment, and whether it is a constant that was read as a float.
    pub fn stored_value(&mut self, size: Option<Size>, is_float: bool) -> Read<(Value, bool)> {
        if self.at.sees("@")
            || self.at.sees("?")
            || self.at.clone().eat_ellipsis()
            || self.at.peek_word() == "intrinsic"
            || self.sees_operation()
        {
            let (start, inst) = (self.at, self.expression(size, None)?);
            let Some(value) = inst.map(|inst| self.emit(inst)) else {
                return start.fail("this gives no value");
            };
            return Ok((value, false));
        }
        let term = self.infix()?;
        let is_float = is_float || matches!(&term, Term::Literal(literal) if literal.is_float());
        Ok((self.whole(term, size.unwrap_or(Size::WORD), is_float)?, is_float))
    }

    pub fn condition(&mut self) -> Read<Value> {
        let start = self.at;
        if self.at.eat_ellipsis() {
            self.scope.guess(start, "took `...` for a condition that can go either way");
        } else if !self.at.eat("?") {
            let mut ahead = self.at;
            let is_bit = matches!(ahead.word(), "0" | "1" | "undefined")
                && !ahead.rest.starts_with(['<', '>', '=', '!']);
            let size = is_bit.then_some(Size::BOOL);
            return Ok(self.stored_value(size, false)?.0);
        }
        Ok(self.emit(Inst::intrinsic(Intrinsic::Any, Size::BOOL, &[])))
    }

    /// Tells `iadd a, b` from the variable `a` or the sum `a + b`.
    fn sees_operation(&self) -> bool {
        let mut ahead = self.at;
        if ahead.sees("(") {
            return ahead.group().is_ok()
                && ahead.touches()
                && ahead.rest.starts_with(char::is_lowercase);
        }
        let word = ahead.word();
        if !word.starts_with(char::is_alphabetic) || self.sees_value() || Literal::is_next(&self.at)
        {
            return false;
        }
        let starts_operand =
            ahead.rest.starts_with(|c: char| c.is_alphanumeric() || "%_\"[&?".contains(c))
                && !["% ", "& ", "&&"].iter().any(|operator| ahead.sees(operator));
        let takes_operand = starts_operand
            && !ahead.touches()
            && !matches!(ahead.peek_word(), "goto" | "else" | "then");
        let is_known = || Opcode::named(word).is_some() || is_tex(word) || word == "load_const";
        let has_old_operand = || {
            ["!", ".sat", "-ssa_", "-abs(", "-%"].iter().any(|mark| ahead.sees(mark))
                && !ahead.sees("!=")
        };
        takes_operand
            || (self.variable(word).is_none()
                && (has_old_operand()
                    || (is_known()
                        && ahead.rest.starts_with(['(', '-', '*', '{', '.', '~'])
                        && !ahead.sees("- ")
                        && !ahead.sees("* ")
                        && !(ahead.sees("(") && ahead.touches() && word != "load_const"))
                    || word == "phi"
                    || word.starts_with("deref_")))
    }

    fn operation(&mut self, size: Option<Size>, is_named: bool) -> Read<Inst> {
        let start = self.at;
        match self.at.peek_word() {
            word if word.is_empty() || is_tex(word) => {
                self.tex(size.unwrap_or(Size { bits: 32, width: 4 }))
            }
            "phi" if !is_named => start.fail("a phi defines a value, so its name starts with `%`"),
            "phi" => self.phi(size),
            "call" if is_named => Ok(Inst { size: size.unwrap_or(Size::WORD), ..self.call()? }),
            "load_const" => {
                self.at.word();
                Literal::read_mesa(&mut self.at)?.to_inst(size.unwrap_or(Size::WORD), false)
            }
            word if word.starts_with("deref_") => {
                self.at.word();
                self.mesa_deref(word, size.unwrap_or(Size::WORD))
            }
            _ => self.alu(size),
        }
    }

    fn phi(&mut self, size: Option<Size>) -> Read<Inst> {
        self.at.word();
        let (mut preds, mut terms) = (Vec::new(), Vec::new());
        let is_bracketed = self.at.eat("(");
        while !self.at.at_statement_end() && (terms.is_empty() || self.at.eat(",")) {
            if self.fragment.is_some() && self.sees_value() {
                preds.push(self.missing_reference());
            } else {
                preds.push(self.block_reference()?);
                self.at.expect(":")?;
            }
            terms.push(match () {
                _ if Literal::is_next(&self.at) => Term::Literal(Literal::read(&mut self.at)?),
                _ if self.sees_value() => {
                    let value = self.used_value(false);
                    self.inline_constant(value)?;
                    Term::Value(value.into())
                }
                _ => return self.at.expected("a value or a constant"),
            });
        }
        if self.at.clone().eat_ellipsis() {
            return self.at.expected("the other sources");
        }
        if is_bracketed {
            self.at.expect(")")?;
        }
        let known: Vec<_> = terms.iter().map(|term| self.known(term)).collect();
        let mut phi = Inst::new(Op::Phi, size.unwrap_or_else(|| result_size(&Op::Phi, &known)), []);
        for (pred, term) in preds.into_iter().zip(terms) {
            let value = match term {
                Term::Value(operand) => operand.value,
                Term::Literal(literal) => {
                    let constant = self.make(literal.to_inst(phi.size, false)?);
                    self.phi_literals.push(constant);
                    constant
                }
            };
            phi.operands.push(Operand::phi_source(pred, value));
        }
        Ok(phi)
    }

    pub fn alu(&mut self, size: Option<Size>) -> Read<Inst> {
        let start = self.at;
        let spelled = self.at.take_while(|c| c.is_alphanumeric() || "_.!".contains(c));
        let word = spelled.split(['.', '!']).next().unwrap_or_default();
        let opcode = Opcode::named(word).or_else(|| renamed_opcode(word, size));
        let mut terms = Terms::new();
        // A textbook writes `f(x, y)`.
        let is_applied = self.at.touches() && self.at.eat("(");
        if is_applied {
            self.bracketed(")", |reader| {
                while !reader.at.sees(")") && (terms.is_empty() || reader.at.eat(",")) {
                    terms.push(reader.infix()?);
                }
                Ok(())
            })?;
            if terms.is_empty() {
                return Ok(Inst::intrinsic(Intrinsic::Any, size.unwrap_or(Size::WORD), &[]));
            }
        }
        while terms.is_empty() || (!is_applied && self.at.eat(",")) {
            let slot = opcode.and_then(|opcode| opcode.inputs().get(terms.len()));
            let scalar = match opcode {
                _ if word == "imov" => Some(Scalar::Int),
                _ if word == "fmov" => Some(Scalar::Float),
                Some(opcode) if opcode.only_moves_bits() => None,
                Some(_) => slot.map(|slot| slot.scalar),
                None => word.starts_with('f').then_some(Scalar::Float),
            };
            terms.push(self.term(scalar)?);
        }
        let mut flags =
            AluFlags { exact: spelled.contains('!') || says_exact(self.at), ..AluFlags::default() };
        let mut saturates = false;
        for suffix in spelled.split(['.', '!']).skip(1) {
            match suffix {
                "sat" => saturates = true,
                "nsw" => flags.no_signed_wrap = true,
                "nuw" => flags.no_unsigned_wrap = true,
                _ if suffix.is_empty() || opcode.is_none() => {}
                _ => return start.fail(format!("`.{suffix}` is not `.sat`, `.nsw` or `.nuw`")),
            }
        }
        let op = match opcode {
            Some(opcode) if opcode.inputs().len() != terms.len() => {
                return start.fail(format!(
                    "{word} takes {} operands, not {}",
                    opcode.inputs().len(),
                    terms.len()
                ));
            }
            Some(opcode) => Op::Alu(opcode, flags),
            None => self.unknown_opcode(start, word, spelled),
        };
        let inst = self.build(op, terms, size)?;
        Ok(if saturates {
            Inst::alu(Family::Fsat, inst.size, [self.emit(inst).into()])
        } else {
            inst
        })
    }

    fn unknown_opcode(&mut self, at: Cursor, word: &'a str, spelled: &str) -> Op {
        if self.unknown_opcodes.insert(word) {
            let near = (self.unknown_opcodes.len() < 32)
                .then(|| closest(word, Opcode::all().iter().map(|op| op.name())))
                .flatten();
            let hint = near.map(|near| format!(" (is it `{near}`?)")).unwrap_or_default();
            self.scope.guess(
                at,
                format!(
                    "`{word}` is not an opcode that phiscope knows{hint}; it is kept, as a pure \
                     opaque operation"
                ),
            );
        }
        let kept: Vec<_> = spelled.split('.').filter(|&part| part != "sat").collect();
        Op::UnknownAlu(kept.join(".").into())
    }

    pub fn build(&mut self, op: Op, terms: Terms<'a>, size: Option<Size>) -> Read<Inst> {
        let known: SmallVec<[Known; 3]> = terms.iter().map(|term| self.known(term)).collect();
        let mut inst = Inst::new(op, Size::NONE, []);
        inst.size = size.unwrap_or_else(|| result_size(&inst.op, &known));
        for (index, term) in terms.into_iter().enumerate() {
            let is_float =
                inst.opcode().is_some_and(|opcode| opcode.inputs()[index].scalar == Scalar::Float);
            inst.operands.push(self.operand(
                term,
                literal_size(&inst.op, index, inst.size, &known),
                is_float,
            )?);
        }
        Ok(inst)
    }
}

/// From Mesa 26 the flags are a list in a comment: `// exact, preserve:sz,inf`.
fn says_exact(at: Cursor) -> bool {
    let flags = at.rest.strip_prefix("//").unwrap_or_default();
    let before_remark = flags.split(['/', '<']).next().unwrap_or_default();
    before_remark.split(',').any(|flag| flag.trim() == "exact")
}

/// Today's name for an opcode of an old version.
fn renamed_opcode(word: &str, size: Option<Size>) -> Option<Opcode> {
    Opcode::named(&match word {
        "imov" | "fmov" => "mov".into(),
        "fne" | "fne16" | "fne32" => word.replace("fne", "fneu"),
        _ if let Some(width) = word.strip_prefix("fdot_replicated") => {
            format!("fdot{width}_replicated")
        }
        _ if word.len() == 3 && word.as_bytes()[1] == b'2' => {
            format!("{word}{}", size.map_or(32, |size| size.bits))
        }
        _ => return None,
    })
}
