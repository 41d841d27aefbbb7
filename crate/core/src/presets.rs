//! The pipelines that have a name.

use crate::passes::{
    const_fold, const_prop, continue_constructs, copy_prop, dce, dead_cf, lcssa, loop_unroll,
    remove_phis, repair_ssa, simplify_loops, structurize, vars_to_ssa,
};
use crate::pipeline::Pipeline;

pub fn cleanup() -> Pipeline {
    one_round_of_cleanup().repeated()
}

pub fn full() -> Pipeline {
    let to_structured_ssa = Pipeline::of(&[
        &repair_ssa::PASS,
        &structurize::PASS,
        &continue_constructs::PASS,
        &simplify_loops::PASS,
        &const_prop::PASS,
        &vars_to_ssa::PASS,
    ]);
    let one_round = one_round_of_cleanup().then(Pipeline::of(&[
        &simplify_loops::PASS,
        &const_prop::PASS,
        &vars_to_ssa::PASS,
        &loop_unroll::PASS,
    ]));
    let close_loops = Pipeline::of(&[&lcssa::PASS, &dce::PASS]);
    to_structured_ssa.then(one_round.repeated()).then(close_loops)
}

fn one_round_of_cleanup() -> Pipeline {
    Pipeline::of(&[
        &copy_prop::PASS,
        &remove_phis::PASS,
        &const_fold::PASS,
        &dce::PASS,
        &dead_cf::PASS,
    ])
}
