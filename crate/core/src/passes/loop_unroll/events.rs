//! The decisions of the unroller.

use crate::ir::Block;
use crate::recorder::Event;

#[derive(Clone, Debug)]
pub enum UnrollEvent {
    /// Some loops have been unrolled, and the others are judged again.
    NextRound,
    Kept {
        header: Block,
        reason: Kept,
    },
    Unrolled {
        header: Block,
        trips: u64,
        tests_kept: usize,
    },
    Unwrapped {
        header: Block,
        is_complex: bool,
    },
}

impl Event for UnrollEvent {}

/// Why a loop is not unrolled.
#[derive(Clone, Copy, Debug)]
pub enum Kept {
    Complex,
    NoCount,
    TooManyTrips { trips: u64, allowed: u64 },
    HoldsLoops,
    TooLarge { instructions: u64 },
    TooDeep,
}
