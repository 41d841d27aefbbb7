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

use super::Context;
use super::edit::{Chain, merge};
use crate::analysis::{Cfg, IfSpan};
use crate::event::Recorder;
use crate::ir::{Block, Function, Jump, Operand, Seam};

pub fn simplify_loops(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    while sweep(func, context.recorder) {
        changed = true;
    }
    changed
}

fn sweep(func: &mut Function, recorder: &mut Recorder) -> bool {
    let cfg = Cfg::new(func);
    let (reachable, mut chain, mut changed) = (cfg.reachable(func), Chain::new(func), false);
    for &span in &cfg.structure.ifs {
        let lasts = [span.then_last, span.else_last].map(|at| func.layout[at]);
        let jumps = lasts.map(|last| func[last].jump);
        if !reachable[func.layout[span.before + 1]] {
            continue;
        }
        changed |= match jumps {
            [Some(Jump::Break | Jump::Continue), other] if other == jumps[0] => {
                sink_jumps(func, &cfg, &mut chain, lasts, recorder);
                true
            }
            [Some(Jump::Break), _] => move_staying_arm(func, &mut chain, span, false),
            [_, Some(Jump::Break)] => move_staying_arm(func, &mut chain, span, true),
            _ => false,
        };
    }
    for span in cfg.structure.loops.values() {
        changed |= func.blocks[func.layout[span.last]]
            .jump
            .take_if(|jump| *jump == Jump::Continue)
            .is_some();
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
