//! What a comparison can conclude.

use super::mismatch::Mismatch;
use super::pair::Pair;
use crate::ir::Value;
use crate::machine::{Inputs, Interface, Refusal, Stop};
use crate::opcode::Cell;

#[derive(Clone, Debug)]
pub enum Verdict {
    Agrees { inputs: usize, reached: usize, blocks: usize },
    Differs(Box<Difference>),
    Inconclusive(Reason),
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// Gives the same result when it is run again.
    pub inputs: Inputs,
    pub what: Mismatch,
    /// For each program: the instruction that shows the difference, if it has one, then the nearest
    /// that feed it, breadth first.
    pub chains: Pair<Vec<Link>>,
    /// Instructions that all lanes ran, in the longer of the two runs.
    pub steps: u64,
    pub(super) lanes_interact: bool,
    /// The largest relative error, if every difference is one between two floats.
    pub(super) float_error: Option<f64>,
}

/// An instruction of a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub function: usize,
    pub value: Value,
    /// What it held in the difference's lane. Empty if it has no result, or never ran.
    pub cells: Vec<Cell>,
}

/// Why a comparison is inconclusive.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    MachineRefuses(Refusal),
    NoInput,
    /// On any input. This is how it ended on the first.
    FirstNeverFinishes(Stop),
    /// It reached a limit, on an input on which the first run finished.
    SecondDoesNotFinish(Stop),
    NothingObservable,
    OutputsNeverVary,
    /// The runs differ, but the step may well be right.
    NotComparable(Excuse),
    /// The runs differ, and the step rewrites float arithmetic.
    Rounding(Rounding),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Excuse {
    LanesInteract,
    /// At least one, in no order.
    AddsOpaque(Vec<Interface>),
    RemovesOpaque(Vec<Interface>),
    /// An intrinsic, by its name.
    MovesUnknown(String),
    Lowers(Hazard),
}

/// An operation that NIR leaves undefined for some operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hazard {
    Division,
    Indexing,
}

/// Why rounding would account for the differences.
#[derive(Clone, Debug, PartialEq)]
pub enum Rounding {
    AllAreSmall { largest_error: f64 },
    FewAreLarge { large: usize, tried: usize, example: Mismatch },
    FeedsOpaque,
}
