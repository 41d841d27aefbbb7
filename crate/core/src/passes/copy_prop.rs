//! Reads through copies: after `%b = mov %a.yx`, `fadd %b.x, ...` becomes `fadd %a.y, ...`.
//!
//! Only ALU operands have swizzles, so other uses see through nothing but a whole copy.

use crate::analysis::Cfg;
use crate::ir::{Function, Op, Operand, Swizzle, User};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "copy_prop",
    aliases: &["nir_copy_prop", "nir_opt_copy_prop"],
    kind: Kind::Rewrite,
    summary: "Reads through movs and vecs",
    needs: &[Need::ValidSsa],
    options: &[],
    run: copy_prop,
};

#[derive(Clone, Debug)]
pub enum CopyPropEvent {
    ReadThrough { user: User, copy: Operand, source: Operand },
}

impl Event for CopyPropEvent {}

pub fn copy_prop(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    // Definitions come first, so each chain of copies is already short when it is followed.
    for block in Cfg::new(func).forward_order(func) {
        for index in 0..func[block].insts.len() {
            let value = func[block].insts[index];
            let may_swizzle = matches!(func[value].op, Op::Alu(..) | Op::UnknownAlu(_));
            for at in 0..func[value].operands.len() {
                let copy = func[value].operands[at];
                if let Some(source) = source_of(func, copy, may_swizzle) {
                    let user = User::Inst(value);
                    context.recorder.note(|| CopyPropEvent::ReadThrough { user, copy, source });
                    func[value].operands[at] = source;
                    changed = true;
                }
            }
        }
        if let Some(copy) = func[block].seam.condition().map(Operand::from)
            && let Some(source) = source_of(func, copy, false)
        {
            let user = User::Condition(block);
            context.recorder.note(|| CopyPropEvent::ReadThrough { user, copy, source });
            func[block].seam.map_condition(|_| source.value);
            changed = true;
        }
    }
    changed
}

/// The same components, read from the one value that they are all copied from.
fn source_of(func: &Function, operand: Operand, may_swizzle: bool) -> Option<Operand> {
    let copy = &func[operand.value];
    let (value, _) = func.chase(copy.copied_component(operand.swizzle.get(0))?);
    let sources =
        operand.swizzle.components(copy.size.width).map(|at| func.chase((operand.value, at)));
    let swizzle: Swizzle =
        sources.map(|(from, at)| (from == value).then_some(at)).collect::<Option<_>>()?;
    let is_whole = swizzle.is_identity(func[value].size.width);
    let swizzle = if is_whole { Swizzle::WHOLE } else { swizzle };
    (value != operand.value && (is_whole || may_swizzle)).then_some(Operand {
        value,
        swizzle,
        ..operand
    })
}
