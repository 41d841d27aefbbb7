//! The built-in functions that phiscope knows only by name, so that a call can be refused by it.

#[rustfmt::skip]
const NAMES: [&str; 17] = [
    "ftransform", "noise1", "noise2", "noise3", "noise4",
    "EmitVertex", "EndPrimitive", "EmitStreamVertex", "EndStreamPrimitive",
    "imageAtomicLoad", "imageAtomicStore",
    "clockARB", "clock2x32ARB", "clockRealtimeEXT", "clockRealtime2x32EXT",
    "traceRayEXT", "SetMeshOutputsEXT",
];

const FAMILIES: [&str; 4] = ["atomicCounter", "rayQuery", "coopMat", "subgroupPartition"];

const VENDORS: [&str; 4] = ["AMD", "NV", "INTEL", "QCOM"];

pub fn is_unsupported(name: &str) -> bool {
    NAMES.contains(&name)
        || FAMILIES.iter().any(|start| name.starts_with(start))
        || VENDORS.iter().any(|end| name.ends_with(end))
}
