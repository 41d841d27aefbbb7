//! The decisions of constant propagation.

use std::sync::Arc;

use crate::ir::{Block, Size, Value};
use crate::recorder::{Event, Excerpt};

#[derive(Clone, Debug)]
pub struct ConstantEvent {
    pub step: ConstantStep,
    /// The set after this step.
    pub available: Excerpt<Components>,
}

impl Event for ConstantEvent {}

#[derive(Clone, Debug)]
pub enum ConstantStep {
    Stored { store: Value, stored: Components },
    Clobbered { by: Value, killed: Excerpt<Components> },
    Replaced { load: Value, known: Components },
    Missed { load: Value, unknown: Components },
    Evaluated { value: Value },
    SecondArm { block: Block },
    Joined { block: Block, killed: Excerpt<Components> },
    FirstPass { header: Block, killed: Excerpt<Components> },
    SecondPass { header: Block },
    EnteredEmpty { header: Block },
    ContinueConstruct { block: Block },
    LeftLoop { block: Block },
}

/// Some components of a variable, and the constants that they hold, if any.
#[derive(Clone, Debug)]
pub struct Components {
    pub name: Arc<str>,
    pub size: Size,
    pub is_float: bool,
    pub values: Vec<(u8, Option<u64>)>,
}
