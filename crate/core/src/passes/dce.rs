//! Removes the instructions that no side effect and no branch depends on, dead cycles of phis
//! included, and then the locals that nothing mentions.

use super::Context;
use crate::analysis::live_values;
use crate::event::ValueEvent;
use crate::ir::{Deref, DerefStep, Function, Var};

pub fn dce(func: &mut Function, context: &mut Context) -> bool {
    let live = live_values(func);
    let removed = func.retain_insts(|value| {
        if !live[value] {
            context.recorder.note(|| ValueEvent::Removed { value });
        }
        live[value]
    });
    remove_unused_locals(func) || removed
}

pub(super) fn remove_unused_locals(func: &mut Function) -> bool {
    let mut mentioned = func.locals.side_table(false);
    for (_, value) in func.placed() {
        if let Some(&Deref { step: DerefStep::Var(Var::Local(local)), .. }) = func[value].as_deref()
        {
            mentioned[local] = true;
        }
    }
    let before = func.declared.len();
    func.declared.retain(|&local| mentioned[local]);
    func.declared.len() != before
}
