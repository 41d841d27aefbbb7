//! What each part of a variable holds before it is written.

use std::sync::Arc;

use super::class::Class;
use super::oracle::{Oracle, key_of, mix};
use crate::ir::{Mode, Variable};
use crate::opcode::Cell;

#[derive(Clone)]
pub(super) enum Source<'a> {
    Undefined,
    /// What the oracle gives for this key.
    Seeded(u64),
    /// With the indices that lead to the part.
    Initializer(&'a Variable, Vec<u64>),
}

/// One step from a struct or an array down into it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Field(Arc<str>),
    Element(u64),
}

impl<'a> Source<'a> {
    /// `key` stands for the variable.
    pub fn of_variable(variable: &'a Variable, class: Class, key: u64, lane: usize) -> Self {
        let is_set_outside = class == Class::Storage || variable.mode == Mode::Uniform;
        if variable.initializer.is_some() && !is_set_outside {
            return Self::Initializer(variable, Vec::new());
        }
        match class {
            Class::Private | Class::Output => Self::Undefined,
            Class::Input => Self::Seeded(mix(key, lane as u64)),
            Class::System(_) | Class::Common | Class::Storage => Self::Seeded(key),
        }
    }

    pub fn child(&self, part: &Part) -> Self {
        match (self, part) {
            (&Self::Seeded(key), _) => Self::Seeded(mix(key, part.key())),
            (Self::Initializer(variable, path), &Part::Element(index)) => {
                let mut longer_path = path.clone();
                longer_path.push(index);
                Self::Initializer(variable, longer_path)
            }
            _ => Self::Undefined,
        }
    }

    pub fn cell(&self, component: u8, bits: u8, is_float: bool, oracle: &mut Oracle) -> Cell {
        match self {
            Self::Undefined => None,
            Self::Seeded(key) => Some(oracle.value(mix(*key, component.into()), bits, is_float)),
            Self::Initializer(variable, path) => {
                variable.initial_value(path)?.get(usize::from(component)).copied()
            }
        }
    }
}

impl Part {
    pub fn key(&self) -> u64 {
        match self {
            Self::Field(name) => key_of(name),
            Self::Element(index) => *index,
        }
    }
}
