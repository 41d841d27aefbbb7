//! SSA construction: promotes local variables from memory to SSA values. LLVM calls it `mem2reg`.
//!
//! ```text
//! x = 1                        if %c { %x.1 = iadd %a, 1 }
//! if %c { x = iadd %a, 1 }  => %x.2 = phi b1: %x.1, b2: 1
//! use x                        use %x.2
//! ```
//!
//! Each place (a variable, a field, a constant-indexed element) is promoted by itself, unless its
//! address escapes or it is indexed by a variable. There are two phases:
//!
//! 1. [`placing`] gives each variable its phis, which have no sources yet.
//! 2. [`renaming`] walks the dominator tree once, with a stack of definitions for each variable.
//!
//! Needs valid SSA, in either form. Keeps the CFG, and leaves no trace of a promoted variable.
//!
//! Source: Cytron et al. (1991); Cooper and Torczon, *Engineering a Compiler*, chapter 9, which
//! also has the three flavours; and Mesa's `nir_lower_vars_to_ssa.c`.

mod assignments;
mod events;
mod placing;
mod promotable;
mod renaming;
mod rewrite;
mod split_copies;

pub use events::{Definition, PromotionEvent, RenamingEvent, Writer};

use crate::analysis::{Cfg, Dominators, Places};
use crate::edit::{Flavour, remove_orphans, remove_unused_locals};
use crate::ir::Function;
use crate::pass::{Context, Kind, Need, OptionKind, Options, Pass, PassOption};
use crate::recorder::Recorder;
use placing::place_phis;
use promotable::find_promotable;
use renaming::rename;
use rewrite::{Copies, Rewriter};
use split_copies::split_copies;

pub static PASS: Pass = Pass {
    name: "vars_to_ssa",
    aliases: &["nir_lower_vars_to_ssa"],
    kind: Kind::Rewrite,
    summary: "Turns local variables into SSA values and phis",
    needs: &[Need::ValidSsa],
    options: &[PRUNED, MINIMAL, SEMI_PRUNED, KEEP_COPIES],
    run: vars_to_ssa,
};

pub fn vars_to_ssa(func: &mut Function, context: &mut Context) -> bool {
    let flavour = flavour(context.options);
    let copies = if context.options.has(KEEP_COPIES) { Copies::Keep } else { Copies::Fold };

    let split = split_copies(func, context.recorder);
    let promoted = promote(func, flavour, copies, context.recorder);
    split || promoted
}

pub const PRUNED: PassOption = PassOption::new(
    OptionKind::Choice,
    "pruned",
    "place a phi only where it is used, which is the default",
);
pub const MINIMAL: PassOption = PassOption::new(
    OptionKind::Choice,
    "minimal",
    "place a phi wherever two definitions meet, used or not",
);
pub const SEMI_PRUNED: PassOption = PassOption::new(
    OptionKind::Choice,
    "semi_pruned",
    "like minimal, for variables that live across blocks",
);
pub const KEEP_COPIES: PassOption =
    PassOption::new(OptionKind::Flag, "keep_copies", "keep each assignment as an instruction");

/// Returns whether there was anything to promote.
fn promote(func: &mut Function, flavour: Flavour, copies: Copies, recorder: &mut Recorder) -> bool {
    let places = Places::new(func);
    let promotable = find_promotable(func, &places, recorder);
    if promotable.values().all(Option::is_none) {
        return false;
    }

    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    let mut rewriter = Rewriter::new(func, &places, &promotable, copies);

    recorder.note(|| PromotionEvent::Placing { flavour });
    let placed = place_phis(func, &cfg, &dominators, &mut rewriter, flavour, recorder);
    recorder.note(|| PromotionEvent::Renaming);
    rename(func, &cfg, &dominators, &mut rewriter, &placed, recorder);
    rewriter.finish(func);

    remove_orphans(func);
    remove_unused_locals(func);
    true
}

fn flavour(options: &Options) -> Flavour {
    if options.has(MINIMAL) {
        Flavour::Minimal
    } else if options.has(SEMI_PRUNED) {
        Flavour::SemiPruned
    } else {
        Flavour::Pruned
    }
}
