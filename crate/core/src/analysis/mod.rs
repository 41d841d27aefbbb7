//! Facts about a function. Each is computed on request and changes nothing.

mod cfg;
mod divergence;
mod dominators;
mod floats;
mod frontiers;
mod induction;
mod invariance;
mod liveness;
mod loop_facts;
mod loops;
mod places;
mod structure;
mod trip_count;

pub use cfg::Cfg;
pub use divergence::{Divergence, DivergenceCause};
pub use dominators::{DominatorEvent, Dominators};
pub use floats::{float_components, wanted_as_floats};
pub use frontiers::{FrontierEvent, Frontiers};
pub use induction::Induction;
pub use invariance::Invariance;
pub use liveness::live_values;
pub use loop_facts::{Complexity, LoopEvent, LoopFacts, Terminator, loop_facts};
pub use loops::{LoopData, Loops};
pub use places::{Address, Obstacle, Place, Places};
pub use structure::{IfSpan, LoopSpan, Structure};
pub use trip_count::TripCount;
