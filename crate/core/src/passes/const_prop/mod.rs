//! Constant propagation on variables, before SSA.
//!
//! ```text
//! k = 3                    k = 3
//! i = 0                    i = 0
//! loop {              =>   loop {
//!   i = iadd i, k            i = iadd i, 3
//! ```
//!
//! One sweep down the text carries the set of *available constants*: the components of variables
//! whose values are known. A store *kills* what it overwrites, and makes available what it stores
//! if that is constant. A load of available components becomes a constant, and so does an
//! instruction that reads only constants. Derefs and literals that have no user left are removed.
//!
//! Structure takes the place of iterating to a fixed point. After an `if`, all that either arm
//! killed is gone. A loop's body also runs after its own stores, so it takes two passes: the first
//! finds what it kills (`kills`), and the second enters it with all else still known (`sweep`).
//!
//! Needs a structured body in valid SSA. Keeps the CFG and every store.
//!
//! In older Mesa: the GLSL compiler's `opt_constant_propagation.cpp`, which calls the set `acp`.

mod available;
mod events;
mod kills;
mod sweep;

use crate::analysis::Places;
use crate::edit::remove_orphans;
use crate::ir::Function;
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use available::Available;
use kills::LoopKills;
use sweep::{LoopEntry, sweep};

pub use events::{Components, ConstantEvent, ConstantStep};

pub static PASS: Pass = Pass {
    name: "const_prop",
    aliases: &["do_constant_propagation", "opt_constant_propagation"],
    kind: Kind::Rewrite,
    summary: "Carries constants from stores to loads, also into loops",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SINGLE_PASS],
    run: const_prop,
};

pub fn const_prop(func: &mut Function, context: &mut Context) -> bool {
    let places = Places::new(func);
    if places.all.is_empty() {
        return false;
    }
    let is_single_pass = context.options.has(SINGLE_PASS);
    let loop_entry = if is_single_pass { LoopEntry::Nothing } else { LoopEntry::AllButItsKills };
    let kills = LoopKills::new(func, &places);
    let available = Available::new(&places, context.module.globals);
    let changed = sweep(func, &places, available, &kills, loop_entry, context.recorder);
    if changed {
        remove_orphans(func);
    }
    changed
}

pub const SINGLE_PASS: PassOption =
    PassOption::new(OptionKind::Fault, "single_pass", "enter every loop knowing nothing");
