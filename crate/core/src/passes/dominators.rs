//! [`Dominators`] as a step of a pipeline, so that its decisions can be stepped through.

use crate::analysis::{Cfg, Dominators};
use crate::ir::Function;
use crate::pass::{Context, Kind, Pass};

pub static PASS: Pass = Pass {
    name: "dominators",
    aliases: &["dominance", "nir_calc_dominance"],
    kind: Kind::Analysis,
    summary: "Finds each block's immediate dominator",
    needs: &[],
    options: &[],
    run: dominators,
};

pub fn dominators(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    Dominators::recorded(func, &cfg, context.recorder);
    false
}
