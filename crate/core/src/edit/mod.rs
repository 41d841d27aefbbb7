//! Edits that several passes share.
//!
//! | to | use |
//! |---|---|
//! | find the uses of some values, and change them | [`find_uses`], [`Use::redirect`] |
//! | put many instructions into blocks | [`Insertions`], [`insert_phis`] |
//! | put a variable into SSA form | [`PhiBuilder`] |
//! | merge two sources of a phi | [`merge()`] |
//! | keep a deref out of a phi | [`rebuild_derefs`] |
//! | turn `if`s and loops into gotos | [`spell_out_gotos`] |
//! | replace an `if` by one of its arms | [`keep_arm()`] |
//! | move runs of blocks | [`Chain`] |
//! | make room for code on an edge | [`critical_edges`], [`split_edges()`] |
//! | tidy up after removing control flow | [`cleanup_cfg()`], [`BranchOrigins`] |
//! | make one block of two that always run together | [`join_blocks`] |
//! | drop blocks that cannot run | [`remove_unreachable_blocks`] |
//! | make definitions dominate their uses again | [`repair()`] |
//! | change the edges into blocks that have phis | [`demote_phis`], then [`restore_ssa`] |
//! | put code before a loop | [`Preheaders`] |
//! | turn phis into copies on their edges | [`phi_copies`], [`sequence_copies`], [`put_on_edges`] |
//! | give the values that leave a loop their phis | [`close_loops()`] |
//! | drop what an edit has left unused | [`remove_orphans`], [`remove_unused_locals`] |
//! | give new instructions source lines, as the driver does | [`trace_new_values`] |
//!
//! No pass uses another, so any one of them can be left for a student to write.

mod branches;
mod chain;
mod cleanup_cfg;
mod close_loops;
mod demote;
mod derefs;
mod gotos;
mod insert;
mod join;
mod keep_arm;
mod merge;
mod orphans;
mod parallel_copy;
mod partial_store;
mod phi_builder;
mod preheaders;
mod repair;
mod restore;
mod split_edges;
mod tracing;
mod unreachable;
mod unused_locals;
mod uses;

pub use branches::BranchOrigins;
pub use chain::Chain;
pub use cleanup_cfg::cleanup_cfg;
pub use close_loops::{LcssaEvent, Skipped, close_loops};
pub use demote::{DemotedPhi, declare_variable, demote_phis};
pub use derefs::{RebuiltDeref, deref_chain, rebuild_derefs};
pub use gotos::spell_out_gotos;
pub use insert::{Insertions, NewPhi, insert_phis};
pub use join::{join_blocks, only_target};
pub use keep_arm::keep_arm;
pub use merge::{MergingPhi, merge};
pub use orphans::remove_orphans;
pub use parallel_copy::{
    CopyStep, EdgePlace, PhiCopy, Transfer, phi_copies, put_on_edges, sequence_copies,
};
pub use partial_store::merge_components;
pub use phi_builder::{Flavour, PhiBuilder, PhiEvent, SsaAccess, SsaVariable, Subject};
pub use preheaders::Preheaders;
pub use repair::{RepairEvent, Repaired, repair};
pub use restore::{promote_again, promote_temporaries, restore_ssa};
pub use split_edges::{critical_edges, split_edges};
pub use tracing::{trace_lines, trace_new_values};
pub use unreachable::{Unreachable, remove_unreachable_blocks};
pub use unused_locals::remove_unused_locals;
pub use uses::{Use, find_uses};
