//! The decisions that `vars_to_ssa` reports beside those of the phi builder.

use std::sync::Arc;

use crate::analysis::Obstacle;
use crate::ir::Value;
use crate::recorder::Event;

#[derive(Clone, Debug)]
pub enum PromotionEvent {
    StaysInMemory {
        name: Arc<str>,
        obstacle: Obstacle,
    },
    /// A `copy_deref` becomes a load and a store.
    Split {
        copy: Value,
    },
}

impl Event for PromotionEvent {}
