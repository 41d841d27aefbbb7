//! The cuts that remove an instruction, or put something simpler in its place.

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Effect, Function, Inst, Intrinsic, Replacements, Size, Table, Value};

#[derive(Clone, Copy)]
pub(super) enum ValueCut {
    Effect,
    /// Replaces a value by this one of its operands.
    Bypass(usize),
    Constant(u64),
    /// Replaces a word by the lane's number: the shortest way to a divergent value.
    Lane,
    /// Replaces a value by the nearest of its size that dominates it.
    Reuse,
}

impl ValueCut {
    /// Uses come before their definitions, which may then go by themselves.
    pub fn sites(self, func: &Function) -> impl Iterator<Item = Value> {
        let values = func.placed().rev().map(|(_, value)| value);
        values.filter(move |&value| self.fits(func, &func[value]))
    }

    fn fits(self, func: &Function, inst: &Inst) -> bool {
        let is_computed = inst.has_result() && !inst.is_literal() && inst.as_deref().is_none();
        match self {
            Self::Effect => inst.effect() == Effect::Writes && !inst.has_result(),
            Self::Bypass(index) => {
                let operand = inst.operands.get(index);
                is_computed && operand.is_some_and(|source| can_stand_in(&func[source.value], inst))
            }
            Self::Lane => is_computed && inst.size == Size::WORD,
            Self::Constant(_) | Self::Reuse => is_computed,
        }
    }

    pub fn apply(self, func: &mut Function, values: &[Value]) {
        match self {
            Self::Effect => remove(func, values),
            Self::Bypass(index) => bypass(func, values, index),
            Self::Constant(bits) => {
                overwrite(func, values, |size| Inst::constant(size, (0..size.width).map(|_| bits)));
            }
            Self::Lane => overwrite(func, values, lane_number),
            Self::Reuse => reuse_earlier_values(func, values),
        }
    }
}

fn remove(func: &mut Function, values: &[Value]) {
    let is_chosen = membership(func, values);
    func.retain_insts(|value| !is_chosen[value]);
}

fn bypass(func: &mut Function, values: &[Value], index: usize) {
    let mut replacements = Replacements::default();
    for &value in values {
        replacements.insert(value, func[value].operands[index].value);
    }
    func.replace_values(replacements);
}

fn overwrite(func: &mut Function, values: &[Value], make_inst: impl Fn(Size) -> Inst) {
    for &value in values {
        let inst = make_inst(func[value].size);
        func[value].turn_into(inst);
    }
    for block in func.layout.clone() {
        func.bring_phis_to_front(block);
    }
}

fn lane_number(size: Size) -> Inst {
    Inst::intrinsic(Intrinsic::LoadLocalInvocationIndex, size, &[])
}

fn reuse_earlier_values(func: &mut Function, values: &[Value]) {
    let is_chosen = membership(func, values);
    let dominators = Dominators::new(func, &Cfg::new(func));
    let mut replacements = Replacements::default();
    for (block, value) in func.placed() {
        if is_chosen[value]
            && let Some(nearest) = nearest_stand_in(func, &dominators, block, value)
        {
            replacements.insert(value, nearest);
        }
    }
    func.replace_values(replacements);
}

fn nearest_stand_in(
    func: &Function,
    dominators: &Dominators,
    block: Block,
    value: Value,
) -> Option<Value> {
    for above in dominators.ancestors(block) {
        let insts = &func[above].insts;
        let end = insts.iter().position(|&other| other == value).unwrap_or(insts.len());
        for &other in insts[..end].iter().rev() {
            if can_stand_in(&func[other], &func[value]) && !func[other].is_literal() {
                return Some(other);
            }
        }
    }
    None
}

fn can_stand_in(other: &Inst, inst: &Inst) -> bool {
    other.size == inst.size && other.as_deref().is_none()
}

fn membership(func: &Function, values: &[Value]) -> Table<Value, bool> {
    let mut is_member = func.insts.side_table(false);
    for &value in values {
        is_member[value] = true;
    }
    is_member
}
