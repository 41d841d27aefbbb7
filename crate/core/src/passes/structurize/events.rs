//! The decisions of the structurizer.

use crate::ir::{Block, Jump, Local};
use crate::recorder::Event;

#[derive(Clone, Debug)]
pub enum GotoEvent {
    Placed {
        block: Block,
        targets: Targets,
    },
    PlacedTwice {
        block: Block,
    },
    Loop {
        heads: Vec<Block>,
        inside: Vec<Block>,
        outside: Vec<Block>,
    },
    Level {
        number: usize,
        blocks: Vec<Block>,
        irreducible: bool,
        conditional: bool,
    },
    /// `variable` is `None` where the branch's own condition serves.
    Fork {
        kind: ForkKind,
        variable: Option<Local>,
        sides: [Vec<Block>; 2],
    },
    Routed {
        from: Block,
        to: Block,
        jump: Option<Jump>,
        settings: Vec<(Local, bool)>,
    },
    /// No path holds the goto's target. Only `no_outside_set` brings that about.
    Lost {
        from: Block,
        to: Block,
    },
}

impl Event for GotoEvent {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForkKind {
    Select,
    Conditional,
    Break,
    Continue,
}

/// Where each of the structurizer's paths leads, and its outside set.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub regular: Vec<Block>,
    pub on_continue: Vec<Block>,
    pub on_break: Vec<Block>,
    pub outside: Vec<Block>,
}
