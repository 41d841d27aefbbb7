//! Unrolls loops that have a trip count, and unwraps those that end in `break`.
//!
//! The iterations are laid end to end. A terminator whose outcome is known gives way to the arm
//! that is taken. Any other stays as an `if`, with all later code in its staying arm:
//!
//! ```text
//! loop {                            a(0)
//!   a(%i)                           if %c(0) { } else {
//!   if %c(%i) { break }               a(1)
//!   if ige %i, 1 { break }     =>     if %c(1) { } else { }
//! }                                 }
//! ```
//!
//! The pass works in rounds, from the innermost loops out. In each, `plan` picks the loops,
//! `iteration` copies their bodies, and `unroller` lays the copies out.
//!
//! Needs a structured body in valid SSA, with no continue constructs, and leaves one. The counters
//! of the copies are for `const_fold` to evaluate.
//!
//! In Mesa: `nir_opt_loop_unroll.c`.

mod events;
mod iteration;
mod plan;
mod unroller;

use crate::analysis::{Cfg, LoopFacts, loop_facts};
use crate::edit::{Skipped, cleanup_cfg, close_loops};
use crate::ir::{Function, Loop, Table};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::Recorder;
use plan::{KeptLoop, Policy, UnrollPlan};
use unroller::unroll;

pub use events::{Kept, UnrollEvent};

pub static PASS: Pass = Pass {
    name: "loop_unroll",
    aliases: &["nir_opt_loop_unroll"],
    kind: Kind::Rewrite,
    summary: "Unrolls counted loops, and unwraps those that never repeat",
    needs: &[Need::Structured, Need::ValidSsa, Need::NoContinueConstruct],
    options: &[MAX_TRIPS, IGNORE_COMPLEX],
    run: loop_unroll,
};

pub fn loop_unroll(func: &mut Function, context: &mut Context) -> bool {
    let policy = Policy {
        max_trips: context.options.number(MAX_TRIPS),
        ignores_complexity: context.options.has(IGNORE_COMPLEX),
    };
    let recorder = &mut *context.recorder;
    let mut cfg = Cfg::new(func);
    let mut facts = loop_facts(func, &cfg, recorder);
    let mut plan = UnrollPlan::new(func, &cfg, &facts, policy);
    let mut changed = false;
    while !plan.unrolls_nothing() {
        // In LCSSA, the phis after a loop name every value that leaves it.
        close_loops(func, &cfg, |id| plan.trips[id].is_some(), Skipped::Nothing, recorder);
        unroll_planned_loops(func, &cfg, &facts, &plan, recorder);
        cleanup_cfg(func);
        changed = true;

        cfg = Cfg::new(func);
        facts = analyze_again(func, &cfg, recorder);
        plan = UnrollPlan::new(func, &cfg, &facts, policy);
    }
    // Only the last round's word is final: unrolling a loop can give the next a limit.
    for KeptLoop { header, reason } in plan.kept {
        recorder.note(|| UnrollEvent::Kept { header, reason });
    }
    changed
}

pub const MAX_TRIPS: PassOption = PassOption::new(
    OptionKind::Number { default: 32 },
    "max_trips",
    "the most trips that are unrolled",
);
pub const IGNORE_COMPLEX: PassOption = PassOption::new(
    OptionKind::Fault,
    "ignore_complex",
    "trust a complex loop's empty list of terminators",
);

/// The analysis is reported for the first round only, as later ones would repeat most of it.
fn analyze_again(func: &Function, cfg: &Cfg, recorder: &mut Recorder) -> Table<Loop, LoopFacts> {
    let facts = loop_facts(func, cfg, &mut Recorder::off());
    if !facts.is_empty() {
        recorder.note(|| UnrollEvent::NextRound);
    }
    facts
}

/// The layout is replaced only at the end, so the positions in `cfg` and `facts` hold throughout.
fn unroll_planned_loops(
    func: &mut Function,
    cfg: &Cfg,
    facts: &Table<Loop, LoopFacts>,
    plan: &UnrollPlan,
    recorder: &mut Recorder,
) {
    let mut new_layout = Vec::new();
    let mut next_position = 0;
    for (id, &span) in cfg.structure.loops.iter() {
        let Some(trips) = plan.trips[id] else { continue };
        new_layout.extend(&func.layout[next_position..span.before]);
        new_layout.extend(unroll(func, span, &facts[id], trips, recorder));
        next_position = span.after();
    }
    new_layout.extend(&func.layout[next_position..]);
    func.layout = new_layout;
}
