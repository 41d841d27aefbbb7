//! [`loop_facts`] as a step of a pipeline, so that its decisions can be stepped through.

use crate::analysis::{Cfg, loop_facts};
use crate::ir::Function;
use crate::pass::{Context, Kind, Need, Pass};

pub static PASS: Pass = Pass {
    name: "loop_analyze",
    aliases: &["nir_loop_analyze", "nir_loop_analyze_impl"],
    kind: Kind::Analysis,
    summary: "Finds each loop's terminators and trip count",
    needs: &[Need::Structured],
    options: &[],
    run: loop_analyze,
};

pub fn loop_analyze(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    loop_facts(func, &cfg, context.recorder);
    false
}
