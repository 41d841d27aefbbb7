//! GLSL's built-in variables, by Mesa's names for them.

use phiscope_core::ir::{Slot, Type};

use super::Stage::{self, Compute, Fragment, Vertex};
use crate::place::{Place, Sharing};
use crate::refusal::{Refusal, Written};

/// What follows `load_` in the name of its intrinsic, its name in GLSL, its type, and the one
/// stage that has it.
const SYSTEM_VALUES: [(&str, &str, &str, Option<Stage>); 34] = [
    ("local_invocation_index", "gl_LocalInvocationIndex", "uint", Some(Compute)),
    ("local_invocation_id", "gl_LocalInvocationID", "uvec3", Some(Compute)),
    ("global_invocation_id", "gl_GlobalInvocationID", "uvec3", Some(Compute)),
    ("global_invocation_id_zero_base", "gl_GlobalInvocationID", "uvec3", Some(Compute)),
    ("workgroup_id", "gl_WorkGroupID", "uvec3", Some(Compute)),
    ("workgroup_id_zero_base", "gl_WorkGroupID", "uvec3", Some(Compute)),
    ("workgroup_size", "gl_WorkGroupSize", "uvec3", Some(Compute)),
    ("local_group_size", "gl_WorkGroupSize", "uvec3", Some(Compute)),
    ("num_workgroups", "gl_NumWorkGroups", "uvec3", Some(Compute)),
    ("subgroup_id", "gl_SubgroupID", "uint", Some(Compute)),
    ("num_subgroups", "gl_NumSubgroups", "uint", Some(Compute)),
    ("subgroup_invocation", "gl_SubgroupInvocationID", "uint", None),
    ("subgroup_size", "gl_SubgroupSize", "uint", None),
    ("subgroup_eq_mask", "gl_SubgroupEqMask", "uvec4", None),
    ("subgroup_ge_mask", "gl_SubgroupGeMask", "uvec4", None),
    ("subgroup_gt_mask", "gl_SubgroupGtMask", "uvec4", None),
    ("subgroup_le_mask", "gl_SubgroupLeMask", "uvec4", None),
    ("subgroup_lt_mask", "gl_SubgroupLtMask", "uvec4", None),
    ("view_index", "gl_ViewIndex", "int", None),
    ("vertex_id", "gl_VertexIndex", "int", Some(Vertex)),
    ("instance_index", "gl_InstanceIndex", "int", Some(Vertex)),
    ("instance_id", "(gl_InstanceIndex - gl_BaseInstanceARB)", "int", Some(Vertex)),
    ("first_vertex", "gl_BaseVertexARB", "int", Some(Vertex)),
    ("base_instance", "gl_BaseInstanceARB", "int", Some(Vertex)),
    ("draw_id", "gl_DrawIDARB", "int", Some(Vertex)),
    ("frag_coord", "gl_FragCoord", "vec4", Some(Fragment)),
    ("point_coord", "gl_PointCoord", "vec2", Some(Fragment)),
    ("front_face", "gl_FrontFacing", "bool", Some(Fragment)),
    ("primitive_id", "gl_PrimitiveID", "int", Some(Fragment)),
    ("layer_id", "gl_Layer", "int", Some(Fragment)),
    ("sample_id", "gl_SampleID", "int", Some(Fragment)),
    ("sample_pos", "gl_SamplePosition", "vec2", Some(Fragment)),
    ("sample_mask_in", "gl_SampleMaskIn", "int[1]", Some(Fragment)),
    ("helper_invocation", "gl_HelperInvocation", "bool", Some(Fragment)),
];

/// By the name of the intrinsic that loads it. `None` if that is no system value of GLSL's.
pub fn system_value(load: &str, stage: Stage) -> Option<Written<Place>> {
    let wanted = load.strip_prefix("load_")?.replace("work_group", "workgroup");
    let &(_, name, ty, only_in) = SYSTEM_VALUES.iter().find(|(known, ..)| *known == wanted)?;
    if only_in.is_some_and(|only_in| only_in != stage) {
        return Some(Err(Refusal::no_form(format_args!("`@{load}` in a {} shader", stage.name()))));
    }
    Some(Ok(Place::global(name, Sharing::ReadOnly, Type::parse(ty))))
}

/// Its name and type. An array of distances has the length that the shader gives it.
pub fn at_slot(slot: Slot, stage: Stage, is_output: bool) -> Option<(&'static str, Type)> {
    let rows: &[(&str, &str, &str)] = match (stage, is_output) {
        (Vertex, true) => &[
            ("VARYING_SLOT_POS", "gl_Position", "vec4"),
            ("VARYING_SLOT_PSIZ", "gl_PointSize", "float"),
            ("VARYING_SLOT_CLIP_DIST0", "gl_ClipDistance", "float[]"),
            ("VARYING_SLOT_CULL_DIST0", "gl_CullDistance", "float[]"),
        ],
        (Fragment, false) => &[
            ("VARYING_SLOT_POS", "gl_FragCoord", "vec4"),
            ("VARYING_SLOT_FACE", "gl_FrontFacing", "bool"),
            ("VARYING_SLOT_PNTC", "gl_PointCoord", "vec2"),
            ("VARYING_SLOT_PRIMITIVE_ID", "gl_PrimitiveID", "int"),
            ("VARYING_SLOT_LAYER", "gl_Layer", "int"),
            ("VARYING_SLOT_VIEWPORT", "gl_ViewportIndex", "int"),
            ("VARYING_SLOT_CLIP_DIST0", "gl_ClipDistance", "float[]"),
            ("VARYING_SLOT_CULL_DIST0", "gl_CullDistance", "float[]"),
        ],
        (Fragment, true) => &[
            ("FRAG_RESULT_DEPTH", "gl_FragDepth", "float"),
            ("FRAG_RESULT_SAMPLE_MASK", "gl_SampleMask", "int[1]"),
        ],
        _ => &[],
    };
    let &(_, name, ty) = rows.iter().find(|(known, ..)| Slot::named(known) == Some(slot))?;
    Some((name, Type::parse(ty)))
}

/// The `location` of a slot that is no built-in's.
pub fn location_of(slot: Slot, stage: Stage, is_output: bool) -> Option<u32> {
    let first = match (stage, is_output) {
        (Compute, _) => return None,
        (Vertex, false) => "VERT_ATTRIB_GENERIC0",
        // Vulkan has no colour that goes to every attachment, so `gl_FragColor` goes to the first.
        (Fragment, true) if Slot::named("FRAG_RESULT_COLOR") == Some(slot) => return Some(0),
        (Fragment, true) => "FRAG_RESULT_DATA0",
        _ => "VARYING_SLOT_VAR0",
    };
    slot.0.checked_sub(Slot::named(first)?.0).filter(|_| slot < Slot::FIRST_PATCH)
}
