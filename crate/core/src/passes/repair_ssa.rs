//! [`repair`] as a step of a pipeline: adds phis until every definition dominates its uses.
//!
//! ```text
//! if %c { %x = ... }          if %c { %x = ... }
//! use %x                 =>   %x.1 = phi b1: %x, b2: undefined
//!                             use %x.1
//! ```
//!
//! Needs nothing, and works on both forms. Keeps the CFG, and leaves valid SSA. The algorithm and
//! its source are in `edit/repair.rs`.

use crate::edit::{Repaired, repair};
use crate::ir::Function;
use crate::pass::{Context, Kind, OptionKind, Pass, PassOption};

pub static PASS: Pass = Pass {
    name: "repair_ssa",
    aliases: &["nir_repair_ssa"],
    kind: Kind::Repair,
    summary: "Adds phis until every definition dominates its uses",
    needs: &[],
    options: &[IGNORE_IF_USES],
    run: repair_ssa,
};

pub fn repair_ssa(func: &mut Function, context: &mut Context) -> bool {
    let ignores_conditions = context.options.has(IGNORE_IF_USES);
    let repaired = if ignores_conditions { Repaired::AllButConditions } else { Repaired::AllUses };
    repair(func, repaired, context.recorder)
}

pub const IGNORE_IF_USES: PassOption =
    PassOption::new(OptionKind::Fault, "ignore_if_uses", "overlook conditions");
