//! Spells out the edges of a structured body as gotos.
//!
//! ```text
//! A                     A: goto B if %c else C
//! if %c { B }           B: goto D
//! else { C }      =>    C: goto D
//! D                     D: goto end
//! ```
//!
//! Needs nothing. Leaves a goto body with the same blocks and edges, so no phi changes. It is the
//! way back from `lower_goto_ifs`.

use crate::analysis::Cfg;
use crate::ir::{Block, BlockData, Function, Jump, Seam};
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

pub fn lower_to_gotos(func: &mut Function, context: &mut Context) -> bool {
    if !func.is_structured() {
        return false;
    }
    let cfg = Cfg::new(func);
    for &block in &func.layout {
        context.recorder.note(|| ToGotosEvent::SpelledOut { block });
        end_in_goto(&mut func.blocks[block], cfg.succs(block));
    }
    true
}

#[derive(Clone, Debug)]
pub enum ToGotosEvent {
    SpelledOut { block: Block },
}

impl Event for ToGotosEvent {}

fn end_in_goto(data: &mut BlockData, succs: &[Block]) {
    data.seam = match (data.seam, succs) {
        (Seam::If(condition), &[then, otherwise]) => Seam::Branch { condition, then, otherwise },
        _ => Seam::Goto(succs[0]),
    };
    // Unlike a return, a halt ends the callers too, and no goto can say that.
    if data.jump != Some(Jump::Halt) {
        data.jump = None;
    }
    data.hint = None;
}
