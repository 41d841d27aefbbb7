//! Spells out the edges of a structured body as gotos. No block and no edge changes.

use crate::analysis::Cfg;
use crate::ir::{Block, Function, Jump, Seam};
use crate::pass::{Context, Kind, Pass};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "lower_to_gotos",
    aliases: &[],
    kind: Kind::Rewrite,
    summary: "Turns ifs and loops into gotos",
    needs: &[],
    options: &[],
    run: lower_to_gotos,
};

#[derive(Clone, Debug)]
pub enum ToGotosEvent {
    SpelledOut { block: Block },
}

impl Event for ToGotosEvent {}

pub fn lower_to_gotos(func: &mut Function, context: &mut Context) -> bool {
    if !func.is_structured() {
        return false;
    }
    let cfg = Cfg::new(func);
    for &block in &func.layout {
        context.recorder.note(|| ToGotosEvent::SpelledOut { block });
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
