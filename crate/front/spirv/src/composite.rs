//! The instructions that take values apart and put them together, and matrix arithmetic.

use std::ops::Range;

use phiscope_core::ir::{Inst, Operand, Size, Swizzle, Value};
use rspirv::spirv::Op;

use super::binary::Instruction;
use super::translator::{Leaves, Translator};
use super::types::Shape;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn composite(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let operands = instruction.operands;
        let leaves = match instruction.op() {
            Op::CopyObject | Op::CopyLogical | Op::Image | Op::ExpectKHR => {
                self.leaves(operands[0])?
            }
            Op::CompositeConstruct => self.construct(instruction)?,
            Op::CompositeExtract => self.extract(operands[0], &operands[1..])?,
            Op::CompositeInsert => self.insert(operands[0], operands[1], &operands[2..])?,
            Op::VectorShuffle => [self.shuffle(operands[0], operands[1], &operands[2..])?].into(),
            Op::VectorExtractDynamic => [self.extract_dynamic(operands[0], operands[1])?].into(),
            Op::VectorInsertDynamic => {
                [self.insert_dynamic(operands[0], operands[1], operands[2])?].into()
            }
            Op::Select => self.select(operands[0], operands[1], operands[2])?,
            Op::Bitcast => {
                let (value, size) = (self.value(operands[0])?, self.result_size(instruction)?);
                [self.bitcast(value, size)?].into()
            }
            Op::ConvertPtrToU | Op::ConvertUToPtr => {
                let (value, size) = (self.value(operands[0])?, self.result_size(instruction)?);
                let number = self.bitcast(value, as_one_number(self.func[value].size))?;
                let number = self.resized("u2u", number.into(), as_one_number(size).bits).value;
                [self.bitcast(number, size)?].into()
            }
            _ => return self.matrix_arithmetic(instruction),
        };
        Ok(Some(leaves))
    }

    pub fn construct(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let leaves = self.all_leaves(instruction.operands)?;
        match self.ty(instruction.ty)?.shape {
            Shape::Vector(..) => {
                let components = leaves.iter().flat_map(|&leaf| self.components(leaf)).collect();
                Ok([self.gather(components)?].into())
            }
            Shape::Handle => Ok([self.emit(crate::translator::named_alu(
                "spv_construct",
                Size::WORD,
                leaves.into_iter().map(Operand::from),
            ))]
            .into()),
            _ => Ok(leaves),
        }
    }

    fn components(&self, vector: Value) -> impl Iterator<Item = Operand> + use<> {
        (0..self.func[vector].size.width).map(move |at| Operand::component(vector, at))
    }

    fn gather(&mut self, components: Vec<Operand>) -> Read<Value> {
        let first = components.first().filter(|_| components.len() <= 16);
        let first = first.ok_or("a vector holds 2 to 16 scalars")?.value;
        if components.iter().any(|component| component.value != first) {
            return Ok(self.emit(Inst::vector(self.func[first].size.bits, components)));
        }
        Ok(self.whole(Operand::swizzled(
            first,
            components.iter().map(|component| component.swizzle.get(0)).collect(),
        )))
    }

    /// The leaves that indices lead to, and the component, if they lead into a vector.
    fn locate(&self, composite: Id, indices: &[u32]) -> Read<(Range<usize>, Option<u8>)> {
        let (mut ty, mut first) = (self.type_of(composite)?, 0);
        for (depth, &index) in indices.iter().enumerate() {
            if let Shape::Vector(_, size) = ty.shape
                && index < size.width.into()
                && depth + 1 == indices.len()
            {
                return Ok((first..first + 1, Some(index as u8)));
            }
            let (part, leaf) = ty.part(index)?;
            (ty, first) = (part.clone(), first + leaf);
        }
        Ok((first..first + ty.leaf_count, None))
    }

    fn extract(&mut self, composite: Id, indices: &[u32]) -> Read<Leaves> {
        let (leaves, (range, component)) =
            (self.leaves(composite)?, self.locate(composite, indices)?);
        Ok(match component {
            Some(at) => [self.whole(Operand::component(leaves[range.start], at))].into(),
            None => leaves[range].into(),
        })
    }

    fn insert(&mut self, part: Id, composite: Id, indices: &[u32]) -> Read<Leaves> {
        let (mut leaves, (range, component)) =
            (self.leaves(composite)?, self.locate(composite, indices)?);
        let part = match component {
            Some(at) => {
                let mut components: Vec<_> = self.components(leaves[range.start]).collect();
                components[usize::from(at)] = Operand::component(self.value(part)?, 0);
                [self.gather(components)?].into()
            }
            None => self.leaves(part)?,
        };
        leaves.drain(range.clone());
        leaves.insert_many(range.start, part);
        Ok(leaves)
    }

    fn shuffle(&mut self, first: Id, second: Id, picks: &[u32]) -> Read<Value> {
        let first_value = self.value(first)?;
        let uses_second =
            picks.iter().any(|&pick| pick >= self.func[first_value].size.width.into());
        let second_value =
            if uses_second && first != second { self.value(second)? } else { first_value };
        let all: Vec<_> =
            self.components(first_value).chain(self.components(second_value)).collect();
        // An index of all ones leaves the component undefined, so any will do.
        self.gather(picks.iter().map(|&pick| *all.get(pick as usize).unwrap_or(&all[0])).collect())
    }

    fn extract_dynamic(&mut self, vector: Id, index: Id) -> Read<Value> {
        let (vector, index) = (self.value(vector)?, self.value(index)?);
        let (size, is_picked) = (self.func[vector].size, self.one_hot(index, vector));
        let picked = (1..size.width).fold(Operand::component(vector, 0), |earlier, at| {
            let operands =
                [Operand::component(is_picked, at), Operand::component(vector, at), earlier];
            self.emit(crate::translator::named_alu("bcsel", size.scalar(), operands)).into()
        });
        Ok(self.whole(picked))
    }

    fn insert_dynamic(&mut self, vector: Id, component: Id, index: Id) -> Read<Value> {
        let (vector, component, index) =
            (self.value(vector)?, self.value(component)?, self.value(index)?);
        let (size, is_picked) = (self.func[vector].size, self.one_hot(index, vector));
        let operands = [is_picked.into(), self.spread(component.into(), size.width), vector.into()];
        Ok(self.emit(crate::translator::named_alu("bcsel", size, operands)))
    }

    /// For each component of the vector, whether the index names it.
    fn one_hot(&mut self, index: Value, vector: Value) -> Value {
        let width = self.func[vector].size.width;
        let numbers =
            self.emit(Inst::constant(Size { width, ..self.func[index].size }, 0..width.into()));
        self.emit(crate::translator::named_alu(
            "ieq",
            Size { bits: 1, width },
            [self.spread(index.into(), width), numbers.into()],
        ))
    }

    /// Repeats a scalar. A vector stays as it is.
    pub fn spread(&self, operand: Operand, width: u8) -> Operand {
        if self.func.operand_size(operand).width > 1 || width == 1 {
            return operand;
        }
        Operand::swizzled(
            operand.value,
            Swizzle::from_iter(std::iter::repeat_n(operand.swizzle.get(0), width.into())),
        )
    }

    fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Read<Leaves> {
        let (condition, pairs) =
            (self.value(condition)?, self.leaves(then)?.into_iter().zip(self.leaves(otherwise)?));
        let choose = |(then, otherwise): (Value, Value)| {
            let size = self.func[then].size;
            self.emit(crate::translator::named_alu(
                "bcsel",
                size,
                [self.spread(condition.into(), size.width), then.into(), otherwise.into()],
            ))
        };
        Ok(pairs.map(choose).collect())
    }

    /// Values have no types, so only a change in the size of the components costs instructions.
    fn bitcast(&mut self, value: Value, to: Size) -> Read<Value> {
        let from = self.func[value].size;
        if u32::from(from.bits) * u32::from(from.width) != u32::from(to.bits) * u32::from(to.width)
        {
            return Err("its operand and its result differ in their number of bits".into());
        }
        if from == to {
            return Ok(value);
        }
        let (part_bits, scalar) = (from.bits.min(to.bits), to.scalar());
        let mut components: Vec<Operand> = Vec::new();
        for position in (0..u32::from(to.bits) * u32::from(to.width)).step_by(part_bits.into()) {
            let source = Operand::component(value, (position / u32::from(from.bits)) as u8);
            let part = self.shifted("ushr", source, position % u32::from(from.bits));
            let part = self.resized("u2u", part, to.bits);
            let (count, mut component) = (position % u32::from(to.bits), part);
            if let Some(lower) = components.pop_if(|_| count != 0) {
                let upper = self.shifted("ishl", part, count);
                component =
                    self.emit(crate::translator::named_alu("ior", scalar, [lower, upper])).into();
            }
            components.push(component);
        }
        self.gather(components)
    }

    fn shifted(&mut self, shift: &str, operand: Operand, count: u32) -> Operand {
        if count == 0 {
            return operand;
        }
        let count = self.number(32, count.into());
        self.emit(crate::translator::named_alu(
            shift,
            self.func.operand_size(operand),
            [operand, count.into()],
        ))
        .into()
    }

    /// A matrix's leaves are its columns.
    fn matrix_arithmetic(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let (op, operands) = (instruction.op(), instruction.operands);
        if op == Op::Transpose {
            let (columns, rows) =
                (self.leaves(operands[0])?, self.ty(instruction.ty)?.part_count().min(4) as u8);
            let row = |at| {
                self.gather(columns.iter().map(|&column| Operand::component(column, at)).collect())
            };
            return (0..rows).map(row).collect::<Read<_>>().map(Some);
        }
        let products = [
            Op::MatrixTimesScalar,
            Op::VectorTimesMatrix,
            Op::MatrixTimesVector,
            Op::MatrixTimesMatrix,
            Op::OuterProduct,
        ];
        if !products.contains(&op) {
            return Ok(None);
        }
        let (left, right) = (self.leaves(operands[0])?, self.leaves(operands[1])?);
        let (Some(&first_left), Some(&first_right)) = (left.first(), right.first()) else {
            return Err("it is not given a matrix or a vector".into());
        };
        Ok(Some(match op {
            Op::MatrixTimesScalar => {
                left.iter().map(|&column| self.scaled(column, first_right.into())).collect()
            }
            Op::OuterProduct => {
                self.components(first_right).map(|factor| self.scaled(first_left, factor)).collect()
            }
            Op::VectorTimesMatrix => {
                let size = self.func[first_left].size;
                let dot = |&column| {
                    self.alu(&format!("fdot{}", size.width), size.scalar(), &[first_left, column])
                        .into()
                };
                let dots = right.iter().map(dot).collect();
                [self.gather(dots)?].into()
            }
            _ => right.iter().filter_map(|&weights| self.weighted_sum(&left, weights)).collect(),
        }))
    }

    fn scaled(&mut self, vector: Value, factor: Operand) -> Value {
        let size = self.func[vector].size;
        self.emit(crate::translator::named_alu(
            "fmul",
            size,
            [vector.into(), self.spread(factor, size.width)],
        ))
    }

    fn weighted_sum(&mut self, columns: &[Value], weights: Value) -> Option<Value> {
        let pairs = columns.iter().zip(self.components(weights));
        let terms: Vec<_> = pairs.map(|(&column, weight)| self.scaled(column, weight)).collect();
        terms.into_iter().reduce(|sum, term| self.alu("fadd", self.func[sum].size, &[sum, term]))
    }
}

/// A pointer into a buffer is two words.
fn as_one_number(size: Size) -> Size {
    if size == (Size { bits: 32, width: 2 }) { Size { bits: 64, width: 1 } } else { size }
}
