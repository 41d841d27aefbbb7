//! Assignments to variables and registers: `x = ...`, `table[i].low = ...`, `r0.xz = ...`.

use super::Read;
use super::body::Reader;
use crate::ir::{Id, Inst, Mode, Op, Operand, Scalar, Size, Swizzle, Type, Value, Var};
use crate::opcode::Family;

const MARKS: [&str; 4] = ["=", ":=", "←", "<- "];

impl Reader<'_, '_> {
    /// Whether the word here is assigned to, and so is no keyword.
    pub fn is_assignment(&self) -> bool {
        let mut ahead = self.at;
        ahead.word();
        MARKS.iter().any(|mark| ahead.sees(mark))
    }

    pub fn assignment(&mut self) -> Read {
        let (start, mut ahead) = (self.at, self.at);
        let is_new = ahead.name().is_ok_and(|name| self.variable(name).is_none());
        if !start.sees("*") && !ahead.rest.starts_with(['=', '[', '.', ':', '←', '<']) {
            return match start.peek_word() {
                "while" | "for" | "do" => {
                    start.fail("the only loop is `loop { }`; leave it with `if ... { break }`")
                }
                _ => start.expected("an instruction"),
            };
        }
        // A new variable takes its type from the value, so it is declared after that is read.
        let target = if is_new && !ahead.sees("[") { None } else { Some(self.place()?) };
        let name = if target.is_none() { self.at.name()? } else { "" };
        let mask = self.swizzle()?;
        if !MARKS.iter().any(|mark| self.at.eat(mark)) {
            return self.at.expected("`=`");
        }
        let held = target.as_ref().and_then(|place| place.ty.as_vector());
        let size = held
            .map(|(_, size)| Size { width: mask.map_or(size.width, |mask| mask.len(0)), ..size });
        let (right_side, made_before) = (self.at, self.func.insts.len());
        let holds_float = matches!(held, Some((Scalar::Float, _)));
        let (mut value, is_float) = match self.stored_value(size, holds_float) {
            Ok(stored) => stored,
            Err(error) => {
                let unknown = self.elided_value(right_side, size, error)?;
                (self.emit(unknown), false)
            }
        };
        let stored = self.func[value].size;
        if stored == Size::NONE && (mask.is_some() || target.is_none()) && self.fragment.is_none() {
            return right_side.fail("this value is not defined above");
        }
        let stored = if stored == Size::NONE { size.unwrap_or(Size::WORD) } else { stored };
        let target = target.unwrap_or_else(|| {
            let size = if mask.is_some() { Size { width: 4, ..stored } } else { stored };
            let ty =
                Type::vector(if is_float { Scalar::Float } else { self.scalar_of(value) }, size);
            let var = self
                .variable(name)
                .unwrap_or_else(|| self.declare_implicitly(name, ty, Mode::FunctionTemp));
            self.variable_place(var)
        });
        if let Var::Local(local) = target.var {
            self.unassigned.remove(&local);
        }
        let whole = target.ty.as_vector().map_or(stored, |(_, size)| size);
        if let Some(mask) = mask {
            if stored.width != mask.len(0) {
                return right_side.fail(format!(
                    "this has {} components, but {} are assigned",
                    stored.width,
                    mask.len(0)
                ));
            }
            value = self.spread(
                value,
                value.index() >= made_before,
                mask,
                Size { bits: stored.bits, ..whole },
            );
        }
        let store =
            Inst::store(target.address, value, mask.map_or(whole.full_mask(), |mask| mask.mask(0)));
        match &mut self.held_stores {
            Some(held) => held.push(store),
            None => _ = self.emit(store),
        }
        Ok(())
    }

    /// A store takes a whole vector, with each written component in its place. A constant or a copy
    /// that was made for this very assignment is widened, rather than copied again.
    fn spread(&mut self, value: Value, is_fresh: bool, mask: Swizzle, whole: Size) -> Value {
        let inst = self.func[value].clone();
        let is_copy = inst.opcode().is_some_and(|opcode| opcode.name() == "mov");
        let is_replaced = is_fresh && inst.has_result() && (is_copy || inst.is_literal());
        if is_replaced {
            let block = self.block();
            let insts = &mut self.func[block].insts;
            if let Some(at) = insts.iter().rposition(|&other| other == value) {
                insts.remove(at);
            }
        }
        let source = if is_replaced && is_copy { inst.operands[0] } else { value.into() };
        let position = |at| mask.components(0).position(|written| written == at).unwrap_or(0) as u8;
        let spread: Swizzle = (0..whole.width).map(|at| source.swizzle.get(position(at))).collect();
        match &inst.op {
            Op::Const(components) if is_replaced => self.emit(Inst::constant(
                whole,
                spread.components(0).map(|at| components[usize::from(at)]),
            )),
            Op::Undef if is_replaced => self.emit(Inst::new(Op::Undef, whole, [])),
            _ if self.func[source.value].size == whole
                && mask.components(0).all(|at| spread.get(at) == at) =>
            {
                source.value
            }
            _ => {
                self.emit(Inst::alu(Family::Mov, whole, [Operand::swizzled(source.value, spread)]))
            }
        }
    }
}
