//! Finds a shader's inputs by their names, so that they can be given values.

use super::action::{BuiltIn, Direction};
use super::built_ins::{seeded_key, system_key};
use super::class::{Backing, Class};
use super::options::Checking;
use super::oracle::{key_of, mix};
use super::source::{Part, initializer_in_force};
use super::textures::{ends, texture_key};
use super::variables::identity;
use super::varyings::{VaryingPlace, component_stride};
use super::{FigureInput, Inputs, Origin, Space, Varying};
use crate::ir::{
    DerefStep, Layout, Mode, Module, Scalar, Size, Slot, SystemValue, Type, Var, Variable,
    without_number,
};

/// An input, or a part of one.
#[derive(Clone)]
pub struct InputPlace<'m>(Kind<'m>);

#[derive(Clone)]
enum Kind<'m> {
    /// In a buffer whose layout is known.
    Bytes {
        space: Space,
        byte: u64,
        layout: &'m Layout,
    },
    Varying {
        place: VaryingPlace,
        ty: Type,
    },
    /// A variable that is read through derefs. The key stands for the path so far.
    Seeded {
        key: u64,
        ty: Type,
        module: &'m Module,
    },
    BuiltIn {
        built_in: BuiltIn,
        ty: Type,
    },
    /// It can be given one colour all over.
    Texture {
        number: u64,
        ty: Type,
    },
}

const VEC4: Type = Type::Vector(Scalar::Float, Size { bits: 32, width: 4 });
const UVEC3: Type = Type::Vector(Scalar::Uint, Size { bits: 32, width: 3 });

/// GLSL's names, which serve whether or not a dump still declares them.
const BUILT_INS: [(&str, &str, Type); 10] = [
    ("gl_FragCoord", "load_frag_coord", VEC4),
    ("gl_FrontFacing", "load_front_face", Type::Vector(Scalar::Bool, Size::BOOL)),
    ("gl_WorkGroupID", "load_workgroup_id", UVEC3),
    ("gl_NumWorkGroups", "load_num_workgroups", UVEC3),
    ("gl_VertexID", "load_vertex_id", Type::INT),
    ("gl_VertexIndex", "load_vertex_id", Type::INT),
    ("gl_InstanceID", "load_instance_id", Type::INT),
    ("gl_InstanceIndex", "load_instance_index", Type::INT),
    ("gl_PrimitiveID", "load_primitive_id", Type::INT),
    ("gl_SampleID", "load_sample_id", Type::INT),
];

/// Each input that can be given, with its name. A member of a block also goes by its own.
pub fn named_inputs(module: &Module) -> Vec<(String, InputPlace<'_>)> {
    let checking = Checking::none(module);
    let mut named: Vec<(String, InputPlace)> = Vec::new();
    let mut members = Vec::new();
    for (variable, index) in module.globals.iter().zip(0..) {
        let Some(place) = InputPlace::of_global(module, index, &checking) else { continue };
        let name = without_number(&variable.name);
        if let Some((_, first)) = named.iter_mut().find(|(known, _)| known == name)
            && first.join(&place)
        {
            continue;
        }
        members.extend(place.members());
        // It may have its number only because a local has its name.
        let is_only = !module.globals.iter().any(|other| other.name == name)
            && !named.iter().any(|(known, _)| known == name);
        named.push((if is_only { name.into() } else { variable.name.clone() }, place));
    }
    named.extend(members);
    named
}

impl<'m> InputPlace<'m> {
    /// A slot such as `VARYING_SLOT_VAR0` holds four floats.
    pub fn named(module: &'m Module, name: &str) -> Option<Self> {
        let declared = named_inputs(module).into_iter().find(|(known, _)| known == name);
        if let Some((_, place)) = declared {
            return Some(place);
        }
        if let Some(slot) = Slot::named(name) {
            let place = VaryingPlace::of_input(Varying { slot, component: 0, vertex: 0 });
            return Some(Self(Kind::Varying { place, ty: VEC4 }));
        }
        let (_, load, ty) = BUILT_INS.into_iter().find(|(known, ..)| *known == name)?;
        Some(Self(Kind::BuiltIn { built_in: BuiltIn::loaded_by(load), ty }))
    }

