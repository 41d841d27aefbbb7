//! Edits that several passes share.

mod branches;
mod chain;
mod cleanup_cfg;
mod phi_builder;
mod uses;

pub use branches::BranchOrigins;
pub use chain::Chain;
pub use cleanup_cfg::cleanup_cfg;
pub use phi_builder::{Access, Flavour, PhiBuilder, PhiEvent, Request, Subject};
pub use uses::{
    Insertions, MergingPhi, RebuiltDeref, Use, deref_chain, find_uses, insert_phis, merge,
    rebuild_derefs,
};
