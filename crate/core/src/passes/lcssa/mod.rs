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
//! On a GPU that *exit phi* is where each lane keeps the value with which it left. It also lets a
//! pass such as unrolling change a loop and look no further than the block after it.
//!
//! Every `break` of a structured loop goes to that one block, so no frontier is needed to place the
//! phi. A value that leaves several loops gets one after each. An address gets none, but is
//! computed again at its use.
//!
//! Needs a structured body in valid SSA. Keeps the CFG. `remove_phis` undoes it.
//!
//! Source: Mesa's `nir_to_lcssa.c`, and the form of the same name in GCC and LLVM.

mod events;
mod exemptions;
mod exit_phis;
mod nest;

pub use events::LcssaEvent;
pub(super) use exemptions::Skipped;

use crate::analysis::Cfg;
use crate::edit::rebuild_derefs;
use crate::ir::{Function, Loop};
use crate::pass::{Context, Kind, Need, OptionKind, Options, Pass, PassOption};
use crate::recorder::Recorder;
use exemptions::Exemptions;
use exit_phis::add_exit_phis;
use nest::LoopNest;

pub static PASS: Pass = Pass {
    name: "lcssa",
    aliases: &["nir_convert_to_lcssa"],
    kind: Kind::Rewrite,
    summary: "Gives each value that leaves a loop a phi after that loop",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SKIP_INVARIANTS, SKIP_BOOL_INVARIANTS],
    run: lcssa,
};

pub const SKIP_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Flag,
    "skip_invariants",
    "leave invariant values open, except booleans",
);
pub const SKIP_BOOL_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Fault,
    "skip_bool_invariants",
    "leave invariant booleans open too, which the wave machine cannot bear",
);

pub fn lcssa(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    close_loops(func, &cfg, |_| true, skipped(context.options), context.recorder)
}

/// Closes the loops that are `wanted`.
pub(super) fn close_loops(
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

fn skipped(options: &Options) -> Skipped {
    if options.has(SKIP_BOOL_INVARIANTS) {
        Skipped::AllInvariants
    } else if options.has(SKIP_INVARIANTS) {
        Skipped::InvariantsButBooleans
    } else {
        Skipped::Nothing
    }
}