    fn of_global(module: &'m Module, index: u32, checking: &Checking) -> Option<Self> {
        let variable = &module.globals[index as usize];
        if FigureInput::of_variable(variable).is_some() {
            return None;
        }
        let ty = variable.ty.clone();
        if let Some(layout) = &variable.layout {
            return Some(Self(Kind::Bytes { space: space_of(variable)?, byte: 0, layout }));
        }
        let class = Class::of_mode(&variable.mode);
        Some(Self(match Backing::of_global(module, index, checking) {
            Backing::BuiltIn(built_in) if can_be_given(built_in) => Kind::BuiltIn { built_in, ty },
            Backing::Varying(place) if place.direction == Direction::Input => {
                Kind::Varying { place, ty }
            }
            Backing::Resource(number) if variable.mode != Mode::Image => {
                Kind::Texture { number, ty }
            }
            // Once it is lowered, a dump no longer says where its parts are.
            Backing::Own
                if is_dereferenced(module, index)
                    && initializer_in_force(variable, class).is_none() =>
            {
                let is_input = matches!(class, Class::Common | Class::Storage);
                is_input.then(|| Kind::Seeded { key: key_of(&identity(variable)), ty, module })?
            }
            _ => return None,
        }))
    }

    /// Linking splits a vector into scalars of one name. Returns whether `next` goes on from this.
    fn join(&mut self, next: &Self) -> bool {
        if let Kind::Varying { place, ty: Type::Vector(_, size) } = &mut self.0
            && let Kind::Varying { place: next_place, ty: Type::Vector(_, next_size) } = &next.0
            && next_place.word == place.word + u64::from(size.width)
            && size.width + next_size.width <= 4
        {
            size.width += next_size.width;
            return true;
        }
        false
    }

    pub fn members(&self) -> Vec<(String, Self)> {
        let mut members = Vec::new();
        if let Kind::Bytes { space, byte, layout: Layout::Struct(all) } = self.0 {
            for member in all {
                let place =
                    Kind::Bytes { space, byte: byte + member.offset, layout: &member.layout };
                members.push((member.name.clone(), Self(place)));
            }
        }
        members
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        let Kind::Seeded { key, ty: parent, module } = &self.0 else {
            return self
                .members()
                .into_iter()
                .find(|(known, _)| known == name)
                .map(|(_, place)| place);
        };
        let key = mix(*key, Part::Field(name.into()).key());
        Some(Self(Kind::Seeded { key, ty: type_of_field(module, parent, name)?, module }))
    }

    /// Of an array or a matrix.
    pub fn element(&self, index: u64) -> Option<Self> {
        let element_of = |ty: &Type| {
            let is_there =
                ty.as_vector().is_none() && ty.length().is_none_or(|length| index < length);
            ty.element().filter(|_| is_there)
        };
        Some(Self(match &self.0 {
            Kind::Bytes { space, byte, layout: Layout::Array { element, stride, length, .. } } => {
                if length.is_some_and(|length| index >= length.into()) {
                    return None;
                }
                Kind::Bytes { space: *space, byte: byte + index * stride, layout: element }
            }
            Kind::Varying { place, ty } => {
                let ty = element_of(ty)?;
                Kind::Varying { place: place.element(index, &ty), ty }
            }
            Kind::Seeded { key, ty, module } => {
                Kind::Seeded { key: mix(*key, index), ty: element_of(ty)?, module }
            }
            Kind::Texture { number, ty } => {
                let ty = element_of(ty)?;
                Kind::Texture { number: number.wrapping_add(index * ty.length().unwrap_or(1)), ty }
            }
            _ => return None,
        }))
    }

