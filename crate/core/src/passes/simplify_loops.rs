//! Tidies the jumps of loops until their terminators show.
//!
//! ```text
//! loop {                          loop {
//!   if %c { body; continue }        if %c { } else { break }
//!   else { break }           =>     body
//! }                               }
//! ```
//!
//! Three rules: a `continue` that ends the body goes; the arm that stays moves after an `if` whose
//! other arm breaks; and a jump that ends both arms moves after the `if`.

use crate::analysis::{Cfg, IfSpan};
use crate::edit::{BranchOrigins, Chain, merge};
use crate::ir::{Block, Function, Jump, Operand, Seam};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "simplify_loops",
    aliases: &["nir_opt_loop"],
    kind: Kind::Rewrite,
    summary: "Tidies jumps, so that a loop's terminators show",
    needs: &[Need::Structured, Need::ValidSsa, Need::NoContinueConstruct],
    options: &[],
    run: simplify_loops,
};

/// An `if` or a branch is named by the block that ended in it before the pass.
#[derive(Clone, Debug)]
pub enum SimplifyEvent {
    ContinueDropped { header: Block },
    ArmMoved { block: Block, stays_when: bool },
    JumpsSunk { block: Block, jump: Jump },
}

impl Event for SimplifyEvent {}

pub fn simplify_loops(func: &mut Function, context: &mut Context) -> bool {
    let mut origins = BranchOrigins::default();
    let mut changed = false;
    while sweep(func, &origins, context.recorder) {
        origins.cleanup_cfg(func);
        changed = true;
    }
    changed
}

fn sweep(func: &mut Function, origins: &BranchOrigins, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let reachable = cfg.reachable(func);
    let mut chain = Chain::new(func);
    let mut changed = false;
    for &span in &cfg.structure.ifs {
        if !reachable[func.layout[span.before + 1]] {
            continue;
        }
        let block = origins.of(func.layout[span.before]);
        let lasts = [span.then_last, span.else_last].map(|at| func.layout[at]);
        let stays_when = match lasts.map(|last| func[last].jump) {
            [Some(jump @ (Jump::Break | Jump::Continue)), other] if other == Some(jump) => {
                recorder.note(|| SimplifyEvent::JumpsSunk { block, jump });
                sink_jumps(func, &cfg, &mut chain, lasts, recorder);
                changed = true;
                continue;
            }
            [Some(Jump::Break), _] => false,
            [_, Some(Jump::Break)] => true,
            _ => continue,
        };
        if move_staying_arm(func, &mut chain, span, stays_when) {
            recorder.note(|| SimplifyEvent::ArmMoved { block, stays_when });
            changed = true;
        }
    }
    for span in cfg.structure.loops.values() {
        let last = func.layout[span.last];
        if func[last].jump == Some(Jump::Continue) {
            recorder.note(|| SimplifyEvent::ContinueDropped { header: func.layout[span.header()] });
            func[last].jump = None;
            changed = true;
        }
    }
    if changed {
        chain.finish(func);
    }
    changed
}

fn move_staying_arm(
    func: &mut Function,
    chain: &mut Chain,
    span: IfSpan,
    stays_when: bool,
) -> bool {
    let arm = span.arm(stays_when);
    let [before, first, last] = [span.before, *arm.start(), *arm.end()].map(|at| func.layout[at]);
    if first == last && func[first].insts.is_empty() && func[first].jump.is_none() {
        return false;
    }
    let emptied = chain.add_before(func, first, func[last].seam);
    if stays_when {
        chain.move_after(func.layout[span.else_last], first, last);
    }
    func[last].seam = Seam::Join;
    for phi in func.phis(first).to_vec() {
        func[phi]
            .operands
            .iter_mut()
            .filter(|source| source.pred == before)
            .for_each(|source| source.pred = emptied);
    }
    true
}

/// Nothing could reach the rest of the list before, and mending drops it.
fn sink_jumps(
    func: &mut Function,
    cfg: &Cfg,
    chain: &mut Chain,
    lasts: [Block; 2],
    recorder: &mut Recorder,
) {
    let after = chain.add_after(func, lasts[1], Seam::Join);
    func[after].jump = lasts.map(|last| func[last].jump.take())[0];
    for phi in func.phis(cfg.succs(lasts[0])[0]).to_vec() {
        let sources = lasts.map(|last| {
            let source = func[phi].source_from(last);
            Operand::phi_source(last, source.unwrap_or_else(|| func.undef(func[phi].size)))
        });
        let value = merge(func, after, phi, sources, recorder);
        func[phi].operands.push(Operand::phi_source(after, value));
    }
}
