//! What each deref points at, for the variables that only this lane can see. This is all the alias
//! analysis that promoting variables and propagating constants need.
//!
//! A *place* is a variable, or a field or constant-indexed element of a place. A vector is one
//! place; its components are not. So the places of a variable form a tree:
//!
//! ```text
//! s.a = 1               s
//! s.b[0] = 2            |- s.a
//! use s.b[%i]           '- s.b           indexed by a variable, so it stays in memory
//!                          '- s.b[0]     and so does this, which lies inside it
//! ```
//!
//! [`tree`] holds the result, and [`scan`] finds it in one walk over the text, of either form.
//!
//! Source: the tree of `deref_node`s in Mesa's `nir_lower_vars_to_ssa.c`.

mod scan;
mod tree;

pub use tree::{Address, Obstacle, Place, PlaceAccess, PlaceData, Places};
