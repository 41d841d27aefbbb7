//! Loop-closed SSA: a value that is used after its loop gets there through a phi.
//!
//! ```text
//! loop {                      loop {
//!   %i = phi ...                %i = phi ...
//!   if %done { break }   =>     if %done { break }
//! }                           }
//! use %i                      %i.1 = phi b2: %i
//!                             use %i.1
//! ```
//!
//! On a GPU that phi is where each lane keeps the value with which it left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::edit::{Use, find_uses, insert_phis, rebuild_derefs};
use crate::analysis::{Cfg, Invariance, Loops};
use crate::event::{Recorder, ValueEvent};
use crate::ir::{Block, Function, Loop, Operand, Table, Value};

pub fn lcssa(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let skipped = match (context.has("skip_invariants"), context.has("skip_bool_invariants")) {
        (_, true) => Skipped::AllInvariants,
        (true, false) => Skipped::InvariantsButBooleans,
        (false, false) => Skipped::Nothing,
    };
    close_loops(func, &cfg, |_| true, skipped, context.recorder)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skipped {
    Nothing,
    InvariantsButBooleans,
    AllInvariants,
}

pub(super) fn close_loops(
    func: &mut Function,
    cfg: &Cfg,
    wanted: impl Fn(Loop) -> bool,
    skipped: Skipped,
    recorder: &mut Recorder,
) -> bool {
    let loops = Loops::new(func, cfg);
    let (mut defined_in, mut leaving) = leaving_uses(func, cfg, &loops, &wanted);
    let rebuilt = rebuild_derefs(func, &leaving, recorder);
    if rebuilt {
        (defined_in, leaving) = leaving_uses(func, cfg, &loops, &wanted);
    }

    let never_repeats = |id| skipped != Skipped::Nothing && cfg.preds(loops.header(id)).len() == 1;
    let is_kept_boolean = |func: &Function, value: Value| {
        skipped == Skipped::InvariantsButBooleans && func[value].size.bits == 1
    };
    let invariance = (skipped != Skipped::Nothing && !leaving.is_empty()).then(|| {
        // Seen from outside its loop, such a boolean is a phi after that loop, and so varies.
        let closed_by = |value, user| {
            let closing = loops.outwards(defined_in[value]).find(|&id| !never_repeats(id));
            closing.filter(|&id| !loops.contains(id, user))
        };
        Invariance::new(func, cfg, &loops, |value, user| {
            is_kept_boolean(func, value).then(|| closed_by(value, user))?
        })
    });

    let (mut closing_phis, mut left_open) = (FxHashMap::default(), FxHashSet::default());
    let mut made = Vec::new();
    for site in leaving {
        let mut value = site.value;
        let left =
            loops.outwards(defined_in[value]).take_while(|&id| !loops.contains(id, site.block));
        for id in left.filter(|&id| wanted(id)) {
            let header = loops.header(id);
            let is_invariant = value == site.value
                && invariance.as_ref().is_some_and(|i| i.is_invariant(value, id));
            if never_repeats(id) || (is_invariant && !is_kept_boolean(func, value)) {
                if recorder.is_on() && left_open.insert((value, id)) {
                    recorder.note(|| ValueEvent::LeftOpen {
                        value,
                        header,
                        never_repeats: never_repeats(id),
                    });
                }
                continue;
            }
            value = *closing_phis.entry(value).or_insert_with(|| {
                let block = func.layout[cfg.structure.loops[id].after()];
                let phi = func.make_phi(func[value].size, func[value].label.stem, &[]);
                func[phi].operands =
                    cfg.preds(block).iter().map(|&exit| Operand::phi_source(exit, value)).collect();
                recorder.note(|| ValueEvent::Closed {
                    value,
                    header,
                    user: site.user,
                    phi,
                    block,
                    is_invariant,
                });
                made.push((block, phi));
                phi
            });
        }
        site.redirect(func, value);
    }
    let changed = rebuilt || !made.is_empty();
    insert_phis(func, made);
    changed
}

/// The innermost loop of each definition, and the reachable uses that lie outside a wanted loop.
fn leaving_uses(
    func: &Function,
    cfg: &Cfg,
    loops: &Loops,
    wanted: impl Fn(Loop) -> bool,
) -> (Table<Value, Option<Loop>>, Vec<Use>) {
    let mut defined_in = func.insts.side_table(None);
    for &block in &func.layout {
        if let Some(id) = loops.innermost(block) {
            func[block].insts.iter().for_each(|&value| defined_in[value] = Some(id));
        }
    }
    let leaves = |value, block: Block| {
        loops.outwards(defined_in[value]).take_while(|&id| !loops.contains(id, block)).any(&wanted)
    };
    let mut uses = find_uses(func, leaves);
    if !uses.is_empty() {
        let reachable = cfg.reachable(func);
        uses.retain(|site| reachable[site.block]);
    }
    (defined_in, uses)
}
