//! How the machines treat a variable: who shares it, what it starts with, and who observes it.

use crate::ir::{Intrinsic, Mode, Variable};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SystemValue {
    /// In the first component. All lanes are in one row of one workgroup.
    Lane,
    Zero,
    LaneCount,
}

impl Class {
    pub fn of_variable(variable: &Variable) -> Self {
        match SystemValue::held_by(variable) {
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

impl SystemValue {
    pub fn loaded_by(load: Intrinsic) -> Option<Self> {
        use Intrinsic::*;
        match load {
            LoadLocalInvocationIndex
            | LoadLocalInvocationId
            | LoadGlobalInvocationId
            | LoadGlobalInvocationIndex
            | LoadSubgroupInvocation => Some(Self::Lane),
            LoadWorkgroupId
            | LoadWorkgroupIdZeroBase
            | LoadBaseWorkgroupId
            | LoadBaseGlobalInvocationId
            | LoadSubgroupId => Some(Self::Zero),
            LoadSubgroupSize => Some(Self::LaneCount),
            _ => None,
        }
    }

    /// A variable at `(SYSTEM_VALUE_WORK_GROUP_ID)` holds what `@load_workgroup_id` gives.
    fn held_by(variable: &Variable) -> Option<Self> {
        let location = variable.location.as_deref()?.strip_prefix("(SYSTEM_VALUE_")?;
        let name = location.split([',', ')']).next()?;
        let name = name.to_lowercase().replace("work_group", "workgroup");
        Self::loaded_by(Intrinsic::named(&format!("load_{name}"))?)
    }
}
