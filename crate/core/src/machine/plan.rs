//! What is worked out once for each function, so that running it needs no strings.

use super::heap::HeapAction;
use super::oracle::key_of;
use super::printing::Format;
use super::variables::Class;
use super::{Machine, Space};
use crate::analysis::{Cfg, Divergence, float_components};
use crate::ir::{
    DerefStep, Effect, Function, Inst, Intrinsic, Module, Op, Size, Table, Uniformity, Value, Var,
    Variable,
};
use crate::opcode::Opcode;

pub(super) struct Plan {
    pub cfg: Cfg,
    pub slots: Table<Value, Slot>,
    pub cell_count: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    /// Where the value's components start among a frame's cells.
    pub offset: u32,
    /// No components for a value that is in no block.
    pub size: Size,
    pub operand_bits: [u8; 4],
    /// The components that are used as floats.
    pub floats: u16,
    pub is_divergent: bool,
    pub feeds_phi: bool,
    pub action: Action,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Action {
    #[default]
    Nothing,
    Variable(Var, Class),
    /// Of something that is no pointer, such as a descriptor, or else no change at all.
    Cast(Class),
    Element,
    Component,
    Call(usize),
    Copy,
    LoadBytes(ByteAccess),
    /// With its write mask.
    StoreBytes(ByteAccess, u16),
    /// With the opcode that combines the old value and the operand. `None` exchanges them.
    Atomic(ByteAccess, Option<Opcode>),
    BufferSize,
    StoreOutput {
        base: u64,
        component: u8,
        mask: u16,
    },
    System(SystemValue),
    Parameter {
        index: usize,
        format: Format,
    },
    Discard,
    Result,
    Heap(HeapAction),
    CheckedDivide,
    CheckedCharacter,
    Print,
    Opaque(Opaque),
}

#[derive(Clone, Copy)]
pub(super) enum Memory {
    Storage,
    Uniform,
    Scratch,
    Flat(Space),
}

/// The address is the last operand, shifted left and then added to the base.
#[derive(Clone, Copy)]
pub(super) struct ByteAccess {
    pub memory: Memory,
    pub base: u64,
    pub shift: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SystemValue {
    /// In the first component. All lanes are in one row of one workgroup.
    Lane,
    Zero,
    LaneCount,
}

#[derive(Clone, Copy)]
pub(super) struct Opaque {
    pub key: u64,
    pub first_component: u8,
    pub has_effect: bool,
    pub differs_by_lane: bool,
    pub involves_other_lanes: bool,
    /// Each component of the result depends on the same component of each operand.
    pub is_componentwise: bool,
}

impl Plan {
    pub fn new(module: &Module, func: &Function, machine: Machine) -> Self {
        let (cfg, floats) = (Cfg::new(func), float_components(func));
        let divergence = (machine == Machine::Wave).then(|| Divergence::new(func, &cfg));
        let (mut slots, mut cell_count) = (func.insts.side_table(Slot::default()), 0);
        for (_, value) in func.placed() {
            let (size, action) = (func[value].size, action(module, func, &func[value]));
            let is_divergent =
                divergence.as_ref().is_none_or(|divergence| divergence.is_divergent(value));
            slots[value] = Slot {
                offset: cell_count as u32,
                size,
                operand_bits: func.operand_bits(&func[value]),
                floats: floats[value],
                is_divergent,
                feeds_phi: false,
                action,
            };
            cell_count += usize::from(size.width);
        }
        for &block in &func.layout {
            for source in func.phis(block).iter().flat_map(|&phi| &func[phi].operands) {
                slots[source.value].feeds_phi = true;
            }
        }
        Self { cfg, slots, cell_count }
    }
}

fn action(module: &Module, func: &Function, inst: &Inst) -> Action {
    let modelled = match &inst.op {
        Op::Deref(deref) => Some(match deref.step {
            DerefStep::Var(var) => Action::Variable(var, class(module.variable(func, var))),
            DerefStep::Cast(_) => Action::Cast(Class::of_mode(&deref.mode)),
            DerefStep::Array
                if func[inst.operands[0].value]
                    .as_deref()
                    .is_some_and(|d| d.ty.as_vector().is_some()) =>
            {
                Action::Component
            }
            _ => Action::Element,
        }),
        Op::Call(callee) => module.function_named(callee).map(Action::Call),
        Op::Intrinsic(intrinsic) => intrinsic_action(intrinsic, inst),
        Op::Tex(_) | Op::UnknownAlu(_) => None,
        _ => Some(Action::Nothing),
    };
    modelled.unwrap_or_else(|| {
        let intrinsic =
            if let Op::Intrinsic(intrinsic) = &inst.op { Some(intrinsic) } else { None };
        let has_result_width = |&operand| func.operand_size(operand).width == inst.size.width;
        Action::Opaque(Opaque {
            key: key_of(&operation_name(inst)),
            first_component: intrinsic
                .map_or(0, |intrinsic| intrinsic.number("component") as u8 % 16),
            has_effect: inst.effect() == Effect::Writes,
            differs_by_lane: intrinsic
                .is_some_and(|intrinsic| intrinsic.uniformity() == Uniformity::Divergent),
            involves_other_lanes: intrinsic
                .is_some_and(|intrinsic| intrinsic.involves_other_lanes()),
            is_componentwise: matches!(inst.op, Op::UnknownAlu(_))
                && inst.operands.iter().all(has_result_width),
        })
    })
}

fn intrinsic_action(intrinsic: &Intrinsic, inst: &Inst) -> Option<Action> {
    let (base, shift) = (intrinsic.number("base"), intrinsic.number("offset_shift") as u32 % 32);
    let (verb, noun) = intrinsic.name.split_once('_').unwrap_or_default();
    let memory = match noun {
        "ssbo" => Some((Memory::Storage, 2)),
        "ubo" => Some((Memory::Uniform, 2)),
        "scratch" => Some((Memory::Scratch, 1)),
        "shared" => Some((Memory::Flat(Space::Shared), 1)),
        "push_constant" => Some((Memory::Flat(Space::PushConstants), 1)),
        "global" | "global_constant" => Some((Memory::Flat(Space::Global), 1)),
        _ => None,
    };
    let (count, mask) = (inst.operands.len(), intrinsic.write_mask());
    Some(match (&*intrinsic.name, count, memory) {
        (_, _, Some((memory, address))) if verb == "load" && count == address => {
            Action::LoadBytes(ByteAccess { memory, base, shift })
        }
        (_, _, Some((memory, address))) if verb == "store" && count == address + 1 => {
            Action::StoreBytes(ByteAccess { memory, base, shift }, mask)
        }
        ("ssbo_atomic", 3, _) | ("ssbo_atomic_swap", 4, _) => {
            let access = ByteAccess { memory: Memory::Storage, base, shift };
            match intrinsic.index("atomic_op")? {
                "xchg" | "cmpxchg" => Action::Atomic(access, None),
                name => Action::Atomic(
                    access,
                    Some(Opcode::named(name).filter(|op| op.inputs().len() == 2)?),
                ),
            }
        }
        ("get_ssbo_size", 1, _) => Action::BufferSize,
        ("store_output", 2, _) => {
            Action::StoreOutput { base, component: intrinsic.number("component") as u8 % 16, mask }
        }
        ("load_param", 0, _) => Action::Parameter {
            index: intrinsic.number("param_idx") as usize,
            format: parameter_format(intrinsic),
        },
        ("nop", ..) => Action::Nothing,
        ("copy_deref", 2, _) => Action::Copy,
        ("discard" | "terminate" | "demote", 0, _)
        | ("discard_if" | "terminate_if" | "demote_if", 1, _) => Action::Discard,
        ("result", 0 | 1, _) => Action::Result,
        ("alloc", 1, _) => Action::Heap(HeapAction::Allocate),
        ("free", 1, _) => Action::Heap(HeapAction::Free),
        ("load_heap", 1, _) => Action::Heap(HeapAction::Load),
        ("store_heap", 2, _) => Action::Heap(HeapAction::Store),
        ("checked_idiv", 2, _) => Action::CheckedDivide,
        ("checked_int2char", 1, _) => Action::CheckedCharacter,
        ("print", ..) => Action::Print,
        _ => Action::System(system_value(noun).filter(|_| verb == "load")?),
    })
}

fn parameter_format(parameter: &Intrinsic) -> Format {
    let ty = parameter.index("dest_type").unwrap_or_default();
    Format::named(ty.trim_end_matches(|c: char| c.is_ascii_digit()))
}

fn system_value(name: &str) -> Option<SystemValue> {
    Some(match name {
        "local_invocation_index"
        | "local_invocation_id"
        | "global_invocation_id"
        | "global_invocation_index"
        | "subgroup_invocation" => SystemValue::Lane,
        "workgroup_id"
        | "workgroup_id_zero_base"
        | "base_workgroup_id"
        | "base_global_invocation_id"
        | "subgroup_id" => SystemValue::Zero,
        "subgroup_size" => SystemValue::LaneCount,
        _ => return None,
    })
}

fn class(variable: &Variable) -> Class {
    let system =
        variable.location.as_deref().and_then(|location| location.strip_prefix("(SYSTEM_VALUE_"));
    let name = system
        .and_then(|rest| rest.split([',', ')']).next())
        .map(|name| name.to_lowercase().replace("work_group", "workgroup"));
    name.and_then(|name| system_value(&name))
        .map_or_else(|| Class::of_mode(&variable.mode), Class::System)
}

/// An operation's name, with the indices that say which thing it reads or does.
fn operation_name(inst: &Inst) -> String {
    const HINTS: [&str; 9] = [
        "access",
        "align_",
        "range",
        "component=",
        "xfb",
        "arg_upper_bound",
        "no_",
        "divergent",
        "io ",
    ];
    match &inst.op {
        Op::Intrinsic(intrinsic) => {
            let is_meaningful = |index: &&str| !HINTS.iter().any(|hint| index.starts_with(hint));
            let indices: Vec<_> = intrinsic
                .stated_indices(Size::NONE)
                .filter(is_meaningful)
                .filter(|index| !index.starts_with("wrmask"))
                .collect();
            format!("@{} {}", intrinsic.name, indices.join(", ")).trim_end().to_owned()
        }
        Op::Tex(tex) => {
            format!("{} ({}) {}", tex.name, tex.roles.join(", "), tex.details.join(", "))
        }
        Op::UnknownAlu(name) => name.trim_end_matches('!').to_string(),
        Op::Call(callee) => format!("call {callee}"),
        _ => String::new(),
    }
}

/// How an instruction reaches the world outside the shader, if it does, and whether a pass might
/// rightly do away with that by computing the same in another way.
pub(crate) fn opaque_kind(module: &Module, func: &Function, inst: &Inst) -> Option<(String, bool)> {
    match action(module, func, inst) {
        Action::Opaque(opaque) => {
            let is_replaceable = (!opaque.has_effect && !matches!(inst.op, Op::Tex(_)))
                || opaque.involves_other_lanes;
            Some((operation_name(inst), is_replaceable))
        }
        Action::LoadBytes { .. }
        | Action::StoreBytes { .. }
        | Action::Atomic(..)
        | Action::StoreOutput { .. }
        | Action::Parameter { .. } => Some((operation_name(inst), false)),
        Action::System(_) | Action::BufferSize => Some((operation_name(inst), true)),
        Action::Variable(_, Class::Private) | Action::Cast(Class::Private) => None,
        Action::Variable(var, class) => {
            let variable = module.variable(func, var);
            Some((
                format!("the variable {}", super::variables::identity(variable)),
                class != Class::Storage,
            ))
        }
        Action::Cast(_) => Some((format!("a cast to {}", inst.as_deref()?.ty), true)),
        _ => None,
    }
}
