//! The ways in which instructions reach what the machines can only make up or record.
//!
//! Where two modules reach something in different ways, the machines cannot tell that it is the
//! same thing. Then a difference between them may be no fault.

use super::Runner;
use super::action::{Action, Addressing, AtomicTarget, BuiltIn, Direction, Region};
use super::class::{Backing, Class};
use super::source::initializer_in_force;
use super::variables::identity;
use crate::ir::{
    DerefStep, Function, Inst, InstId, Intrinsic, Op, Operand, SystemValue, Tex, TexOp, TexRole,
    Type, Var,
};
use crate::opcode::Family;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Interface {
    /// By its name and indices, with the width of its result.
    Operation(String, u8),
    /// By its type, name and location.
    Variable(String),
    /// The memory behind a descriptor or an address, by the name of its type.
    Cast(String),
    /// One that cannot be followed, or that is printed rounded.
    Initializer {
        variable: String,
        text: String,
    },
    /// With the width of what says which: 1 for an index, and more for a descriptor.
    StorageBuffers(u8),
    UniformBuffers(u8),
    /// The buffer in which a driver keeps those that are in no block, and its own.
    PlainUniforms,
    GlobalMemory,
    PushConstants,
    Varyings {
        are_outputs: bool,
        bits: u8,
        are_located: bool,
    },
    Images {
        by_handle: bool,
    },
    /// By the kind of read, and what is done to its operands.
    Textures(String),
    /// One that is neither coarse nor fine.
    Derivatives,
}

pub(crate) struct InterfaceUse {
    pub interface: Interface,
    pub stability: Stability,
}

/// What a right pass may do to the uses of an interface, without bringing in another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stability {
    /// Nothing but remove those that are not needed.
    Fixed,
    /// Compute the same in another way.
    Replaceable,
    /// The same for only some of them, as it knows their values.
    Foldable,
    /// Rewrite them by rules that we do not know.
    Unknown,
}

pub(crate) fn interface_of(runner: &Runner, id: InstId) -> Option<InterfaceUse> {
    use Stability::*;
    let func = &runner.module.functions[id.function];
    let inst = &func[id.value];
    let operation = || Interface::Operation(operation_name(inst), inst.size.width);
    let (interface, stability) = match runner.code.functions[id.function].values[id.value].action {
        Action::Load | Action::Store(_) | Action::Atomic(AtomicTarget::Deref, _) => {
            return of_pointer(runner, func, &inst.operands[0]);
        }
        Action::Copy if is_copy_of_struct(func, inst) => (operation(), Replaceable),
        Action::Copy => return inst.operands.iter().find_map(|end| of_pointer(runner, func, end)),
        Action::LoadBytes(access) | Action::Atomic(AtomicTarget::Bytes(access), _) => {
            return of_region(runner, access.region, func, inst, &inst.operands[0]);
        }
        Action::StoreBytes(access, _) => {
            return of_region(runner, access.region, func, inst, &inst.operands[1]);
        }
        Action::BufferSize => {
            return of_region(runner, Region::Storage, func, inst, &inst.operands[0]);
        }
        Action::LoadVarying(access) | Action::StoreVarying(access, _) => {
            let held = if inst.has_result() { inst } else { &func[inst.operands[0].value] };
            (varyings(access.direction, held.size.bits, access.is_located), Fixed)
        }
        Action::LoadImage(access)
        | Action::StoreImage(access)
        | Action::ImageSize(access)
        | Action::Atomic(AtomicTarget::Image(access), _) => {
            (Interface::Images { by_handle: access.addressing == Addressing::Handle }, Fixed)
        }
        Action::Texture(_) if let Op::Tex(tex) = &inst.op => {
            let mut kind = kind_of_read(func, inst, tex);
            // Nothing tells which texture it is, once it has been taken out of its struct.
            if runner.checking.resources.has_texture_in_struct {
                kind += ", with a texture in a struct";
            }
            (Interface::Textures(kind), Fixed)
        }
        Action::BuiltIn(built_in) => return of_built_in(built_in, inst.as_intrinsic()?.name()),
        Action::Derivative(derivative) if derivative.leaves_choice => {
            (Interface::Derivatives, Replaceable)
        }
        Action::Process(action) => (action.interface(runner, inst)?, Foldable),
        Action::Opaque(opaque) => match inst.as_intrinsic() {
            _ if opaque.has_effect && !matches!(inst.op, Op::Call(_)) => (operation(), Fixed),
            Some(intrinsic) if intrinsic.known().is_some() && !opaque.involves_other_lanes => {
                (operation(), Replaceable)
            }
            _ => (operation(), Unknown),
        },
        _ => return None,
    };
    Some(InterfaceUse { interface, stability })
}

fn of_pointer(runner: &Runner, func: &Function, pointer: &Operand) -> Option<InterfaceUse> {
    let root = func.root_deref(pointer.value)?;
    let class = Class::of_mode(&root.mode);
    let DerefStep::Var(var) = root.step else {
        let interface = Interface::Cast(root.ty.to_string());
        return (class != Class::Private)
            .then_some(InterfaceUse { interface, stability: Stability::Replaceable });
    };
    let variable = runner.module.variable(func, var);
    if let Some(initializer) = initializer_in_force(variable, class) {
        let is_doubtful = initializer.is_rounded() || initializer.constant().has_unknown_part();
        let interface = Interface::Initializer {
            variable: variable.name.clone(),
            text: initializer.to_string(),
        };
        return is_doubtful.then_some(InterfaceUse { interface, stability: Stability::Foldable });
    }
    let Var::Global(index) = var else { return None };
    let (interface, stability) = match (runner.code.backings[index as usize], class) {
        (_, Class::Private | Class::Shared) => return None,
        (Backing::BuiltIn(built_in), _) => {
            return of_built_in(built_in, &variable.location.as_ref()?.loading_intrinsic()?);
        }
        (Backing::Varying(place), _) => {
            (varyings(place.direction, bits_of(&variable.ty), true), Stability::Fixed)
        }
        // A driver may inline the values of uniforms, and always does so for specialization constants.
        // An input or an output that is a struct gets split into its fields.
        (_, Class::Common | Class::Input | Class::Output) => {
            (Interface::Variable(identity(variable)), Stability::Replaceable)
        }
        _ => (Interface::Variable(identity(variable)), Stability::Fixed),
    };
    Some(InterfaceUse { interface, stability })
}

