//! Evaluates instructions whose operands are constant, with the machines' own evaluator, and
//! applies identities that hold bit for bit. No float identity does: `x * 1.0` quiets a NaN.

use crate::analysis::Cfg;
use crate::ir::{Function, Inst, Operand, Value};
use crate::opcode::Family;
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "const_fold",
    aliases: &["nir_opt_constant_folding"],
    kind: Kind::Rewrite,
    summary: "Evaluates constant instructions, and applies exact identities",
    needs: &[Need::ValidSsa],
    options: &[],
    run: const_fold,
};

#[derive(Clone, Debug)]
pub enum FoldEvent {
    Folded { value: Value },
}

impl Event for FoldEvent {}

pub fn const_fold(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    for block in Cfg::new(func).forward_order(func) {
        let had_phis = !func.phis(block).is_empty();
        for index in 0..func[block].insts.len() {
            let value = func[block].insts[index];
            let inst = &func[value];
            let constant = evaluated(func, value).or_else(|| merged_constant(func, inst));
            let Some(simpler) = constant.or_else(|| identity(func, inst)) else { continue };
            context.recorder.note(|| FoldEvent::Folded { value });
            func[value].turn_into(simpler);
            changed = true;
        }
        if had_phis {
            func.bring_phis_to_front(block);
        }
    }
    changed
}

/// The constant that an ALU instruction gives, if it reads only constants.
pub(super) fn evaluated(func: &Function, value: Value) -> Option<Inst> {
    let inst = &func[value];
    let opcode = inst.opcode()?;
    let read = |operand: usize, at| {
        func.constant((inst.operands[operand].value, inst.operands[operand].swizzle.get(at)))
    };
    let bits = func.operand_bits(inst);
    let components = (0..inst.size.width).map(|at| opcode.evaluate(inst.size, bits, at, &read));
    Some(Inst::constant(inst.size, components.collect::<Option<smallvec::SmallVec<[_; 4]>>>()?))
}

fn merged_constant(func: &Function, phi: &Inst) -> Option<Inst> {
    let first = func[phi.operands.first().filter(|_| phi.is_phi())?.value].as_const()?;
    let all_equal = phi.operands.iter().all(|source| func[source.value].as_const() == Some(first));
    all_equal.then(|| Inst::constant(phi.size, first.iter().copied()))
}

fn identity(func: &Function, inst: &Inst) -> Option<Inst> {
    let (family, ones) = (inst.opcode()?.family(), inst.size.mask());
    let copy = |operand: Operand| Some(Inst::alu(Family::Mov, inst.size, [operand]));
    let splat = |bits| Some(Inst::constant(inst.size, (0..inst.size.width).map(|_| bits)));
    let uniform = |operand: Operand| {
        let mut components =
            (0..inst.size.width).map(|at| func.constant((operand.value, operand.swizzle.get(at))));
        let first = components.next()??;
        components.all(|other| other == Some(first)).then_some(first)
    };
    match inst.operands[..] {
        [a] if family == Family::Inot || family == Family::Ineg => {
            let inner = Some(&func[a.value])
                .filter(|inner| inner.opcode().is_some_and(|op| op.family() == family))?;
            let swizzle =
                (0..inst.size.width).map(|at| inner.operands[0].swizzle.get(a.swizzle.get(at)));
            copy(Operand::swizzled(inner.operands[0].value, swizzle.collect()))
        }
        [a, b] if a == b => match family {
            Family::Iand
            | Family::Ior
            | Family::Imin
            | Family::Imax
            | Family::Umin
            | Family::Umax => copy(a),
            Family::Isub | Family::Ixor | Family::Ine | Family::Ilt | Family::Ult => splat(0),
            Family::Ieq | Family::Ige | Family::Uge => splat(ones),
            _ => None,
        },
        [a, b] => {
            let commutes = matches!(
                family,
                Family::Iadd | Family::Imul | Family::Iand | Family::Ior | Family::Ixor
            );
            let swapped = || Some((b, uniform(a).filter(|_| commutes)?));
            let (other, constant) = uniform(b).map(|constant| (a, constant)).or_else(swapped)?;
            match (family, constant) {
                (
                    Family::Iadd
                    | Family::Isub
                    | Family::Ior
                    | Family::Ixor
                    | Family::Ishl
                    | Family::Ishr
                    | Family::Ushr,
                    0,
                )
                | (Family::Imul | Family::Udiv, 1) => copy(other),
                (Family::Imul | Family::Iand, 0) => splat(0),
                (Family::Iand, _) if constant == ones => copy(other),
                (Family::Ior, _) if constant == ones => splat(ones),
                _ => None,
            }
        }
        [_, a, b] if family == Family::Bcsel && a == b => copy(a),
        [condition, a, b] if family == Family::Bcsel => {
            copy(if uniform(condition)? != 0 { a } else { b })
        }
        _ => None,
    }
}
