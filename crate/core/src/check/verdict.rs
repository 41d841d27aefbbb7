//! What a comparison can conclude.

use std::fmt;

use super::early_end::EarlyEnd;
use super::mismatch::Mismatch;
use crate::machine::{Inputs, Refusal};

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
    pub lane: usize,
    pub what: Mismatch,
    /// The instruction that shows the difference, then those that feed it, nearest first.
    pub feeders: Vec<String>,
    /// Instructions that all lanes ran, in the longer of the two runs.
    pub steps: u64,
    pub(super) lanes_talked: bool,
    /// The largest relative error, if every difference is one between two floats.
    pub(super) float_error: Option<f64>,
}

/// Why a comparison is inconclusive.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    MachineRefuses(Refusal),
    NoInput,
    /// On any input. This is how it ended on the first.
    FirstNeverFinishes(EarlyEnd),
    /// It reached a limit, on an input on which the first run finished.
    SecondDoesNotFinish(EarlyEnd),
    NothingObservable,
    OutputsNeverVary,
    /// The runs differ, but the step may well be right.
    NotComparable(Excuse),
    /// The runs differ, and the step rewrites float arithmetic.
    Rounding(Rounding),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Excuse {
    LanesTalk,
    /// A way to reach the world outside the shader, by its name.
    AddsOpaque(String),
    RemovesOpaque(String),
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

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MachineRefuses(refusal) => refusal.fmt(f),
            Self::NoInput => f.write_str("there is no input to try"),
            Self::FirstNeverFinishes(end) => {
                write!(f, "on every input tried, the program {end}")
            }
            Self::SecondDoesNotFinish(end) => {
                write!(f, "the first run finishes, but the second {end}")
            }
            Self::NothingObservable => {
                f.write_str("nothing observable: the program writes no buffer and no output")
            }
            Self::OutputsNeverVary => {
                f.write_str("the outputs never vary with the inputs, so agreeing shows little")
            }
            Self::NotComparable(excuse) => write!(f, "not comparable: {excuse}"),
            Self::Rounding(rounding) => write!(f, "the step rewrites float arithmetic, {rounding}"),
        }
    }
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const IS_OPAQUE: &str = "and what that reads or writes is opaque";
        match self {
            Self::LanesTalk => {
                f.write_str("lanes talk to each other, so the order in which they run matters")
            }
            Self::AddsOpaque(name) => write!(f, "the step brings in {name}, {IS_OPAQUE}"),
            Self::RemovesOpaque(name) => write!(f, "the step does away with {name}, {IS_OPAQUE}"),
            Self::MovesUnknown(name) => {
                write!(f, "the step moves, merges or removes @{name}, which phiscope does not know")
            }
            Self::Lowers(Hazard::Division) => {
                f.write_str("the step lowers division, which is undefined by zero")
            }
            Self::Lowers(Hazard::Indexing) => {
                f.write_str("the step lowers indexing, which is undefined out of bounds")
            }
        }
    }
}

impl fmt::Display for Rounding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AllAreSmall { largest_error } => {
                write!(f, "and results differ by at most {largest_error:.1e} of their size")
            }
            Self::FewAreLarge { large, tried, example } => {
                write!(f, "which may explain why on {large} of {tried} inputs {example}")
            }
            Self::FeedsOpaque => {
                f.write_str("whose last bits decide what an opaque operation gives")
            }
        }
    }
}
