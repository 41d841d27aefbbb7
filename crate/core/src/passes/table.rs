//! Every pass and every preset.

use super::*;
use crate::pass::Pass;

/// Each preset's name, and the pipeline that it stands for, which has one `repeat`.
pub const PRESETS: [(&str, &str); 2] = [
    ("cleanup", "repeat(copy_prop, remove_phis, const_fold, dce, dead_cf)"),
    (
        "full",
        "repair_ssa, lower_goto_ifs, lower_continue_constructs, simplify_loops, const_prop, vars_to_ssa, \
         repeat(copy_prop, remove_phis, const_fold, dce, dead_cf, simplify_loops, const_prop, vars_to_ssa, \
         loop_unroll), lcssa, dce",
    ),
];

pub static PASSES: &[&Pass] = &[
    &structurize::PASS,
    &repair_ssa::PASS,
    &lcssa::PASS,
    &loop_analyze::PASS,
    &loop_unroll::PASS,
    &const_prop::PASS,
    &vars_to_ssa::PASS,
    &from_ssa::PASS,
    &licm::PASS,
    &continue_constructs::PASS,
    &lower_to_gotos::PASS,
    &simplify_loops::PASS,
    &const_fold::PASS,
    &copy_prop::PASS,
    &remove_phis::PASS,
    &dce::PASS,
    &dead_cf::PASS,
    &divergence::PASS,
    &dominators::PASS,
    &frontiers::PASS,
];
