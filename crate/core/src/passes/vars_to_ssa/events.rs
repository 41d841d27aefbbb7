//! The decisions that `vars_to_ssa` reports beside those of the phi builder.

use std::sync::Arc;

use crate::analysis::Obstacle;
use crate::edit::Flavour;
use crate::ir::{Block, Value};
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
    /// The first phase begins.
    Placing {
        flavour: Flavour,
    },
    /// The second phase begins.
    Renaming,
}

impl Event for PromotionEvent {}

/// A `top` is that of the variable's stack, or `None` if that is empty.
#[derive(Clone, Debug)]
pub enum RenamingEvent {
    /// The entry has no `idom`, nor has an unreachable block.
    Entered {
        block: Block,
        idom: Option<Block>,
    },
    /// `inst` is a load, or a store that leaves some components as they were.
    Read {
        variable: Arc<str>,
        block: Block,
        inst: Value,
        component: Option<u8>,
        top: Option<Value>,
    },
    Pushed {
        definition: Definition,
        block: Block,
        writer: Writer,
    },
    /// The phi in `succ` gets its source for the edge from `block`.
    Filled {
        variable: Arc<str>,
        block: Block,
        succ: Block,
        phi: Value,
        top: Option<Value>,
    },
    /// Not reported for a block that pushed nothing.
    Left {
        block: Block,
        popped: Vec<Definition>,
    },
}

impl Event for RenamingEvent {}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub variable: Arc<str>,
    pub value: Value,
}

/// What gives a variable a definition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writer {
    Initializer,
    Phi,
    /// A store of a value that is named after the variable.
    Store {
        store: Value,
        component: Option<u8>,
    },
    /// A store of a value that exists already, and will stand in for the variable.
    FoldedCopy {
        store: Value,
    },
}

impl Writer {
    pub fn store(self) -> Option<Value> {
        match self {
            Self::Store { store, .. } | Self::FoldedCopy { store } => Some(store),
            Self::Initializer | Self::Phi => None,
        }
    }
}
