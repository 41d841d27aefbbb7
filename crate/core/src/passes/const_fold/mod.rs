//! Constant folding: evaluates instructions whose operands are constant, and applies algebraic
//! identities to those that are partly so.
//!
//! ```text
//! %a = isub 3, 2            %a = 1
//! %b = imul %n, %a    =>    %b = mov %n
//! ```
//!
//! It uses the machines' own evaluator, so a folded result is the one that a run would give.
//!
//! Needs valid SSA, in either form. Keeps the CFG. An instruction changes in place, so no use has
//! to; the `mov`s are for `copy_prop`.
//!
//! In Mesa: `nir_opt_constant_folding.c`, and a few rules of `nir_opt_algebraic.py`.

mod identities;

use crate::analysis::Cfg;
use crate::ir::{Block, Function, Inst, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};
use identities::apply_identity;

pub static PASS: Pass = Pass {
    name: "const_fold",
    aliases: &["nir_opt_constant_folding"],
    kind: Kind::Rewrite,
    summary: "Evaluates constant instructions, and applies exact identities",
    needs: &[Need::ValidSsa],
    options: &[],
    run: const_fold,
};

pub fn const_fold(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    // Definitions come first, so a whole expression folds in one sweep.
    for block in Cfg::new(func).forward_order(func) {
        changed |= fold_block(func, block, context.recorder);
    }
    changed
}

#[derive(Clone, Debug)]
pub enum FoldEvent {
    Folded { value: Value },
}

impl Event for FoldEvent {}

fn fold_block(func: &mut Function, block: Block, recorder: &mut Recorder) -> bool {
    let had_phis = !func.phis(block).is_empty();
    let mut changed = false;
    for index in 0..func[block].insts.len() {
        let value = func[block].insts[index];
        if let Some(simpler) = fold(func, &func[value]) {
            recorder.note(|| FoldEvent::Folded { value });
            func[value].turn_into(simpler);
            changed = true;
        }
    }
    if had_phis && changed {
        func.bring_phis_to_front(block);
    }
    changed
}

fn fold(func: &Function, inst: &Inst) -> Option<Inst> {
    if inst.is_phi() {
        return fold_phi(func, inst);
    }
    func.evaluate(inst).or_else(|| apply_identity(func, inst))
}

/// The constant that a phi gives, if all its sources are that constant.
fn fold_phi(func: &Function, phi: &Inst) -> Option<Inst> {
    let first = phi.operands.first()?;
    let constant = func[first.value].as_const()?;
    for source in &phi.operands {
        if func[source.value].as_const() != Some(constant) {
            return None;
        }
    }
    Some(Inst::constant(phi.size, constant.iter().copied()))
}
