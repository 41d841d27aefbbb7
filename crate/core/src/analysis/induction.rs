//! Induction variables: header phis that every iteration updates by one constant step.

use super::LoopSpan;
use crate::ir::{Function, Value};
use crate::opcode::Opcode;

/// One component of a value.
pub type Component = (Value, u8);

#[derive(Clone, Copy, Debug)]
pub struct Induction {
    pub phi: Component,
    pub update: Value,
    pub opcode: Opcode,
    /// `None` when the first value is not a constant.
    pub start: Option<u64>,
    pub step: u64,
    step_bits: u8,
}

impl Induction {
    pub fn of_loop(func: &Function, span: LoopSpan) -> Vec<Self> {
        let components = |&phi: &Value| (0..func[phi].size.width).map(move |c| (phi, c));
        let phis = func.phis(func.layout[span.header()]).iter().flat_map(components);
        phis.filter_map(|phi| Self::new(func, span, phi)).collect()
    }

    /// For a component of a phi in the loop's header.
    pub fn new(func: &Function, span: LoopSpan, phi: Component) -> Option<Self> {
        let inst = Some(&func[phi.0]).filter(|inst| inst.operands.len() == 2)?;
        let updated = func.chase((inst.source_from(func.layout[span.last])?, phi.1));
        let opcode = func[updated.0].opcode()?;
        let commutes = match opcode.name() {
            "iadd" | "imul" | "fadd" | "fmul" => true,
            "isub" | "fsub" | "ishl" | "ishr" | "ushr" => false,
            _ => return None,
        };
        let step = match [0, 1].map(|index| operand_component(func, updated, index)) {
            [first, step] if first == phi => step,
            [step, second] if second == phi && commutes => step,
            _ => return None,
        };
        let start = func.constant((inst.source_from(func.layout[span.before])?, phi.1));
        let (step, step_bits) = (func.constant(step)?, func[step.0].size.bits);
        Some(Self { phi, update: updated.0, opcode, start, step, step_bits })
    }

    pub fn advance(&self, func: &Function, current: u64) -> Option<u64> {
        let size = func[self.phi.0].size.scalar();
        let read = |operand: usize, _| Some([current, self.step][operand]);
        self.opcode.evaluate(size, [size.bits, self.step_bits, 0, 0], 0, &read)
    }
}

/// The component that one component of a per-component ALU instruction reads, past any copies.
pub fn operand_component(
    func: &Function,
    (value, component): Component,
    index: usize,
) -> Component {
    let operand = func[value].operands[index];
    func.chase((operand.value, operand.swizzle.get(component)))
}