/// To where it is seen. A dump does not say what fields the struct has.
fn is_copy_of_struct(func: &Function, copy: &Inst) -> bool {
    let Some(target) = func[copy.operands[0].value].as_deref() else { return false };
    let mut parts = std::iter::successors(Some(target.ty.clone()), Type::element);
    Class::of_mode(&target.mode).is_observed() && !parts.any(|part| part.as_vector().is_some())
}

fn of_region(
    runner: &Runner,
    region: Region,
    func: &Function,
    inst: &Inst,
    which: &Operand,
) -> Option<InterfaceUse> {
    let width = func.operand_size(*which).width;
    let is_default_buffer =
        runner.checking.resources.has_default_buffer && func.constant(which.reads(0)) == Some(0);
    let interface = match region {
        Region::Shared | Region::Scratch => return None,
        Region::Storage => Interface::StorageBuffers(width),
        Region::Uniform if is_default_buffer => Interface::PlainUniforms,
        Region::Uniform => Interface::UniformBuffers(width),
        Region::Global => Interface::GlobalMemory,
        Region::PushConstants => Interface::PushConstants,
        Region::Other { .. } => {
            Interface::Operation(format!("@{}", inst.as_intrinsic()?.name()), 0)
        }
    };
    // A dump does not print the shader's constant data.
    let is_constant_data = inst.is_intrinsic(Intrinsic::LoadConstant);
    let stability = if is_constant_data { Stability::Foldable } else { Stability::Fixed };
    Some(InterfaceUse { interface, stability })
}

/// Those that follow from the workgroup's size mean the same everywhere. The rest only a driver knows.
fn of_built_in(built_in: BuiltIn, load: &str) -> Option<InterfaceUse> {
    use SystemValue::*;
    if let BuiltIn::Modelled(system) = built_in
        && !matches!(
            system,
            SubgroupSize
                | SubgroupId
                | SubgroupInvocation
                | NumSubgroups
                | SubgroupGeMask
                | SubgroupGtMask
                | NumWorkgroups
        )
    {
        return None;
    }
    let interface = Interface::Operation(format!("@{load}"), 0);
    Some(InterfaceUse { interface, stability: Stability::Replaceable })
}

fn varyings(direction: Direction, bits: u8, are_located: bool) -> Interface {
    Interface::Varyings {
        are_outputs: direction == Direction::Output,
        bits: bits.clamp(16, 32),
        are_located,
    }
}

fn bits_of(ty: &Type) -> u8 {
    ty.innermost_vector().map_or(32, |(_, size)| size.bits)
}

/// Lowering changes which operands there are, rounds an array's layer, asks for the size of level 0
/// only, and edits descriptors.
fn kind_of_read(func: &Function, inst: &Inst, tex: &Tex) -> String {
    let mut roles = Vec::new();
    for (role, &operand) in tex.roles.iter().zip(&inst.operands) {
        let size = func.operand_size(operand);
        let last = &func[func.through_copies(operand.reads(size.width - 1)).value];
        let first = &func[func.through_copies(operand.reads(0)).value];
        let is_adjusted = match role {
            TexRole::Texture | TexRole::Sampler => continue,
            TexRole::Lod if tex.op() == Some(TexOp::Size) => first.as_const().is_some(),
            TexRole::Lod | TexRole::Bias => continue,
            TexRole::Coordinate => size.width > 1 && last.family() == Some(Family::FroundEven),
            _ => role.picks_resource() && (first.opcode().is_some() || last.opcode().is_some()),
        };
        roles.push(format!("{role} {size}{}", if is_adjusted { "*" } else { "" }));
    }
    roles.sort();
    let op = match tex.op() {
        Some(TexOp::SampleWithBias | TexOp::SampleAtLod) | None => TexOp::Sample,
        Some(other) => other,
    };
    format!("{op} ({})", roles.join(", "))
}

/// An operation's name, with the indices that say which thing it reads or does.
pub(crate) fn operation_name(inst: &Inst) -> String {
    match &inst.op {
        Op::Intrinsic(intrinsic) => {
            let mut meaningful = Vec::new();
            for (index, text) in intrinsic.indices().stated() {
                if !index.is_hint() || text.starts_with("io ") {
                    meaningful.push(text);
                }
            }
            format!("@{} {}", intrinsic.name(), meaningful.join(", ")).trim_end().to_owned()
        }
        Op::Tex(tex) => {
            let roles: Vec<_> = tex.roles.iter().map(TexRole::name).collect();
            format!("{} ({}) {}", tex.name(), roles.join(", "), tex.details.join(", "))
        }
        Op::UnknownAlu(name) => name.trim_end_matches('!').to_string(),
        Op::Call(callee) => format!("call {callee}"),
        _ => String::new(),
    }
}
