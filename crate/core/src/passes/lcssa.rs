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
//! Needs a structured body in valid SSA. Keeps the CFG. `remove_phis` undoes it. The
//! algorithm is in `edit/close_loops`.
//!
//! Source: Mesa's `nir_to_lcssa.c`, and the form of the same name in GCC and LLVM.

use crate::analysis::Cfg;
use crate::edit::{Skipped, close_loops};
use crate::ir::Function;
use crate::pass::{Context, Kind, Need, OptionKind, Options, Pass, PassOption};

pub static PASS: Pass = Pass {
    name: "lcssa",
    aliases: &["nir_convert_to_lcssa"],
    kind: Kind::Rewrite,
    summary: "Gives each value that leaves a loop a phi after that loop",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SKIP_INVARIANTS, SKIP_BOOL_INVARIANTS],
    run: lcssa,
};

pub fn lcssa(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    close_loops(func, &cfg, |_| true, skipped(context.options), context.recorder)
}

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

fn skipped(options: &Options) -> Skipped {
    if options.has(SKIP_BOOL_INVARIANTS) {
        Skipped::AllInvariants
    } else if options.has(SKIP_INVARIANTS) {
        Skipped::InvariantsButBooleans
    } else {
        Skipped::Nothing
    }
}
