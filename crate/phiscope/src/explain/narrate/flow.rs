//! The passes that change control flow in small steps: dead_cf, simplify_loops and the lowerings.

use phiscope_core::event::{FlowEvent, OneWay};
use phiscope_core::ir::{Block, Jump, Seam};
use phiscope_protocol::scene::Light::{Focus, Related};

use super::Narrator;

pub(super) fn tell(n: &mut Narrator, event: &FlowEvent) -> String {
    match *event {
        FlowEvent::Decided { block, taken, reason } => {
            let branch = n.branch(block, Focus);
            match reason {
                OneWay::Constant(_) => {
                    format!("The condition of {branch} is always {taken}, so the other way goes.")
                }
                OneWay::Undefined(_) => format!(
                    "The condition of {branch} is undefined, so either way will do: the {taken} \
                     one is kept."
                ),
                OneWay::SameTarget => {
                    format!("Both ways of {branch} lead to one block, so it becomes a goto.")
                }
            }
        }
        FlowEvent::Pointless { block } => format!(
            "Neither arm of {} has an effect or feeds a phi, so it goes.",
            n.branch(block, Focus)
        ),
        FlowEvent::Unreachable { block } => {
            format!("No path reaches {}, so its code goes.", n.block(block, Related))
        }
        FlowEvent::UseUndefined { value, user, block } => format!(
            "No path reaches {}, so from there {} takes `undefined` in place of {}.",
            n.block(block, Related),
            n.user(user),
            n.value(value)
        ),
        FlowEvent::SpelledOut { block } => spelled_out(n, block),
        FlowEvent::ConstructDropped { header } => format!(
            "No path reaches the continue construct of the loop at {}, so it goes.",
            n.block(header, Focus)
        ),
        FlowEvent::ConstructInlined { header, host } => format!(
            "The continue construct of the loop at {} has one way in, from {}, so it moves there.",
            n.block(header, Focus),
            n.block(host, Related)
        ),
        FlowEvent::ConstructMovedToTop { header } => format!(
            "The continue construct of the loop at {} has several ways in, so it moves to the top \
             of the loop, under a flag that is false the first time.",
            n.block(header, Focus)
        ),
        FlowEvent::ContinueDropped { header } => format!(
            "The body of the loop at {} ends in `continue`. It repeats anyway, so that goes.",
            n.block(header, Focus)
        ),
        FlowEvent::ArmMoved { block, stays_when } => format!(
            "The {} arm of {} ends in `break`, so the code of the other moves after the `if`.",
            !stays_when,
            n.branch(block, Focus)
        ),
        FlowEvent::JumpsSunk { block, jump } => format!(
            "Both arms of {} end in `{jump}`, so one `{jump}` after the `if` serves both.",
            n.branch(block, Focus),
            jump = jump.keyword()
        ),
    }
}

fn spelled_out(n: &mut Narrator, block: Block) -> String {
    let name = n.block(block, Focus);
    match (n.old[block].jump, n.func[block].seam) {
        (Some(Jump::Halt), _) => format!("The `halt` in {name} stays, as no goto can say that."),
        (_, Seam::Branch { then, otherwise, .. }) => format!(
            "The `if` at the end of {name} becomes a branch to {} or {}.",
            n.target(then),
            n.target(otherwise)
        ),
        (Some(jump), Seam::Goto(target)) => {
            format!("The `{}` in {name} becomes a goto to {}.", jump.keyword(), n.target(target))
        }
        (None, Seam::Goto(target)) => {
            format!("{name} leads to {}, which a goto now says.", n.target(target))
        }
        _ => unreachable!("the pass ends every block in a goto or a branch"),
    }
}
