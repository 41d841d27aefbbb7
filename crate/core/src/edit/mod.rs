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

mod branches;
mod chain;
mod cleanup_cfg;
mod derefs;
mod insert;
mod merge;
mod phi_builder;
mod uses;

pub use branches::BranchOrigins;
pub use chain::Chain;
pub use cleanup_cfg::cleanup_cfg;
pub use derefs::{RebuiltDeref, deref_chain, rebuild_derefs};
pub use insert::{Insertions, NewPhi, insert_phis};
pub use merge::{MergingPhi, merge};
pub use phi_builder::{Access, Flavour, PhiBuilder, PhiEvent, SsaVariable, Subject};
pub use uses::{Use, find_uses};
