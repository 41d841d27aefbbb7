//! What is worked out once for each function, so that running it needs no strings.

use super::heap::HeapAction;
use super::oracle::key_of;
use super::variables::Class;
use super::{Machine, Space};
use crate::analysis::{Cfg, Divergence, float_components};
use crate::ir::{
    Atomic, DerefStep, Effect, Format, Function, Inst, Intrinsic, IntrinsicOp, Module, Op, Size,
    Table, Uniformity, Value, Var, Variable,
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
            first_component: intrinsic.map_or(0, |intrinsic| intrinsic.indices().component()),
            has_effect: inst.effect() == Effect::Writes,
            differs_by_lane: intrinsic
                .is_some_and(|intrinsic| intrinsic.uniformity() == Uniformity::Divergent),
            involves_other_lanes: intrinsic.is_some_and(|intrinsic| intrinsic.is_cross_lane()),
            is_componentwise: matches!(inst.op, Op::UnknownAlu(_))
                && inst.operands.iter().all(has_result_width),
        })
    })
}

fn intrinsic_action(intrinsic: &IntrinsicOp, inst: &Inst) -> Option<Action> {
    use Intrinsic::*;
    let indices = intrinsic.indices();
    let access =
        |memory| ByteAccess { memory, base: indices.base(), shift: indices.offset_shift() };
    let mask = indices.write_mask().unwrap_or(u16::MAX);
    Some(match (intrinsic.known()?, inst.operands.len()) {
        (LoadSsbo, 2) => Action::LoadBytes(access(Memory::Storage)),
        (LoadUbo, 2) => Action::LoadBytes(access(Memory::Uniform)),
        (LoadScratch, 1) => Action::LoadBytes(access(Memory::Scratch)),
        (LoadShared, 1) => Action::LoadBytes(access(Memory::Flat(Space::Shared))),
        (LoadPushConstant, 1) => Action::LoadBytes(access(Memory::Flat(Space::PushConstants))),
        (LoadGlobal | LoadGlobalConstant, 1) => {
            Action::LoadBytes(access(Memory::Flat(Space::Global)))
        }
        (StoreSsbo, 3) => Action::StoreBytes(access(Memory::Storage), mask),
        (StoreScratch, 2) => Action::StoreBytes(access(Memory::Scratch), mask),
        (StoreShared, 2) => Action::StoreBytes(access(Memory::Flat(Space::Shared)), mask),
        (StoreGlobal, 2) => Action::StoreBytes(access(Memory::Flat(Space::Global)), mask),
        (SsboAtomic, 3) | (SsboAtomicSwap, 4) => match indices.atomic()? {
            Atomic::Exchange | Atomic::CompareExchange => {
                Action::Atomic(access(Memory::Storage), None)
            }
            Atomic::Combine(opcode) => Action::Atomic(access(Memory::Storage), Some(opcode)),
        },
        (GetSsboSize, 1) => Action::BufferSize,
        (StoreOutput, 2) => {
            Action::StoreOutput { base: indices.base(), component: indices.component(), mask }
        }
        (LoadParam, 0) => Action::Parameter {
            index: indices.parameter(),
            format: indices.result_format().unwrap_or(Format::Integer),
        },
        (Nop, _) => Action::Nothing,
        (CopyDeref, 2) => Action::Copy,
        (Discard | Terminate | Demote, 0) | (DiscardIf | TerminateIf | DemoteIf, 1) => {
            Action::Discard
        }
        (Result, 0 | 1) => Action::Result,
        (Alloc, 1) => Action::Heap(HeapAction::Allocate),
        (Free, 1) => Action::Heap(HeapAction::Free),
        (LoadHeap, 1) => Action::Heap(HeapAction::Load),
        (StoreHeap, 2) => Action::Heap(HeapAction::Store),
        (CheckedIdiv, 2) => Action::CheckedDivide,
        (CheckedInt2char, 1) => Action::CheckedCharacter,
        (Print, _) => Action::Print,
        (other, _) => Action::System(system_value(other)?),
    })
}

fn system_value(load: Intrinsic) -> Option<SystemValue> {
    use Intrinsic::*;
    Some(match load {
        LoadLocalInvocationIndex
        | LoadLocalInvocationId
        | LoadGlobalInvocationId
        | LoadGlobalInvocationIndex
        | LoadSubgroupInvocation => SystemValue::Lane,
        LoadWorkgroupId
        | LoadWorkgroupIdZeroBase
        | LoadBaseWorkgroupId
        | LoadBaseGlobalInvocationId
        | LoadSubgroupId => SystemValue::Zero,
        LoadSubgroupSize => SystemValue::LaneCount,
        _ => return None,
    })
}

fn class(variable: &Variable) -> Class {
    let system =
        variable.location.as_deref().and_then(|location| location.strip_prefix("(SYSTEM_VALUE_"));
    let name = system
        .and_then(|rest| rest.split([',', ')']).next())
        .map(|name| name.to_lowercase().replace("work_group", "workgroup"));
    name.and_then(|name| system_value(Intrinsic::named(&format!("load_{name}"))?))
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
                .indices()
                .stated(0)
                .map(|(_, text)| text)
                .filter(is_meaningful)
                .filter(|index| !index.starts_with("wrmask"))
                .collect();
            format!("@{} {}", intrinsic.name(), indices.join(", ")).trim_end().to_owned()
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
