//! The passes. Each declares a `PASS` that describes it, and the events that it reports.

pub mod const_fold;
pub mod const_prop;
pub mod continue_constructs;
pub mod copy_prop;
pub mod dce;
pub mod dead_cf;
pub mod divergence;
pub mod dominators;
pub mod from_ssa;
pub mod frontiers;
pub mod lcssa;
pub mod licm;
pub mod loop_analyze;
pub mod loop_unroll;
pub mod lower_to_gotos;
pub mod remove_phis;
pub mod repair_ssa;
pub mod simplify_loops;
pub mod structurize;
pub mod vars_to_ssa;

mod table;
pub use table::{PASSES, PRESETS};
