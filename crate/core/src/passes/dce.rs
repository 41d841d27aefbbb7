//! Dead code elimination: removes the instructions that no side effect and no branch depends on,
//! and then the locals that nothing mentions.
//!
//! ```text
//! %a = iadd %n, 1           %a = iadd %n, 1
//! %b = imul %a, 2     =>    use %a
//! use %a
//! ```
//!
//! This is mark and sweep, with [`useful_values`] as the mark. An instruction is dead until shown
//! to be live, so a cycle of phis that only feed each other goes too.
//!
//! Needs nothing. Keeps the CFG: branches are for `dead_cf` to remove.
//!
//! In Mesa: `nir_opt_dce.c`.

use crate::analysis::useful_values;
use crate::edit::remove_unused_locals;
use crate::ir::{Function, Local, Value};
use crate::pass::{Context, Kind, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "dce",
    aliases: &["nir_opt_dce"],
    kind: Kind::Rewrite,
    summary: "Removes instructions that nothing depends on",
    needs: &[],
    options: &[],
    run: dce,
};

pub fn dce(func: &mut Function, context: &mut Context) -> bool {
    let removed_insts = remove_dead_insts(func, context.recorder);
    let unused_locals = remove_unused_locals(func);
    for &variable in &unused_locals {
        context.recorder.note(|| DceEvent::Undeclared { variable });
    }
    removed_insts || !unused_locals.is_empty()
}

#[derive(Clone, Debug)]
pub enum DceEvent {
    Removed { value: Value },
    Undeclared { variable: Local },
}

impl Event for DceEvent {}

fn remove_dead_insts(func: &mut Function, recorder: &mut Recorder) -> bool {
    let is_useful = useful_values(func);
    if recorder.is_on() {
        for (_, value) in func.placed() {
            if !is_useful[value] {
                recorder.note(|| DceEvent::Removed { value });
            }
        }
    }
    func.retain_insts(|value| is_useful[value])
}
