//! Copy propagation: a use of a `mov` or a `vecN` reads what that copied.
//!
//! ```text
//! %b = mov %a.yx                %b = mov %a.yx
//! %c = fadd %b.x, %d      =>    %c = fadd %a.y, %d
//! ```
//!
//! Only ALU operands have swizzles, so other uses see through nothing but a whole copy.
//!
//! Needs valid SSA, in either form. Keeps the CFG, and leaves the copies for `dce`.
//!
//! In Mesa: `nir_opt_copy_propagate.c`.

use smallvec::SmallVec;

use crate::analysis::Cfg;
use crate::ir::{Block, Function, Op, Operand, Swizzle, User, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "copy_prop",
    aliases: &["nir_copy_prop", "nir_opt_copy_prop"],
    kind: Kind::Rewrite,
    summary: "Reads through movs and vecs",
    needs: &[Need::ValidSsa],
    options: &[],
    run: copy_prop,
};

pub fn copy_prop(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    // Definitions come first, so each chain of copies is already short when it is followed.
    for block in Cfg::new(func).forward_order(func) {
        for index in 0..func[block].insts.len() {
            let value = func[block].insts[index];
            changed |= propagate_into_operands(func, value, context.recorder);
        }
        changed |= propagate_into_condition(func, block, context.recorder);
    }
    changed
}

#[derive(Clone, Debug)]
pub enum CopyPropEvent {
    ReadThrough { user: User, copy: Operand, source: Operand },
}

impl Event for CopyPropEvent {}

fn propagate_into_operands(func: &mut Function, user: Value, recorder: &mut Recorder) -> bool {
    let may_swizzle = matches!(func[user].op, Op::Alu(..) | Op::UnknownAlu(_));
    let mut changed = false;
    for index in 0..func[user].operands.len() {
        let copy = func[user].operands[index];
        let Some(source) = source_of(func, copy) else { continue };
        if may_swizzle || source.swizzle == Swizzle::WHOLE {
            recorder.note(|| CopyPropEvent::ReadThrough { user: User::Inst(user), copy, source });
            func[user].operands[index] = source;
            changed = true;
        }
    }
    changed
}

fn propagate_into_condition(func: &mut Function, block: Block, recorder: &mut Recorder) -> bool {
    let Some(condition) = func[block].seam.condition() else { return false };
    let copy = Operand::from(condition);
    let Some(source) = source_of(func, copy) else { return false };
    if source.swizzle != Swizzle::WHOLE {
        return false;
    }
    recorder.note(|| CopyPropEvent::ReadThrough { user: User::Condition(block), copy, source });
    func[block].seam.map_condition(|_| source.value);
    true
}

/// The same components as the operand reads, if they are all copied from one other value.
fn source_of(func: &Function, operand: Operand) -> Option<Operand> {
    let copy = &func[operand.value];
    let first_copied = copy.copied_component(operand.swizzle.get(0))?;
    let source = func.through_copies(first_copied).value;
    if source == operand.value {
        return None;
    }
    let mut components = SmallVec::<[u8; 16]>::new();
    for component in operand.swizzle.components(copy.size.width) {
        let copied = func.through_copies(operand.value.component(component));
        if copied.value != source {
            return None;
        }
        components.push(copied.index);
    }
    let mut swizzle = Swizzle::from_iter(components);
    if swizzle.is_identity(func[source].size.width) {
        swizzle = Swizzle::WHOLE;
    }
    Some(Operand { value: source, swizzle, ..operand })
}
