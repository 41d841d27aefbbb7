//! One thing that two runs disagree on, and the words for it.

use std::fmt;

use super::early_end::EarlyEnd;
use super::pair::{Pair, Relation};
use crate::machine::Location;
use crate::opcode::Cell;
use crate::text::literal;

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub change: Change,
    pub(super) relation: Relation,
    /// Whether its values are written as floats.
    pub(super) is_float: bool,
}

/// Side effects are numbered from 1, in the order of the lane's trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// At an error or an undefined value, where the first run finished.
    SecondStops(EarlyEnd),
    Memory(Location, Values),
    Operand {
        effect: usize,
        values: Values,
    },
    Effect {
        effect: usize,
        fate: Fate,
    },
}

/// Of a side effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Replaced,
    Lost,
    Gained,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values {
    pub cells: Pair<Cell>,
    pub bits: u8,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.relation {
            Relation::OwnPass | Relation::Foreign => self.write_between_modules(f),
            Relation::Machines => self.write_between_machines(f),
        }
    }
}

impl Mismatch {
    fn write_between_modules(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.change {
            Change::SecondStops(end) => write!(f, "the first run finishes, but the second {end}"),
            Change::Memory(location, values) => {
                let Pair { before, after } = self.literals(values);
                write!(f, "{location} was {before}, and is now {after}")
            }
            Change::Operand { effect, values } => {
                let Pair { before, after } = self.literals(values);
                write!(f, "side effect {effect} was given {before}, and is now given {after}")
            }
            Change::Effect { effect, fate } => {
                let fate = match fate {
                    Fate::Replaced => "is now another operation",
                    Fate::Lost => "no longer happens",
                    Fate::Gained => "did not happen before",
                };
                write!(f, "side effect {effect} {fate}")
            }
        }
    }

    fn write_between_machines(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.change {
            Change::SecondStops(end) => {
                write!(f, "the lane machine finishes, but the wave machine {end}")
            }
            Change::Memory(location, values) => {
                write!(f, "{location} is {}", self.on_each_machine(values))
            }
            Change::Operand { effect, values } => {
                write!(f, "side effect {effect} is given {}", self.on_each_machine(values))
            }
            Change::Effect { effect, fate } => {
                let fate = match fate {
                    Fate::Replaced => "is another operation on the wave machine",
                    Fate::Lost => "happens only on the lane machine",
                    Fate::Gained => "happens only on the wave machine",
                };
                write!(f, "side effect {effect} {fate}")
            }
        }
    }

    fn on_each_machine(&self, values: &Values) -> String {
        let Pair { before, after } = self.literals(values);
        format!("{before} on the lane machine, but {after} on the wave machine")
    }

    fn literals(&self, values: &Values) -> Pair<String> {
        values.cells.map(|cell| match cell {
            Some(bits) => literal(bits, values.bits, self.is_float),
            None => "undefined".into(),
        })
    }
}
