//! [`Frontiers`] as a step of a pipeline, so that its decisions can be stepped through.

use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::ir::Function;
use crate::pass::{Context, Kind, Pass};

pub static PASS: Pass = Pass {
    name: "frontiers",
    aliases: &[],
    kind: Kind::Analysis,
    summary: "Finds each block's dominance frontier",
    needs: &[],
    options: &[],
    run: frontiers,
};

pub fn frontiers(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(func, &cfg);
    Frontiers::recorded(func, &cfg, &dominators, context.recorder);
    false
}
