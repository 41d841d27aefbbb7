//! Where Mesa puts a shader's inputs and outputs: its names for their locations and for built-ins.

use phiscope_core::ir::{Mode, VariableLocation};
use spirv::{BuiltIn, ExecutionModel};

use crate::types::{Shape, Type};

/// What the decorations say of an input or an output.
#[derive(Clone, Copy)]
pub struct Slot {
    pub stage: Option<ExecutionModel>,
    pub is_output: bool,
    pub built_in: Option<u32>,
    pub location: Option<u64>,
    pub component: u32,
    pub is_patch: bool,
    /// The second colour of dual-source blending.
    pub is_second_source: bool,
}

impl Slot {
    pub fn mode(self) -> Mode {
        match self.built_in {
            _ if self.is_output => Mode::ShaderOut,
            Some(built_in) if !is_passed_between_stages(built_in) => Mode::System,
            _ => Mode::ShaderIn,
        }
    }

    /// Of a variable of this type.
    pub fn location(self, ty: &Type) -> Option<VariableLocation> {
        let text = match self.built_in {
            Some(built_in) if self.mode() == Mode::System => {
                format!("(SYSTEM_VALUE_{})", name_or_number(built_in, system_value))
            }
            Some(built_in) => {
                let suffix = if is_compact(built_in) { " compact" } else { "" };
                format!("({}{}, 0, 0){suffix}", name_or_number(built_in, slot), self.letters(ty))
            }
            None => format!("({}{}, 0, 0)", self.generic_slot()?, self.letters(ty)),
        };
        Some(VariableLocation::parse(&text))
    }

    fn generic_slot(self) -> Option<String> {
        let location = self.location?;
        Some(match (self.stage, self.is_output) {
            (Some(ExecutionModel::Vertex), false) => format!("VERT_ATTRIB_GENERIC{location}"),
            (Some(ExecutionModel::Fragment), true) if self.is_second_source => {
                "FRAG_RESULT_DUAL_SRC_BLEND".into()
            }
            (Some(ExecutionModel::Fragment), true) => format!("FRAG_RESULT_DATA{location}"),
            _ if self.is_patch => format!("VARYING_SLOT_PATCH{location}"),
            _ => format!("VARYING_SLOT_VAR{location}"),
        })
    }

    /// Such as `.zw`. Mesa counts all of a matrix's components, and none of a struct's.
    fn letters(self, ty: &Type) -> String {
        let count = match &ty.without_arrays().shape {
            Shape::Vector(_, size) => usize::from(size.width),
            Shape::Array { element, length, .. } => {
                *length as usize * element.size().map_or(0, |size| usize::from(size.width))
            }
            _ => 0,
        };
        let alphabet = if count <= 4 { "xyzw" } else { "abcdefghijklmno" };
        let first = self.component.min(16) as usize;
        match alphabet.get(first..first + count) {
            Some("") | None => String::new(),
            Some(letters) => format!(".{letters}"),
        }
    }
}

/// How many locations a value of this type takes.
pub fn location_count(ty: &Type) -> u64 {
    match &ty.shape {
        Shape::Vector(_, size) if size.bits == 64 && size.width > 2 => 2,
        Shape::Array { length: 0, .. } => 0,
        Shape::Array { element, length, .. } => u64::from(*length) * location_count(element),
        Shape::Struct { members, .. } => {
            members.iter().map(|member| location_count(&member.ty)).sum()
        }
        _ => 1,
    }
}

fn name_or_number(built_in: u32, name: fn(BuiltIn) -> Option<&'static str>) -> String {
    match BuiltIn::from_u32(built_in).and_then(name) {
        Some(name) => name.into(),
        None => format!("BUILT_IN_{built_in}"),
    }
}

/// Any other built-in input is a system value.
fn is_passed_between_stages(built_in: u32) -> bool {
    BuiltIn::from_u32(built_in)
        .is_some_and(|built_in| slot(built_in).is_some() && system_value(built_in).is_none())
}

/// An array whose elements share locations, four to each.
fn is_compact(built_in: u32) -> bool {
    use BuiltIn::*;
    matches!(
        BuiltIn::from_u32(built_in),
        Some(ClipDistance | CullDistance | TessLevelOuter | TessLevelInner)
    )
}

fn slot(built_in: BuiltIn) -> Option<&'static str> {
    use BuiltIn::*;
    Some(match built_in {
        Position => "VARYING_SLOT_POS",
        PointSize => "VARYING_SLOT_PSIZ",
        ClipDistance => "VARYING_SLOT_CLIP_DIST0",
        CullDistance => "VARYING_SLOT_CULL_DIST0",
        PrimitiveId => "VARYING_SLOT_PRIMITIVE_ID",
        Layer => "VARYING_SLOT_LAYER",
        ViewportIndex => "VARYING_SLOT_VIEWPORT",
        ViewportMaskNV => "VARYING_SLOT_VIEWPORT_MASK",
        TessLevelOuter => "VARYING_SLOT_TESS_LEVEL_OUTER",
        TessLevelInner => "VARYING_SLOT_TESS_LEVEL_INNER",
        PrimitiveShadingRateKHR => "VARYING_SLOT_PRIMITIVE_SHADING_RATE",
        PrimitiveCountNV => "VARYING_SLOT_PRIMITIVE_COUNT",
        PrimitiveIndicesNV
        | PrimitivePointIndicesEXT
        | PrimitiveLineIndicesEXT
        | PrimitiveTriangleIndicesEXT => "VARYING_SLOT_PRIMITIVE_INDICES",
        TaskCountNV => "VARYING_SLOT_TASK_COUNT",
        CullPrimitiveEXT => "VARYING_SLOT_CULL_PRIMITIVE",
        FragDepth => "FRAG_RESULT_DEPTH",
        FragStencilRefEXT => "FRAG_RESULT_STENCIL",
        SampleMask => "FRAG_RESULT_SAMPLE_MASK",
        _ => return None,
    })
}

