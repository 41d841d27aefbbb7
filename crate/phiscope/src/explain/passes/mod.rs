//! The table of passes. Each file here explains one of core's passes, or edits that they share.

mod const_fold;
mod const_prop;
mod continue_constructs;
mod copy_prop;
mod dce;
mod dead_cf;
mod divergence;
mod dominators;
mod edits;
mod from_ssa;
mod frontiers;
mod lcssa;
mod licm;
mod loop_analyze;
mod loop_unroll;
mod lower_to_gotos;
mod phi_builder;
mod remove_phis;
mod repair_ssa;
mod simplify_loops;
mod structurize;
mod vars_to_ssa;

use super::explanation::Explanation;
use super::story::{NewTeller, teller};

/// In the order of the menu.
pub static TABLE: &[&Explanation] = &[
    &structurize::EXPLANATION,
    &repair_ssa::EXPLANATION,
    &lcssa::EXPLANATION,
    &loop_analyze::EXPLANATION,
    &loop_unroll::EXPLANATION,
    &const_prop::EXPLANATION,
    &vars_to_ssa::EXPLANATION,
    &from_ssa::EXPLANATION,
    &licm::EXPLANATION,
    &continue_constructs::EXPLANATION,
    &lower_to_gotos::EXPLANATION,
    &simplify_loops::EXPLANATION,
    &const_fold::EXPLANATION,
    &copy_prop::EXPLANATION,
    &remove_phis::EXPLANATION,
    &dce::EXPLANATION,
    &dead_cf::EXPLANATION,
    &divergence::EXPLANATION,
    &dominators::EXPLANATION,
    &frontiers::EXPLANATION,
];

/// For the edits that several passes share.
pub static SHARED_TELLERS: &[NewTeller] = &[
    teller::<phi_builder::Words>,
    teller::<edits::RebuiltWords>,
    teller::<edits::MergingWords>,
    teller::<edits::UnreachableWords>,
];