    /// What a scalar or a vector holds.
    pub fn as_vector(&self) -> Option<(Scalar, Size)> {
        match &self.0 {
            Kind::Bytes { layout: Layout::Vector { scalar, size, .. }, .. } => {
                Some((*scalar, *size))
            }
            Kind::Bytes { .. } => None,
            Kind::Varying { ty, .. } | Kind::Seeded { ty, .. } | Kind::BuiltIn { ty, .. } => {
                ty.as_vector()
            }
            Kind::Texture { ty: Type::Array(_), .. } => None,
            Kind::Texture { .. } => VEC4.as_vector(),
        }
    }

    /// One component of a vector, for all lanes.
    pub fn give(&self, component: u8, bits: u64, inputs: &mut Inputs) {
        let size = self.as_vector().map_or(32, |(_, size)| size.bits);
        let mut keys = Vec::new();
        match self.0 {
            Kind::Bytes { space, byte, layout } => {
                let stride = if let Layout::Vector { stride, .. } = layout { *stride } else { 0 };
                inputs.give_bytes(space, byte + stride * u64::from(component), size, bits);
            }
            Kind::Varying { place, .. } => {
                let byte = 4 * place.word + component_stride(size) * u64::from(component);
                for lane in 0..inputs.lanes {
                    inputs.give_bytes(Space::Input { lane }, byte, size, bits);
                }
            }
            Kind::Seeded { key, .. } => keys.push(mix(key, component.into())),
            Kind::BuiltIn { built_in, .. } => {
                keys = built_in_keys(built_in, component, inputs.lanes)
            }
            Kind::Texture { number, .. } => keys.extend(ends(texture_key(number), component)),
        }
        inputs.values.extend(keys.into_iter().map(|key| (Origin::Key(key), bits)));
    }
}

fn space_of(variable: &Variable) -> Option<Space> {
    let binding = || variable.location.as_ref()?.binding();
    match variable.mode {
        Mode::Ubo => Some(Space::Uniform(binding()?)),
        Mode::Ssbo => Some(Space::Storage(binding()?)),
        Mode::PushConst => Some(Space::PushConstants),
        _ => None,
    }
}

/// The others follow from these, and from the lane.
fn can_be_given(built_in: BuiltIn) -> bool {
    use SystemValue::*;
    matches!(
        built_in,
        BuiltIn::Seeded { .. }
            | BuiltIn::Modelled(FragCoord | FrontFace | WorkgroupId | NumWorkgroups)
    )
}

fn built_in_keys(built_in: BuiltIn, component: u8, lanes: usize) -> Vec<u64> {
    let each_lane = (0..lanes).map(Some);
    match built_in {
        BuiltIn::Seeded { key, differs_by_lane: true } => {
            each_lane.map(|lane| seeded_key(key, component, lane)).collect()
        }
        BuiltIn::Seeded { key, .. } => vec![seeded_key(key, component, None)],
        BuiltIn::Modelled(system @ (SystemValue::FragCoord | SystemValue::FrontFace)) => {
            each_lane.map(|lane| system_key(system, component, lane)).collect()
        }
        BuiltIn::Modelled(system) => vec![system_key(system, component, None)],
    }
}

fn is_dereferenced(module: &Module, index: u32) -> bool {
    let insts = module.functions.iter().flat_map(|func| func.insts.values());
    insts
        .filter_map(|inst| inst.as_deref())
        .any(|deref| deref.step == DerefStep::Var(Var::Global(index)))
}

/// A dump does not define its structs, so only a deref can tell.
fn type_of_field(module: &Module, parent: &Type, name: &str) -> Option<Type> {
    for func in &module.functions {
        for inst in func.insts.values() {
            if let Some(deref) = inst.as_deref()
                && matches!(&deref.step, DerefStep::Field(field) if **field == *name)
                && func[inst.operands[0].value].as_deref().is_some_and(|above| above.ty == *parent)
            {
                return Some(deref.ty.clone());
            }
        }
    }
    None
}
