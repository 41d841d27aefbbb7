//! Loads and stores, of variables and of buffers.

use phiscope_core::ir::{Component, Inst, Operand, Scalar, Size, Type};
use phiscope_core::opcode::Family;

use super::arithmetic::wide_boolean;
use super::atomics::suits_atomic;
use super::{Translated, Writer};
use crate::address::{Action, Address, Sum};
use crate::expression::Expression;
use crate::literal::{int, literal};
use crate::place::{Place, Root, Sharing, Step};
use crate::refusal::{Refusal, Written};
use crate::statement::{Assignment, Statement, Variable};
use crate::types::Vector;

impl Writer<'_> {
    pub fn pointee(&self, pointer: Operand) -> Written<Place> {
        let mut place = self.shader.place(self.function, pointer.value)?;
        if let (Root::Local(local), []) = (&place.root, &place.steps[..]) {
            place.ty = self.types.of_local(self.function, *local, &place.ty);
        }
        Ok(place)
    }

    fn variable_at(&self, root: &Root) -> Option<Variable> {
        match *root {
            Root::Local(local) => self.locals[local],
            Root::Parameter(number) => Some(number),
            Root::Global(..) => None,
        }
    }

    pub fn spell(&mut self, place: &Place) -> Written<Expression> {
        let mut expression = match (&place.root, self.variable_at(&place.root)) {
            (_, Some(variable)) => self.mention(variable),
            (Root::Global(name, Sharing::ReadOnly), _) => Expression::word(name, Vector::NONE),
            (Root::Global(name, _), _) => Expression::word(name, Vector::NONE).volatile(),
            _ => unreachable!("each local that is addressed has a variable"),
        };
        for step in &place.steps {
            let index = match step {
                Step::Member(name) => {
                    expression = expression.member(name, Vector::NONE);
                    continue;
                }
                Step::Components(swizzle) => {
                    expression = expression.components(*swizzle, Vector::NONE);
                    continue;
                }
                Step::Element(index) => self.sum(index)?,
                Step::OutOfBounds(number) => self.helpers.unchecked_index(*number),
                Step::Shifted { offset, shift, is_in_vector } => {
                    let offset = self.sum(offset)?;
                    let index = Expression::binary(&offset, ">>", &int((*shift).into()), offset.ty);
                    match is_in_vector {
                        true => Expression::binary(&index, "&", &literal(index.ty, &[3]), index.ty),
                        false => index,
                    }
                }
            };
            expression = expression.element(&index, Vector::NONE);
        }
        expression.ty = Vector::of(&place.ty);
        Ok(expression)
    }

    fn sum(&mut self, sum: &Sum) -> Written<Expression> {
        let operand = |&(value, _): &(Component, i64)| Operand::component(value.value, value.index);
        let scalar = match self.integer_type(sum.terms.iter().map(operand)) {
            Scalar::Uint => Scalar::Uint,
            _ => Scalar::Int,
        };
        let ty = Vector::of_words(scalar, 1);
        let mut total: Option<Expression> = None;
        for term in &sum.terms {
            let mut part = Expression::construct(ty, &[self.operand(operand(term), scalar)?]);
            if let &(_, factor @ 2..) = term {
                part = Expression::binary(&part, "*", &literal(ty, &[factor as u64]), ty);
            }
            total = Some(
                total.map_or(part.clone(), |total| Expression::binary(&total, "+", &part, ty)),
            );
        }
        let constant = literal(ty, &[sum.constant.unsigned_abs()]);
        Ok(match total {
            None => int(sum.constant),
            Some(total) if sum.constant == 0 => total,
            Some(total) => {
                Expression::binary(&total, if sum.constant < 0 { "-" } else { "+" }, &constant, ty)
            }
        })
    }

    pub fn load(&mut self, inst: &Inst) -> Written<Expression> {
        let place = self.pointee(inst.operands[0])?;
        self.load_from(inst, place, 0)
    }

    /// As many components as the instruction gives, from `first` on.
    pub fn load_from(&mut self, inst: &Inst, place: Place, first: u8) -> Written<Expression> {
        let what = format!("of a `{}` as a {} value", place.ty, inst.size);
        let refusal = || Refusal::of_variant(inst, &what);
        // The sample mask is an array of one.
        let is_wrapped = matches!(place.ty, Type::Array(_)) && place.ty.length() == Some(1);
        let place = if is_wrapped { place.element(Sum::number(0))? } else { place };
        let loaded = self.spell(&place.components(first, inst.size.width).ok_or_else(refusal)?)?;
        match loaded.ty.size.bits {
            bits if bits == inst.size.bits => Ok(loaded),
            1 => Ok(wide_boolean(loaded, inst.size)),
            _ => Err(refusal()),
        }
    }

    pub fn store(&mut self, inst: &Inst, mask: u16) -> Written<Translated> {
        let place = self.pointee(inst.operands[0])?;
        self.store_to(inst, place, 0, inst.operands[1], mask)
    }

    /// The components of `stored` that are in the mask, each `first` further on.
    pub fn store_to(
        &mut self,
        inst: &Inst,
        place: Place,
        first: u8,
        stored: Operand,
        mask: u16,
    ) -> Written<Translated> {
        let size = self.func[stored.value].size;
        let whole = Vector::of(&place.ty);
        if whole.size.bits != size.bits || first + size.width > whole.size.width {
            return Err(Refusal::of_variant(
                inst,
                format_args!("of a {size} value to a `{}`", place.ty),
            ));
        }
        if matches!(place.root, Root::Global(_, Sharing::ReadOnly)) {
            return Err(Refusal::of_variant(inst, "to what is read-only"));
        }
        let written: Vec<_> = (0..size.width).filter(|index| mask >> index & 1 == 1).collect();
        let is_whole = written.len() == usize::from(whole.size.width);
        // A compiler may write a swizzle by reading the whole vector, and another lane may own the rest.
        let at_once = if place.is_common_to_lanes() && !is_whole { 1 } else { 4 };
        let components = match written.len() == usize::from(size.width) {
            true => (0..size.width).map(|index| stored.value.component(index)).collect(),
            false => self.unpacked(stored.value, size.width),
        };
        let mut list = Vec::new();
        for group in written.chunks(at_once) {
            let mut target = place.clone();
            if !is_whole {
                let swizzle = group.iter().map(|index| index + first).collect();
                target = target
                    .then(Step::Components(swizzle), whole.with_width(group.len() as u8).to_type());
            }
            let sources: Vec<_> =
                group.iter().map(|&index| components[usize::from(index)]).collect();
            list.push(self.assign(&target, &sources)?);
        }
        Ok(Translated::Statements { list, variable: self.variable_at(&place.root) })
    }

    fn assign(&mut self, place: &Place, sources: &[Component]) -> Written<Statement> {
        let target = self.spell(place)?;
        let value = self.gathered(sources, target.ty.scalar)?;
        Ok(Statement::Assign(Assignment { target, whole: self.whole_local(place), value }))
    }

    fn whole_local(&self, place: &Place) -> Option<Variable> {
        let is_whole = matches!(place.root, Root::Local(_)) && place.steps.is_empty();
        self.variable_at(&place.root).filter(|_| is_whole)
    }

    pub fn copy(&mut self, inst: &Inst) -> Written<Translated> {
        let to = self.pointee(inst.operands[0])?;
        let from = self.pointee(inst.operands[1])?;
        let structs = &self.shader.interface.structs;
        let [target, mut value] = [self.spell(&to)?, self.spell(&from)?];
        if target.ty != Vector::NONE && target.ty.size == value.ty.size {
            value = value.cast(target.ty.scalar);
        } else if structs.type_name(&to.ty)? != structs.type_name(&from.ty)? {
            return Err(Refusal::of_variant(inst, "between two types"));
        }
        let list =
            vec![Statement::Assign(Assignment { target, whole: self.whole_local(&to), value })];
        Ok(Translated::Statements { list, variable: self.variable_at(&to.root) })
    }

    pub fn access_bytes(&mut self, inst: &Inst, address: &Address) -> Written<Translated> {
        let buffer = self.shader.interface.buffers.get(address.memory);
        let size = address.moved_size(self.func, inst);
        let indices = inst.as_intrinsic().map(|intrinsic| intrinsic.indices());
        let mask = indices.and_then(|it| it.write_mask()).unwrap_or(u16::MAX) & size.full_mask();
        let whole = buffer.place(inst, address, 0, size);
        match (address.action, whole) {
            (Action::Load, Ok(place)) => self.spell(&place).map(Translated::Value),
            (Action::Load, Err(_)) => {
                let mut parts: Vec<Expression> = Vec::new();
                for component in 0..size.width {
                    let part =
                        self.spell(&buffer.place(inst, address, component, size.scalar())?)?;
                    parts.push(part.clone().cast(parts.first().unwrap_or(&part).ty.scalar));
                }
                Ok(Translated::Value(Expression::gather(&parts)))
            }
            (Action::Store, Ok(place))
                if !matches!(place.steps.last(), Some(Step::Components(_))) =>
            {
                self.store_to(inst, place, 0, inst.operands[0], mask)
            }
            (Action::Store, _) => {
                let components = self.unpacked(inst.operands[0].value, size.width);
                let mut list = Vec::new();
                for component in (0..size.width).filter(|index| mask >> index & 1 == 1) {
                    let place = buffer.place(inst, address, component, size.scalar())?;
                    list.push(self.assign(&place, &[components[usize::from(component)]])?);
                }
                Ok(Translated::Statements { list, variable: None })
            }
            (Action::Atomic(first), whole) => {
                let place = whole?;
                if !suits_atomic(inst, Vector::of(&place.ty)) && buffer.has_members() {
                    return Err(buffer.needs_words("an atomic on a member of another type"));
                }
                self.atomic(inst, &place, first)
            }
            (Action::Size, _) if buffer.has_members() => Err(buffer.needs_words("a buffer's size")),
            (Action::Size, _) => {
                let (words, ..) = buffer.last_array(address)?;
                let length = self.spell(&words)?.member("length()", Vector::INT);
                Ok(Translated::Value(Expression::binary(&length, "*", &int(4), Vector::INT)))
            }
        }
    }

    /// For `udiv(usub_sat(@get_ssbo_size, offset), stride)`, which the readers make of `.length()`.
    pub fn array_length(&mut self, inst: &Inst) -> Written<Option<Expression>> {
        let func = self.func;
        if inst.family() != Some(Family::Udiv) || inst.size != Size::WORD {
            return Ok(None);
        }
        let mut size = &func[inst.operands[0].value];
        let mut offset = Some(0);
        if size.family() == Some(Family::UsubSat) && size.size == Size::WORD {
            offset = func.constant(size.operands[1].reads(0));
            size = &func[size.operands[0].value];
        }
        let Some(Ok(address @ Address { action: Action::Size, .. })) = Address::of(func, size)
        else {
            return Ok(None);
        };
        let (array, start, stride) =
            self.shader.interface.buffers.get(address.memory).last_array(&address)?;
        if offset != Some(start) || func.constant(inst.operands[1].reads(0)) != Some(stride) {
            return Ok(None);
        }
        Ok(Some(self.spell(&array)?.member("length()", Vector::INT)))
    }
}
