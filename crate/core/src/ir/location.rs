//! Where the world outside the shader finds a variable: the brackets after its name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::intrinsic::Intrinsic;
use crate::spelling::spelled_enum;

/// Such as `(VARYING_SLOT_VAR0.xy, 0, 0)`. The text stays, so that a dump prints as it came.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VariableLocation {
    system_value: Option<SystemValue>,
    text: Box<str>,
}

spelled_enum! {
    /// The built-in inputs that the machines know, by Mesa's names.
    SystemValue {
        LocalInvocationIndex = "LOCAL_INVOCATION_INDEX",
        LocalInvocationId = "LOCAL_INVOCATION_ID",
        GlobalInvocationIndex = "GLOBAL_INVOCATION_INDEX",
        GlobalInvocationId = "GLOBAL_INVOCATION_ID",
        BaseGlobalInvocationId = "BASE_GLOBAL_INVOCATION_ID",
        WorkgroupId = "WORKGROUP_ID",
        WorkgroupIdZeroBase = "WORKGROUP_ID_ZERO_BASE",
        BaseWorkgroupId = "BASE_WORKGROUP_ID",
        SubgroupId = "SUBGROUP_ID",
        SubgroupInvocation = "SUBGROUP_INVOCATION",
        SubgroupSize = "SUBGROUP_SIZE",
    }
}

const BEFORE_SYSTEM_VALUE: &str = "(SYSTEM_VALUE_";

impl VariableLocation {
    pub fn of_system_value(value: SystemValue) -> Self {
        Self { system_value: Some(value), text: format!("{BEFORE_SYSTEM_VALUE}{value})").into() }
    }

    /// Of an input or an output.
    pub fn numbered(location: u32) -> Self {
        Self { system_value: None, text: format!("({location})").into() }
    }

    pub fn of_buffer(binding: u64) -> Self {
        Self { system_value: None, text: format!("(~0, 0, {binding})").into() }
    }

    /// The text has its brackets.
    pub fn parse(text: &str) -> Self {
        Self { system_value: parse_system_value(text), text: text.into() }
    }

    pub fn system_value(&self) -> Option<SystemValue> {
        self.system_value
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

fn parse_system_value(location: &str) -> Option<SystemValue> {
    let name = location.strip_prefix(BEFORE_SYSTEM_VALUE)?.split([',', ')']).next()?;
    // Older releases of Mesa write two words.
    SystemValue::named(&name.to_uppercase().replace("WORK_GROUP", "WORKGROUP"))
}

impl SystemValue {
    pub fn loaded_by(load: Intrinsic) -> Option<Self> {
        Some(match load {
            Intrinsic::LoadLocalInvocationIndex => Self::LocalInvocationIndex,
            Intrinsic::LoadLocalInvocationId => Self::LocalInvocationId,
            Intrinsic::LoadGlobalInvocationIndex => Self::GlobalInvocationIndex,
            Intrinsic::LoadGlobalInvocationId => Self::GlobalInvocationId,
            Intrinsic::LoadBaseGlobalInvocationId => Self::BaseGlobalInvocationId,
            Intrinsic::LoadWorkgroupId => Self::WorkgroupId,
            Intrinsic::LoadWorkgroupIdZeroBase => Self::WorkgroupIdZeroBase,
            Intrinsic::LoadBaseWorkgroupId => Self::BaseWorkgroupId,
            Intrinsic::LoadSubgroupId => Self::SubgroupId,
            Intrinsic::LoadSubgroupInvocation => Self::SubgroupInvocation,
            Intrinsic::LoadSubgroupSize => Self::SubgroupSize,
            _ => return None,
        })
    }
}

impl fmt::Display for VariableLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_value_reads_back_and_has_a_load_of_its_name() {
        for &value in SystemValue::ALL {
            let text = VariableLocation::of_system_value(value).to_string();
            assert_eq!(VariableLocation::parse(&text).system_value(), Some(value));
            let load = Intrinsic::named(&format!("load_{value}").to_lowercase()).unwrap();
            assert_eq!(SystemValue::loaded_by(load), Some(value));
        }
        let older = VariableLocation::parse("(SYSTEM_VALUE_WORK_GROUP_ID, 0, 0)");
        assert_eq!(older.system_value(), Some(SystemValue::WorkgroupId));
    }
}
