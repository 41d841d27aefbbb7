//! The claim that an instruction comes down to a constant or a copy, tried on sample operands.

use phiscope_core::ir::{Component, Function, Inst, Value};
use phiscope_core::opcode::Family;

use crate::evidence::Evidence;

const SAMPLES: u64 = 4;

pub fn is_folded(e: &Evidence, value: Value) -> bool {
    // The operands were folded first, so they are taken from after the step.
    let func = e.after.func;
    let old = &e.before.func[value];
    let is_simple = func[value].is_literal() || func[value].copied_component(0).is_some();
    if old.is_phi() {
        let constant = func[value].as_const();
        return is_simple && old.operands.iter().all(|o| func[o.value].as_const() == constant);
    }
    let agrees = |seed| {
        (0..old.size.width).all(|at| {
            evaluate(func, old, at, seed) == Some(sample(func, value.component(at), seed))
        })
    };
    is_simple && (1..=SAMPLES).all(agrees)
}

fn evaluate(func: &Function, inst: &Inst, component: u8, seed: u64) -> Option<u64> {
    let read = |index: usize, at| {
        let operand = inst.operands[index];
        Some(sample(func, operand.reads(at), seed))
    };
    inst.opcode()?.evaluate(inst.size, func.operand_bits(inst), component, &read)
}

/// Arbitrary bits, but for constants, copies and negations, which an identity may see through.
fn sample(func: &Function, component: Component, seed: u64) -> u64 {
    let Component { value, index } = func.through_copies(component);
    let inst = &func[value];
    if inst.opcode().is_some_and(|opcode| matches!(opcode.family(), Family::Inot | Family::Ineg)) {
        return evaluate(func, inst, index, seed).unwrap();
    }
    let number = (u64::from(value.0) << 8 | u64::from(index) << 4) + seed;
    let arbitrary = number.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    func.constant(component).unwrap_or(arbitrary & inst.size.mask())
}
