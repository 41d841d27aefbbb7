//! The built-in functions that phiscope knows only by name, so that a call can be refused by it.

use std::rc::Rc;

use phiscope_front_shader::types::Type;

use super::{Action, Overload, Signature};

#[rustfmt::skip]
const NAMES: [&str; 18] = [
    "ftransform", "noise1", "noise2", "noise3", "noise4",
    "EmitVertex", "EndPrimitive", "EmitStreamVertex", "EndStreamPrimitive",
    "imageAtomicLoad", "imageAtomicStore", "debugPrintfEXT",
    "clockARB", "clock2x32ARB", "clockRealtimeEXT", "clockRealtime2x32EXT",
    "traceRayEXT", "SetMeshOutputsEXT",
];

const FAMILIES: [&str; 4] = ["atomicCounter", "rayQuery", "coopMat", "subgroupPartition"];

const VENDORS: [&str; 4] = ["AMD", "NV", "INTEL", "QCOM"];

/// The one overload takes whatever it is given.
pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    let is_known = NAMES.contains(&name)
        || FAMILIES.iter().any(|start| name.starts_with(start))
        || VENDORS.iter().any(|end| name.ends_with(end));
    let signature = Signature::new(arguments.iter().cloned(), Rc::new(Type::void()));
    is_known.then(|| vec![(signature, Action::Unsupported)])
}
