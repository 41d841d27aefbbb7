//! GLSL's built-in variables. Each is declared at its first use.

use std::rc::Rc;

use phiscope_core::ir::Scalar;
use phiscope_front_shader::Read;
use phiscope_front_shader::types::Type;
use spirv::BuiltIn;

use super::Lowering;
use super::access::with_suggestion;
use super::qualifiers::Qualifiers;
use super::scopes::Symbol;
use super::value::Value;
use crate::Stage::{self, Compute, Fragment, Vertex};
use crate::types::{Component, built_in_type, is_unsized};
use crate::words::is_among;
use Role::{Colour, Input, Output};

#[derive(Clone, Copy)]
enum Role {
    Input(BuiltIn),
    Output(BuiltIn),
    /// An old name for the output at location 0.
    Colour,
}

/// Its names, the stages that have it, its type and its role.
type Row = (&'static str, &'static [Stage], &'static str, Role);

const ANY: &[Stage] = &[Vertex, Fragment, Compute];

#[rustfmt::skip]
const VARIABLES: &[Row] = &[
    ("gl_Position", &[Vertex], "vec4", Output(BuiltIn::Position)),
    ("gl_PointSize", &[Vertex], "float", Output(BuiltIn::PointSize)),
    ("gl_ClipDistance", &[Vertex], "float[8]", Output(BuiltIn::ClipDistance)),
    ("gl_CullDistance", &[Vertex], "float[8]", Output(BuiltIn::CullDistance)),
    ("gl_Layer", &[Vertex], "int", Output(BuiltIn::Layer)),
    ("gl_ViewportIndex", &[Vertex], "int", Output(BuiltIn::ViewportIndex)),
    ("gl_PrimitiveShadingRateEXT", &[Vertex], "int", Output(BuiltIn::PrimitiveShadingRateKHR)),
    ("gl_VertexID gl_VertexIndex", &[Vertex], "int", Input(BuiltIn::VertexIndex)),
    ("gl_InstanceID", &[Vertex], "int", Input(BuiltIn::InstanceId)),
    ("gl_InstanceIndex", &[Vertex], "int", Input(BuiltIn::InstanceIndex)),
    ("gl_BaseVertex gl_BaseVertexARB", &[Vertex], "int", Input(BuiltIn::BaseVertex)),
    ("gl_BaseInstance gl_BaseInstanceARB", &[Vertex], "int", Input(BuiltIn::BaseInstance)),
    ("gl_DrawID gl_DrawIDARB", &[Vertex], "int", Input(BuiltIn::DrawIndex)),

    ("gl_FragCoord", &[Fragment], "vec4", Input(BuiltIn::FragCoord)),
    ("gl_FrontFacing", &[Fragment], "bool", Input(BuiltIn::FrontFacing)),
    ("gl_PointCoord", &[Fragment], "vec2", Input(BuiltIn::PointCoord)),
    ("gl_ClipDistance", &[Fragment], "float[8]", Input(BuiltIn::ClipDistance)),
    ("gl_CullDistance", &[Fragment], "float[8]", Input(BuiltIn::CullDistance)),
    ("gl_PrimitiveID", &[Fragment], "int", Input(BuiltIn::PrimitiveId)),
    ("gl_Layer", &[Fragment], "int", Input(BuiltIn::Layer)),
    ("gl_ViewportIndex", &[Fragment], "int", Input(BuiltIn::ViewportIndex)),
    ("gl_SampleID", &[Fragment], "int", Input(BuiltIn::SampleId)),
    ("gl_SamplePosition", &[Fragment], "vec2", Input(BuiltIn::SamplePosition)),
    ("gl_SampleMaskIn", &[Fragment], "int[1]", Input(BuiltIn::SampleMask)),
    ("gl_HelperInvocation", &[Fragment], "bool", Input(BuiltIn::HelperInvocation)),
    ("gl_BaryCoordEXT", &[Fragment], "vec3", Input(BuiltIn::BaryCoordKHR)),
    ("gl_ShadingRateEXT", &[Fragment], "int", Input(BuiltIn::ShadingRateKHR)),
    ("gl_FragSizeEXT", &[Fragment], "ivec2", Input(BuiltIn::FragSizeEXT)),
    ("gl_FragInvocationCountEXT", &[Fragment], "int", Input(BuiltIn::FragInvocationCountEXT)),
    ("gl_FragDepth gl_FragDepthEXT", &[Fragment], "float", Output(BuiltIn::FragDepth)),
    ("gl_SampleMask", &[Fragment], "int[1]", Output(BuiltIn::SampleMask)),
    ("gl_FragStencilRefARB", &[Fragment], "int", Output(BuiltIn::FragStencilRefEXT)),
    ("gl_FragColor", &[Fragment], "vec4", Colour),
    ("gl_FragData", &[Fragment], "vec4[8]", Colour),

    ("gl_NumWorkGroups", &[Compute], "uvec3", Input(BuiltIn::NumWorkgroups)),
    ("gl_WorkGroupID", &[Compute], "uvec3", Input(BuiltIn::WorkgroupId)),
    ("gl_LocalInvocationID", &[Compute], "uvec3", Input(BuiltIn::LocalInvocationId)),
    ("gl_GlobalInvocationID", &[Compute], "uvec3", Input(BuiltIn::GlobalInvocationId)),
    ("gl_LocalInvocationIndex", &[Compute], "uint", Input(BuiltIn::LocalInvocationIndex)),
    ("gl_NumSubgroups", &[Compute], "uint", Input(BuiltIn::NumSubgroups)),
    ("gl_SubgroupID", &[Compute], "uint", Input(BuiltIn::SubgroupId)),

    ("gl_ViewIndex", ANY, "int", Input(BuiltIn::ViewIndex)),
    ("gl_DeviceIndex", ANY, "int", Input(BuiltIn::DeviceIndex)),
    ("gl_SubgroupSize gl_SubGroupSizeARB", ANY, "uint", Input(BuiltIn::SubgroupSize)),
    ("gl_SubgroupInvocationID gl_SubGroupInvocationARB", ANY, "uint", Input(BuiltIn::SubgroupLocalInvocationId)),
    ("gl_SubgroupEqMask", ANY, "uvec4", Input(BuiltIn::SubgroupEqMask)),
    ("gl_SubgroupGeMask", ANY, "uvec4", Input(BuiltIn::SubgroupGeMask)),
    ("gl_SubgroupGtMask", ANY, "uvec4", Input(BuiltIn::SubgroupGtMask)),
    ("gl_SubgroupLeMask", ANY, "uvec4", Input(BuiltIn::SubgroupLeMask)),
    ("gl_SubgroupLtMask", ANY, "uvec4", Input(BuiltIn::SubgroupLtMask)),
];

/// Those whose values are the same on every driver. All are `int`s.
#[rustfmt::skip]
const CONSTANTS: [(&str, u64); 22] = [
    ("gl_ScopeDevice", 1), ("gl_ScopeWorkgroup", 2), ("gl_ScopeSubgroup", 3),
    ("gl_ScopeInvocation", 4), ("gl_ScopeQueueFamily", 5), ("gl_ScopeShaderCallEXT", 6),
    ("gl_SemanticsRelaxed", 0), ("gl_SemanticsAcquire", 0x2), ("gl_SemanticsRelease", 0x4),
    ("gl_SemanticsAcquireRelease", 0x8), ("gl_SemanticsMakeAvailable", 0x2000),
    ("gl_SemanticsMakeVisible", 0x4000), ("gl_SemanticsVolatile", 0x8000),
    ("gl_StorageSemanticsNone", 0), ("gl_StorageSemanticsBuffer", 0x40), ("gl_StorageSemanticsShared", 0x100),
    ("gl_StorageSemanticsImage", 0x800), ("gl_StorageSemanticsOutput", 0x1000),
    ("gl_ShadingRateFlag2VerticalPixelsEXT", 1), ("gl_ShadingRateFlag4VerticalPixelsEXT", 2),
    ("gl_ShadingRateFlag2HorizontalPixelsEXT", 4), ("gl_ShadingRateFlag4HorizontalPixelsEXT", 8),
];

impl Lowering<'_> {
    /// `None` if the name is not one of these.
    pub fn built_in_variable(&mut self, name: &str) -> Read<Option<Symbol>> {
        let symbol = if name == "gl_WorkGroupSize" && self.stage() == Compute {
            let size = self.globals.workgroup_size.unwrap_or([1; 3]).map(u64::from);
            Symbol::Constant(Value::vector(
                Component { scalar: Scalar::Uint, bits: 32 },
                size.into(),
            ))
        } else if let Some(&(_, number)) = CONSTANTS.iter().find(|(known, _)| *known == name) {
            Symbol::Constant(Value::scalar(Component::INT, number))
        } else if name.starts_with("gl_") {
            self.declare_built_in(name, None)?
        } else if let Some(uniform) = self.shadertoy_uniform(name)? {
            Symbol::Variable(uniform)
        } else {
            return Ok(None);
        };
        self.scopes.declare_built_in(name, symbol.clone());
        Ok(Some(symbol))
    }

    /// Of a shader's own declaration of one, only an array's length matters.
    pub fn redeclare_built_in(&mut self, name: &str, ty: &Rc<Type>) -> Read {
        let is_distances = name.ends_with("Distance") && !is_unsized(ty);
        if is_distances && self.scopes.find(name).is_none() {
            let symbol = self.declare_built_in(name, Some(ty.clone()))?;
            self.scopes.declare_built_in(name, symbol);
        }
        match VARIABLES.iter().any(|(names, ..)| is_among(name, names)) {
            true => Ok(()),
            false => Err(format!("`{name}` cannot be declared: names with `gl_` are reserved")),
        }
    }

    fn declare_built_in(&mut self, name: &str, stated: Option<Rc<Type>>) -> Read<Symbol> {
        let stage = self.stage();
        let mut rows = VARIABLES.iter().filter(|(names, ..)| is_among(name, names)).peekable();
        if rows.peek().is_none() {
            let message = format!("the built-in `{name}` is unknown or not supported");
            let known = VARIABLES.iter().flat_map(|(names, ..)| names.split(' '));
            return Err(with_suggestion(message, name, known));
        }
        let Some(&(_, _, ty, role)) = rows.find(|(_, stages, ..)| stages.contains(&stage)) else {
            return Err(format!("a {} shader has no `{name}`", stage.name()));
        };
        let ty = stated.unwrap_or_else(|| type_from(ty));
        Ok(Symbol::Variable(match role {
            Input(built_in) => self.built_in_slot(name, ty, built_in, false),
            Output(built_in) => self.built_in_slot(name, ty, built_in, true),
            Colour => {
                let qualifiers = Qualifiers { location: Some(0), ..Qualifiers::default() };
                self.interface_variable(name, ty, &qualifiers, true)?
            }
        }))
    }
}

/// For a type in a table, such as `vec3[4]`.
pub fn type_from(text: &str) -> Rc<Type> {
    match text.trim_end_matches(']').split_once('[') {
        Some((element, length)) => {
            Rc::new(Type::array(type_from(element), length.parse().ok(), None))
        }
        None => built_in_type(text).expect("the tables name only GLSL's types"),
    }
}
