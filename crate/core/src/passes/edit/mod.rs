//! Edits that several passes share.

mod branches;
mod chain;
mod phi_builder;
mod uses;

pub use branches::BranchOrigins;
pub use chain::Chain;
pub use phi_builder::{Access, Flavour, PhiBuilder, Request};
pub use uses::{Insertions, Use, deref_chain, find_uses, insert_phis, merge, rebuild_derefs};