fn system_value(built_in: BuiltIn) -> Option<&'static str> {
    use BuiltIn::*;
    Some(match built_in {
        NumWorkgroups => "NUM_WORKGROUPS",
        WorkgroupSize | EnqueuedWorkgroupSize => "WORKGROUP_SIZE",
        WorkgroupId => "WORKGROUP_ID",
        LocalInvocationId => "LOCAL_INVOCATION_ID",
        LocalInvocationIndex => "LOCAL_INVOCATION_INDEX",
        GlobalInvocationId => "GLOBAL_INVOCATION_ID",
        GlobalLinearId => "GLOBAL_INVOCATION_INDEX",
        GlobalOffset => "BASE_GLOBAL_INVOCATION_ID",
        GlobalSize => "GLOBAL_GROUP_SIZE",
        WorkDim => "WORK_DIM",

        SubgroupSize | SubgroupMaxSize => "SUBGROUP_SIZE",
        NumSubgroups | NumEnqueuedSubgroups => "NUM_SUBGROUPS",
        SubgroupId => "SUBGROUP_ID",
        SubgroupLocalInvocationId => "SUBGROUP_INVOCATION",
        SubgroupEqMask => "SUBGROUP_EQ_MASK",
        SubgroupGeMask => "SUBGROUP_GE_MASK",
        SubgroupGtMask => "SUBGROUP_GT_MASK",
        SubgroupLeMask => "SUBGROUP_LE_MASK",
        SubgroupLtMask => "SUBGROUP_LT_MASK",

        VertexId | VertexIndex => "VERTEX_ID",
        InstanceId => "INSTANCE_ID",
        InstanceIndex => "INSTANCE_INDEX",
        BaseVertex => "FIRST_VERTEX",
        BaseInstance => "BASE_INSTANCE",
        DrawIndex => "DRAW_ID",
        DeviceIndex => "DEVICE_INDEX",
        ViewIndex => "VIEW_INDEX",
        PrimitiveId => "PRIMITIVE_ID",
        InvocationId => "INVOCATION_ID",
        TessCoord => "TESS_COORD",
        PatchVertices => "VERTICES_IN",
        MeshViewCountNV => "MESH_VIEW_COUNT",
        MeshViewIndicesNV => "MESH_VIEW_INDICES",

        FragCoord => "FRAG_COORD",
        PointCoord => "POINT_COORD",
        FrontFacing => "FRONT_FACE",
        Layer => "LAYER_ID",
        SampleId => "SAMPLE_ID",
        SamplePosition => "SAMPLE_POS",
        SampleMask => "SAMPLE_MASK_IN",
        HelperInvocation => "HELPER_INVOCATION",
        ShadingRateKHR => "FRAG_SHADING_RATE",
        FullyCoveredEXT => "FULLY_COVERED",
        FragSizeEXT => "FRAG_SIZE",
        FragInvocationCountEXT => "FRAG_INVOCATION_COUNT",
        BaryCoordKHR => "BARYCENTRIC_PERSP_COORD",
        BaryCoordNoPerspKHR => "BARYCENTRIC_LINEAR_COORD",
        BaryCoordNoPerspAMD => "BARYCENTRIC_LINEAR_PIXEL",
        BaryCoordNoPerspCentroidAMD => "BARYCENTRIC_LINEAR_CENTROID",
        BaryCoordNoPerspSampleAMD => "BARYCENTRIC_LINEAR_SAMPLE",
        BaryCoordSmoothAMD => "BARYCENTRIC_PERSP_PIXEL",
        BaryCoordSmoothCentroidAMD => "BARYCENTRIC_PERSP_CENTROID",
        BaryCoordSmoothSampleAMD => "BARYCENTRIC_PERSP_SAMPLE",
        BaryCoordPullModelAMD => "BARYCENTRIC_PULL_MODEL",

        LaunchIdKHR => "RAY_LAUNCH_ID",
        LaunchSizeKHR => "RAY_LAUNCH_SIZE",
        WorldRayOriginKHR => "RAY_WORLD_ORIGIN",
        WorldRayDirectionKHR => "RAY_WORLD_DIRECTION",
        ObjectRayOriginKHR => "RAY_OBJECT_ORIGIN",
        ObjectRayDirectionKHR => "RAY_OBJECT_DIRECTION",
        ObjectToWorldKHR => "RAY_OBJECT_TO_WORLD",
        WorldToObjectKHR => "RAY_WORLD_TO_OBJECT",
        RayTminKHR => "RAY_T_MIN",
        RayTmaxKHR | HitTNV => "RAY_T_MAX",
        InstanceCustomIndexKHR => "RAY_INSTANCE_CUSTOM_INDEX",
        HitKindKHR => "RAY_HIT_KIND",
        IncomingRayFlagsKHR => "RAY_FLAGS",
        RayGeometryIndexKHR => "RAY_GEOMETRY_INDEX",
        CullMaskKHR => "CULL_MASK",
        _ => return None,
    })
}
