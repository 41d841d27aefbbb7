//! Removes the instructions that no side effect and no branch depends on, dead cycles of phis
//! included, and then the locals that nothing mentions.

use crate::analysis::live_values;
use crate::ir::{Deref, DerefStep, Function, Inst, Local, Value, Var};
use crate::pass::{Context, Kind, Pass};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "dce",
    aliases: &["nir_opt_dce"],
    kind: Kind::Rewrite,
    summary: "Removes instructions that nothing depends on",
    needs: &[],
    options: &[],
    run: dce,
};

#[derive(Clone, Debug)]
pub enum DceEvent {
    Removed { value: Value },
    Undeclared { variable: Local },
}

impl Event for DceEvent {}

pub fn dce(func: &mut Function, context: &mut Context) -> bool {
    let live = live_values(func);
    let removed = func.retain_insts(|value| {
        if !live[value] {
            context.recorder.note(|| DceEvent::Removed { value });
        }
        live[value]
    });
    let unused = remove_unused_locals(func);
    for &variable in &unused {
        context.recorder.note(|| DceEvent::Undeclared { variable });
    }
    removed || !unused.is_empty()
}

/// Removes the derefs and unnamed literals that nothing reads. The short form shows them only once
/// they are unused, so a pass that left them behind would seem to have added them.
pub(super) fn remove_orphans(func: &mut Function) {
    let is_foldable =
        |inst: &Inst| inst.as_deref().is_some() || (inst.is_literal() && !inst.label.is_named());
    let (mut kept, mut derefs) = (func.insts.side_table(false), Vec::new());
    for data in func.layout.iter().map(|&block| &func[block]) {
        for &value in &data.insts {
            let inst = &func[value];
            if !is_foldable(inst) {
                kept[value] = true;
                inst.operands.iter().for_each(|operand| kept[operand.value] = true);
            } else if !inst.operands.is_empty() {
                derefs.push(value);
            }
        }
        data.seam.condition().into_iter().for_each(|condition| kept[condition] = true);
    }
    derefs.retain(|&deref| kept[deref]);
    while let Some(deref) = derefs.pop() {
        let operands = func[deref].operands.iter().map(|operand| operand.value);
        derefs.extend(operands.filter(|&operand| !std::mem::replace(&mut kept[operand], true)));
    }
    func.retain_insts(|value| kept[value]);
}

pub(super) fn remove_unused_locals(func: &mut Function) -> Vec<Local> {
    let mut mentioned = func.locals.side_table(false);
    for (_, value) in func.placed() {
        if let Some(&Deref { step: DerefStep::Var(Var::Local(local)), .. }) = func[value].as_deref()
        {
            mentioned[local] = true;
        }
    }
    func.declared.extract_if(.., |local| !mentioned[*local]).collect()
}
