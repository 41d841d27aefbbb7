//! Byte offsets, taken apart into the indices that they were made of: `%i * 48 + 16`.

use phiscope_core::ir::{Component, Function, Inst, Intrinsic, Size};
use phiscope_core::opcode::Family;
use phiscope_core::scalar::signed_value;
use phiscope_front_shader::bindings::ARRAY_STEP;

use crate::refusal::{Refusal, Written};

/// A longer sum keeps the rest as one term.
const MOST_TERMS: usize = 16;

/// What byte offsets count from. Buffers have the numbers that the instructions give them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    Storage(u64),
    Uniform(u64),
    PushConstants,
    Shared,
}

/// A constant, plus values that each have a factor.
#[derive(Clone, Default)]
pub struct Sum {
    pub terms: Vec<(Component, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn number(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    /// The value as it is, in one piece.
    pub fn whole(func: &Function, value: Component) -> Self {
        match constant(func, value) {
            Some(number) => Self::number(number),
            None => Self { terms: vec![(value, 1)], constant: 0 },
        }
    }

    /// It looks through additions, but not into the index that a stride multiplies.
    pub fn of(func: &Function, value: Component) -> Self {
        let mut sum = Self::default();
        let mut worklist = vec![value];
        let mut additions = 0;
        while let Some(part) = worklist.pop() {
            let part = func.through_copies(part);
            let inst = &func[part.value];
            if let Some(number) = constant(func, part) {
                sum.constant = sum.constant.wrapping_add(number);
            } else if inst.family() == Some(Family::Iadd) && additions < MOST_TERMS {
                additions += 1;
                worklist
                    .extend(inst.operands.iter().rev().map(|operand| operand.reads(part.index)));
            } else {
                sum.terms.push(product(func, part).unwrap_or((part, 1)));
            }
        }
        // Offsets wrap at 32 bits.
        sum.constant = (sum.constant as i32).into();
        sum
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus(&self, number: i64) -> Self {
        Self { terms: self.terms.clone(), constant: self.constant.wrapping_add(number) }
    }

    fn times(mut self, factor: i64) -> Self {
        for (_, own) in &mut self.terms {
            *own = own.wrapping_mul(factor);
        }
        self.constant = self.constant.wrapping_mul(factor);
        self
    }

    /// Takes out all that is a whole number of strides, and returns that number.
    pub fn take_strides(&mut self, stride: i64) -> Self {
        let mut count = Self::number(self.constant.div_euclid(stride));
        self.constant = self.constant.rem_euclid(stride);
        for (value, factor) in std::mem::take(&mut self.terms) {
            if factor % stride == 0 {
                count.terms.push((value, factor / stride));
            } else {
                self.terms.push((value, factor));
            }
        }
        count
    }
}

fn constant(func: &Function, value: Component) -> Option<i64> {
    let size = func[value.value].size;
    if func[value.value].is_undef() {
        return Some(0);
    }
    Some(signed_value(func.constant(value)?, size.bits))
}

/// A value and the constant that it is multiplied by.
fn product(func: &Function, value: Component) -> Option<(Component, i64)> {
    let inst = &func[value.value];
    let [left, right] = inst.operands[..] else { return None };
    let [left, right] = [left, right].map(|operand| operand.reads(value.index));
    match (inst.family()?, constant(func, left), constant(func, right)) {
        (Family::Imul | Family::Amul, _, Some(factor @ 1..)) => Some((left, factor)),
        (Family::Imul | Family::Amul, Some(factor @ 1..), _) => Some((right, factor)),
        (Family::Ishl, _, Some(count @ 0..31)) => Some((left, 1 << count)),
        _ => None,
    }
}

/// Where an intrinsic loads, stores or updates.
pub struct Address {
    pub memory: Memory,
    /// In an array of buffers.
    pub element: Sum,
    pub offset: Sum,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Load,
    /// Of the first operand.
    Store,
    /// With the position of the first operand after the address.
    Atomic(usize),
    Size,
}

impl Address {
    pub fn moved_size(&self, func: &Function, inst: &Inst) -> Size {
        if self.action == Action::Store { func[inst.operands[0].value].size } else { inst.size }
    }

    /// `None` for an instruction that takes no byte offset.
    pub fn of(func: &Function, inst: &Inst) -> Option<Written<Self>> {
        use Intrinsic as I;
        let intrinsic = inst.as_intrinsic()?;
        let storage = Memory::Storage(0);
        // The action, and the positions of the buffer's number and of the offset.
        let (memory, action, buffer, offset) = match (intrinsic.known()?, inst.operands.len()) {
            (I::LoadSsbo, 2) => (storage, Action::Load, Some(0), Some(1)),
            (I::StoreSsbo, 3) => (storage, Action::Store, Some(1), Some(2)),
            (I::SsboAtomic | I::SsboAtomicSwap, 3..) => {
                (storage, Action::Atomic(2), Some(0), Some(1))
            }
            (I::GetSsboSize | I::GetBufferSize, 1) => (storage, Action::Size, Some(0), None),
            (I::LoadUbo | I::LoadUboVec4, 2) => {
                (Memory::Uniform(0), Action::Load, Some(0), Some(1))
            }
            (I::LoadPushConstant, 1) => (Memory::PushConstants, Action::Load, None, Some(0)),
            (I::LoadShared, 1) => (Memory::Shared, Action::Load, None, Some(0)),
            (I::StoreShared, 2) => (Memory::Shared, Action::Store, None, Some(1)),
            (I::SharedAtomic | I::SharedAtomicSwap, 2..) => {
                (Memory::Shared, Action::Atomic(1), None, Some(0))
            }
            _ => return None,
        };
        let sum_at = |position: Option<usize>| match position {
            Some(position) => Sum::of(func, inst.operands[position].reads(0)),
            None => Sum::default(),
        };
        let mut number = sum_at(buffer);
        let element = number.take_strides(ARRAY_STEP as i64);
        if buffer.is_some_and(|at| func[inst.operands[at].value].size.width > 1) {
            return Some(Err(Refusal::of_variant(inst, "through a driver's descriptor")));
        }
        let Some(number) = number.as_constant() else {
            return Some(Err(Refusal::of_variant(inst, "on a buffer that is chosen at run time")));
        };
        let memory = match memory {
            Memory::Storage(_) => Memory::Storage(number as u64),
            Memory::Uniform(_) => Memory::Uniform(number as u64),
            other => other,
        };

        let indices = intrinsic.indices();
        let base = i64::from(indices.base() as i32);
        let offset = if inst.is_intrinsic(I::LoadUboVec4) {
            let within = i64::from(indices.component()) * i64::from(inst.size.bits / 8);
            sum_at(offset).plus(base).times(16).plus(within)
        } else {
            sum_at(offset).times(1 << indices.offset_shift()).plus(base)
        };
        Some(Ok(Self { memory, element, offset, action }))
    }
}
