//! Where the world outside the shader finds a variable: the brackets after its name.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::slot::Slot;
use super::swizzle::Swizzle;
use crate::spelling::spelled_enum;

/// Such as `(VARYING_SLOT_VAR0.xy, 0, 0)`. The text stays, so that a dump prints as it came.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VariableLocation {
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
        GlobalInvocationIdZeroBase = "GLOBAL_INVOCATION_ID_ZERO_BASE",
        GlobalSize = "GLOBAL_GROUP_SIZE",
        WorkgroupIndex = "WORKGROUP_INDEX",
        WorkgroupSize = "WORKGROUP_SIZE",
        NumWorkgroups = "NUM_WORKGROUPS",
        NumSubgroups = "NUM_SUBGROUPS",
        SubgroupEqMask = "SUBGROUP_EQ_MASK",
        SubgroupGeMask = "SUBGROUP_GE_MASK",
        SubgroupGtMask = "SUBGROUP_GT_MASK",
        SubgroupLeMask = "SUBGROUP_LE_MASK",
        SubgroupLtMask = "SUBGROUP_LT_MASK",
        InvocationId = "INVOCATION_ID",
        FragCoord = "FRAG_COORD",
        PixelCoord = "PIXEL_COORD",
        FrontFace = "FRONT_FACE",
        HelperInvocation = "HELPER_INVOCATION",
    }
}

impl VariableLocation {
    pub fn of_buffer(binding: u64) -> Self {
        Self { text: format!("(~0, 0, {binding})").into() }
    }

    /// For one whose set and binding cannot be told from the number that runs know it by.
    pub fn of_renumbered_buffer(number: u64, set: u32, binding: u32) -> Self {
        Self { text: format!("(~0, 0, {number}, set={set}, binding={binding})").into() }
    }

    /// The text has its brackets.
    pub fn parse(text: &str) -> Self {
        Self { text: text.into() }
    }

    /// The name of the intrinsic that loads the same as a system value's variable.
    pub fn loading_intrinsic(&self) -> Option<String> {
        let name = self.item(0)?.strip_prefix("SYSTEM_VALUE_")?;
        Some(format!("load_{}", name.to_lowercase()))
    }

    /// Of an input or an output, with its first component.
    pub fn slot(&self) -> Option<(Slot, u8)> {
        let place = self.item(0)?;
        let (name, components) = place.split_once('.').unwrap_or((place, "x"));
        let first = Swizzle::parse(components)?.get(0);
        // Mesa 22 prints a number in some stages. One that stands alone is not Mesa's.
        let slot = if self.item(1).is_some() { Slot::parse(name) } else { Slot::named(name) };
        Some((slot?, first))
    }

    /// Of a buffer, a texture or an image.
    pub fn binding(&self) -> Option<u64> {
        self.item(2)?.parse().ok()
    }

    /// See [`Self::of_renumbered_buffer`].
    pub fn stated_set_and_binding(&self) -> Option<(u32, u32)> {
        let number = |index, key| self.item(index)?.strip_prefix(key)?.parse().ok();
        Some((number(3, "set=")?, number(4, "binding=")?))
    }

    /// Of a buffer. One from Vulkan has `~0` for its location, and no such index.
    pub fn index_in_gl(&self) -> Option<u64> {
        self.item(0)?.parse::<u32>().ok()?;
        self.item(1)?.parse().ok()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Mesa prints the location, the driver's location and the binding.
    fn item(&self, index: usize) -> Option<&str> {
        let (inside, _) = self.text.strip_prefix('(')?.split_once(')')?;
        inside.split(',').nth(index).map(str::trim)
    }
}

impl SystemValue {
    /// By the name of the intrinsic.
    pub fn loaded_by(load: &str) -> Option<Self> {
        Self::in_any_release(load.strip_prefix("load_")?)
    }

    fn in_any_release(name: &str) -> Option<Self> {
        match name.to_uppercase().replace("WORK_GROUP", "WORKGROUP").as_str() {
            "LOCAL_GROUP_SIZE" => Some(Self::WorkgroupSize),
            "GLOBAL_SIZE" => Some(Self::GlobalSize),
            name => Self::named(name),
        }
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
    fn a_location_says_what_it_stands_for() {
        let older = VariableLocation::parse("(SYSTEM_VALUE_WORK_GROUP_ID, 0, 0)");
        let load = older.loading_intrinsic().unwrap();
        assert_eq!(SystemValue::loaded_by(&load), Some(SystemValue::WorkgroupId));
        let packed = VariableLocation::parse("(VARYING_SLOT_VAR2.zw, 1, 0)");
        assert_eq!(packed.slot(), Some((Slot(34), 2)));
        assert_eq!(VariableLocation::of_buffer(7).binding(), Some(7));
    }
}
