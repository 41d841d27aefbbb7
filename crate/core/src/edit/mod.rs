//! Edits that several passes share.
//!
//! | to | use |
//! |---|---|
//! | find the uses of some values, and change them | [`find_uses`], [`Use::redirect`] |
//! | put many instructions into blocks | [`Insertions`], [`insert_phis`] |
//! | put a variable into SSA form | [`PhiBuilder`] |
//! | merge two sources of a phi | [`merge()`] |
//! | keep a deref out of a phi | [`rebuild_derefs`] |
//! | move runs of blocks | [`Chain`] |
//! | tidy up after removing control flow | [`cleanup_cfg()`], [`BranchOrigins`] |
//! | drop blocks that cannot run | [`remove_unreachable_blocks`] |
//! | make definitions dominate their uses again | [`repair()`] |
//! | change the edges into blocks that have phis | [`demote_phis`], then [`restore_ssa`] |
//! | give the values that leave a loop their phis | [`close_loops()`] |
//! | drop what an edit has left unused | [`remove_orphans`], [`remove_unused_locals`] |
//!
//! No pass uses another, so any one of them can be left for a student to write.

mod branches;
mod chain;
mod cleanup_cfg;
mod close_loops;
mod demote;
mod derefs;
mod insert;
mod merge;
mod orphans;
mod phi_builder;
mod repair;
mod restore;
mod unreachable;
mod unused_locals;
mod uses;

pub use branches::BranchOrigins;
pub use chain::Chain;
pub use cleanup_cfg::cleanup_cfg;
pub use close_loops::{LcssaEvent, Skipped, close_loops};
pub use demote::{DemotedPhi, demote_phis};
pub use derefs::{RebuiltDeref, deref_chain, rebuild_derefs};
pub use insert::{Insertions, NewPhi, insert_phis};
pub use merge::{MergingPhi, merge};
pub use orphans::remove_orphans;
pub use phi_builder::{Flavour, PhiBuilder, PhiEvent, SsaAccess, SsaVariable, Subject};
pub use repair::{RepairEvent, Repaired, repair};
pub use restore::{promote_again, restore_ssa};
pub use unreachable::{Unreachable, remove_unreachable_blocks};
pub use unused_locals::remove_unused_locals;
pub use uses::{Use, find_uses};
