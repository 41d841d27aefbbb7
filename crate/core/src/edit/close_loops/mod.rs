//! Closes loops: each value that is used after its loop gets there through an *exit phi*. This is
//! the algorithm of `lcssa`, whose header shows an example.
//!
//! Every `break` of a structured loop goes to that one block, so no frontier is needed to place the
//! phi. A value that leaves several loops gets one after each. An address gets none, but is
//! computed again at its use.
//!
//! Needs a structured body in valid SSA. Keeps the CFG. Source: Mesa's `nir_to_lcssa.c`.

mod events;
mod exemptions;
mod exit_phis;
mod nest;

pub use events::LcssaEvent;
pub use exemptions::Skipped;

use super::derefs::rebuild_derefs;
use crate::analysis::Cfg;
use crate::ir::{Function, Loop};
use crate::recorder::Recorder;
use exemptions::Exemptions;
use exit_phis::add_exit_phis;
use nest::LoopNest;

/// Closes the loops that are `wanted`. Returns whether it changed anything.
pub fn close_loops(
    func: &mut Function,
    cfg: &Cfg,
    wanted: impl Fn(Loop) -> bool,
    skipped: Skipped,
    recorder: &mut Recorder,
) -> bool {
    let mut nest = LoopNest::new(func, cfg, &wanted);
    let mut outside_uses = nest.outside_uses(func);

    // Addresses first, since their copies may bring outside uses of their indices.
    let rebuilt = rebuild_derefs(func, &outside_uses, |_, index| index, recorder);
    if rebuilt {
        nest = LoopNest::new(func, cfg, &wanted);
        outside_uses = nest.outside_uses(func);
    }

    let exemptions = Exemptions::new(func, cfg, &nest, skipped, &outside_uses);
    let added = add_exit_phis(func, cfg, &nest, &exemptions, &outside_uses, recorder);
    rebuilt || added
}
