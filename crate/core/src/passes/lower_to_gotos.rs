//! Spells out the edges of a structured body as gotos. No block and no edge changes.

use super::Context;
use crate::analysis::Cfg;
use crate::event::FlowEvent;
use crate::ir::{Function, Jump, Seam};

pub fn lower_to_gotos(func: &mut Function, context: &mut Context) -> bool {
    if !func.is_structured() {
        return false;
    }
    let cfg = Cfg::new(func);
    for &block in &func.layout {
        context.recorder.note(|| FlowEvent::SpelledOut { block });
        let data = &mut func.blocks[block];
        data.seam = match (data.seam, cfg.succs(block)) {
            (Seam::If(condition), &[then, otherwise]) => {
                Seam::Branch { condition, then, otherwise }
            }
            (_, succs) => Seam::Goto(succs[0]),
        };
        // Unlike a return, a halt ends the callers too, and no goto can say that.
        data.jump = data.jump.filter(|&jump| jump == Jump::Halt);
        data.hint = None;
    }
    true
}
