//! Folds branches on constants, and removes unreachable code and `if`s that do nothing.
//!
//! Works on both forms. A loop stays even if it does nothing, since it may never end.

use crate::analysis::Cfg;
use crate::edit::{BranchOrigins, Use, find_uses};
use crate::ir::{Block, Effect, Function, Seam, User, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "dead_cf",
    aliases: &["nir_opt_dead_cf"],
    kind: Kind::Rewrite,
    summary: "Folds constant branches, and removes code that cannot run or does nothing",
    needs: &[Need::ValidSsa],
    options: &[],
    run: dead_cf,
};

/// An `if` or a branch is named by the block that ended in it before the pass.
#[derive(Clone, Debug)]
pub enum DeadCfEvent {
    Decided { block: Block, taken: bool, reason: OneWay },
    Pointless { block: Block },
    Unreachable { block: Block },
    UseUndefined { value: Value, user: User, block: Block },
}

impl Event for DeadCfEvent {}

/// Why a branch needs only one of its ways.
#[derive(Clone, Copy, Debug)]
pub enum OneWay {
    Constant(Value),
    Undefined(Value),
    SameTarget,
}

pub fn dead_cf(func: &mut Function, context: &mut Context) -> bool {
    let sweep = if func.is_structured() { sweep_structured } else { sweep_gotos };
    let mut origins = BranchOrigins::default();
    let mut changed = false;
    while sweep(func, &origins, context.recorder) {
        origins.cleanup_cfg(func);
        changed = true;
    }
    undefine_sources_of_dead_edges(func, context.recorder) || changed
}

/// A structured body must keep some unreachable blocks, but they need not keep values alive.
fn undefine_sources_of_dead_edges(func: &mut Function, recorder: &mut Recorder) -> bool {
    let reachable = Cfg::new(func).reachable(func);
    let dead = find_uses(func, |value, block| !reachable[block] && !func[value].is_undef());
    for &site @ Use { value, user, block, .. } in &dead {
        recorder.note(|| DeadCfEvent::UseUndefined { value, user, block });
        let undef = func.undef(func[value].size);
        site.redirect(func, undef);
    }
    !dead.is_empty()
}

/// The way that is kept. Either is right for an undefined condition.
fn decided(func: &Function, condition: Value) -> Option<(bool, OneWay)> {
    if let Some(bits) = func.constant((condition, 0)) {
        return Some((bits != 0, OneWay::Constant(condition)));
    }
    let (source, _) = func.chase((condition, 0));
    func[source].is_undef().then_some((false, OneWay::Undefined(condition)))
}

fn sweep_gotos(func: &mut Function, origins: &BranchOrigins, recorder: &mut Recorder) -> bool {
    let mut changed = false;
    for block in func.layout.clone() {
        let Seam::Branch { condition, then, otherwise } = func[block].seam else { continue };
        let same_target = (then == otherwise).then_some((true, OneWay::SameTarget));
        if let Some((taken, reason)) = same_target.or_else(|| decided(func, condition)) {
            recorder.note(|| DeadCfEvent::Decided { block: origins.of(block), taken, reason });
            func[block].seam = Seam::Goto(if taken { then } else { otherwise });
            changed = true;
        }
    }
    let reachable = Cfg::new(func).reachable(func);
    for block in func.layout.extract_if(.., |block| !reachable[*block]) {
        recorder.note(|| DeadCfEvent::Unreachable { block });
        changed = true;
    }
    changed
}

fn sweep_structured(func: &mut Function, origins: &BranchOrigins, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let reachable = cfg.reachable(func);
    let busy_before = busy_blocks_before(func);
    let layout = std::mem::take(&mut func.layout);
    let mut dropped = vec![false; layout.len()];
    let mut changed = false;
    let mut at = 0;
    while let Some(&block) = layout.get(at) {
        if dropped[at] {
            at += 1;
            continue;
        }
        func.layout.push(block);
        if !reachable[block] || func[block].jump.is_some() {
            let last = last_of_list(func, &cfg, &layout, at);
            let holds_code =
                !reachable[block] && (!func[block].insts.is_empty() || func[block].jump.is_some());
            if holds_code || last > at {
                let first_dead = layout[at + usize::from(reachable[block])];
                recorder.note(|| DeadCfEvent::Unreachable { block: first_dead });
                func[block].seam = func[layout[last]].seam;
                func[block].hint = None;
                changed = true;
            }
            if !reachable[block] {
                func[block].insts.clear();
                func[block].jump = None;
            }
            at = last;
        } else if let Seam::If(condition) = func[block].seam {
            let span = cfg.structure.if_at(at);
            if let Some((taken, reason)) = decided(func, condition) {
                recorder.note(|| DeadCfEvent::Decided { block: origins.of(block), taken, reason });
                dropped[span.arm(!taken)].fill(true);
                func[layout[*span.arm(taken).end()]].seam = Seam::Join;
                func[block].seam = Seam::Join;
                changed = true;
            } else if busy_before[span.after()] == busy_before[at + 1]
                && func.phis(layout[span.after()]).is_empty()
            {
                recorder.note(|| DeadCfEvent::Pointless { block: origins.of(block) });
                func[block].seam = Seam::Join;
                changed = true;
                at = span.else_last; // Both arms are gone.
            }
        }
        at += 1;
    }
    changed
}

/// For each position, how many earlier blocks jump, open a loop or have a side effect.
fn busy_blocks_before(func: &Function) -> Vec<usize> {
    let is_busy = |block: Block| {
        let has_effect =
            func[block].insts.iter().any(|&value| func[value].effect() == Effect::Writes);
        has_effect || func[block].jump.is_some() || func[block].seam == Seam::Loop
    };
    let counts = func.layout.iter().scan(0, |count, &block| {
        *count += usize::from(is_busy(block));
        Some(*count)
    });
    [0].into_iter().chain(counts).collect()
}

fn last_of_list(func: &Function, cfg: &Cfg, layout: &[Block], mut at: usize) -> usize {
    loop {
        at = match func[layout[at]].seam {
            Seam::If(_) => cfg.structure.if_at(at).after(),
            Seam::Loop => cfg.structure.loops[cfg.structure.loop_at(at)].after(),
            _ => return at,
        };
    }
}
