//! How the machines treat a variable: who shares it, what it starts with, and who observes it.

use crate::ir::{Mode, SystemValue, Variable, VariableLocation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Private,
    Input,
    Output,
    System(SystemValue),
    /// The same for all lanes, and not observed.
    Common,
    Storage,
}

impl Class {
    pub fn of_variable(variable: &Variable) -> Self {
        match variable.location.as_ref().and_then(VariableLocation::system_value) {
            Some(value) => Self::System(value),
            None => Self::of_mode(&variable.mode),
        }
    }

    pub fn of_mode(mode: &Mode) -> Self {
        match mode {
            Mode::ShaderIn | Mode::System => Self::Input,
            Mode::ShaderOut => Self::Output,
            _ if mode.is_temporary() => Self::Private,
            _ if mode.may_be_storage() => Self::Storage,
            _ => Self::Common,
        }
    }

    pub fn is_per_lane(self) -> bool {
        !matches!(self, Self::Common | Self::Storage)
    }

    pub fn is_observed(self) -> bool {
        matches!(self, Self::Output | Self::Storage)
    }
}
