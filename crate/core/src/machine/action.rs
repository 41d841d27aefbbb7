//! What the machines do for an instruction. It is decided once, before any run.

use super::class::Class;
use super::oracle::key_of;
use super::outcome::Space;
use crate::ir::{
    Atomic, Deref, DerefStep, Effect, Format, Function, Inst, Intrinsic, IntrinsicOp, Module, Op,
    SystemValue, Uniformity, Var,
};
use crate::opcode::Opcode;

#[derive(Clone, Copy, Default)]
pub(super) enum Action {
    /// Its result is undefined, if it has one.
    #[default]
    Nothing,
    Const,
    Alu(Opcode),
    Deref(DerefAction),
    Load,
    /// With its write mask.
    Store(u16),
    /// Of the function with this index.
    Call(usize),
    Copy,
    LoadBytes(ByteAccess),
    /// With its write mask.
    StoreBytes(ByteAccess, u16),
    /// With the opcode that combines the old value and the operand. `None` exchanges them.
    Atomic(ByteAccess, Option<Opcode>),
    BufferSize,
    StoreOutput(OutputAccess),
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
pub(super) enum DerefAction {
    Variable(Var, Class),
    /// Of something that is no pointer, such as a descriptor, or else no change at all.
    Cast(Class),
    /// Of an array or a struct.
    Element,
    /// Of a vector.
    Component,
}

/// The address is the last operand, shifted left and then added to the base.
#[derive(Clone, Copy)]
pub(super) struct ByteAccess {
    pub memory: Memory,
    pub base: u64,
    pub shift: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Memory {
    /// An operand says which buffer.
    Storage,
    Uniform,
    /// Each lane has its own.
    Scratch,
    Flat(Space),
}

#[derive(Clone, Copy)]
pub(super) struct OutputAccess {
    pub base: u64,
    pub first_component: u8,
    pub mask: u16,
}

#[derive(Clone, Copy)]
pub(super) enum HeapAction {
    Allocate,
    Free,
    Load,
    Store,
}

/// What is known of an operation that the machines cannot compute.
#[derive(Clone, Copy)]
pub(super) struct Opaque {
    /// Stands for its [`operation_name`].
    pub key: u64,
    pub first_component: u8,
    pub has_effect: bool,
    pub differs_by_lane: bool,
    pub involves_other_lanes: bool,
    /// Each component of the result depends on the same component of each operand.
    pub is_componentwise: bool,
}

impl Action {
    pub fn of(module: &Module, func: &Function, inst: &Inst) -> Self {
        let modelled = match &inst.op {
            // A phi is written on entering its block.
            Op::Undef | Op::Phi => Some(Self::Nothing),
            Op::Const(_) => Some(Self::Const),
            Op::Alu(opcode, _) => Some(Self::Alu(*opcode)),
            Op::Deref(deref) => Some(Self::Deref(deref_action(module, func, inst, deref))),
            Op::Load { .. } => Some(Self::Load),
            Op::Store { mask, .. } => Some(Self::Store(*mask)),
            Op::Call(callee) => module.function_named(callee).map(Self::Call),
            Op::Intrinsic(intrinsic) => intrinsic_action(intrinsic, inst),
            Op::Tex(_) | Op::UnknownAlu(_) => None,
        };
        modelled.unwrap_or_else(|| Self::Opaque(Opaque::of(func, inst)))
    }
}

fn deref_action(module: &Module, func: &Function, inst: &Inst, deref: &Deref) -> DerefAction {
    match deref.step {
        DerefStep::Var(var) => {
            DerefAction::Variable(var, Class::of_variable(module.variable(func, var)))
        }
        DerefStep::Cast(_) => DerefAction::Cast(Class::of_mode(&deref.mode)),
        DerefStep::Array if points_to_vector(&func[inst.operands[0].value]) => {
            DerefAction::Component
        }
        _ => DerefAction::Element,
    }
}

fn points_to_vector(inst: &Inst) -> bool {
    inst.as_deref().is_some_and(|deref| deref.ty.as_vector().is_some())
}

/// `None` for one that is not modelled, or that has not the usual number of operands.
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
        (StoreOutput, 2) => Action::StoreOutput(OutputAccess {
            base: indices.base(),
            first_component: indices.component(),
            mask,
        }),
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
        (other, _) => Action::System(SystemValue::loaded_by(other)?),
    })
}

impl Opaque {
    fn of(func: &Function, inst: &Inst) -> Self {
        let mut opaque = Self {
            key: key_of(&operation_name(inst)),
            first_component: 0,
            has_effect: inst.effect() == Effect::Writes,
            differs_by_lane: false,
            involves_other_lanes: false,
            is_componentwise: matches!(inst.op, Op::UnknownAlu(_)) && has_one_width(func, inst),
        };
        if let Some(intrinsic) = inst.as_intrinsic() {
            opaque.first_component = intrinsic.indices().component();
            opaque.differs_by_lane = intrinsic.uniformity() == Uniformity::Divergent;
            opaque.involves_other_lanes = intrinsic.is_cross_lane();
        }
        opaque
    }
}

fn has_one_width(func: &Function, inst: &Inst) -> bool {
    inst.operands.iter().all(|&operand| func.operand_size(operand).width == inst.size.width)
}

/// An operation's name, with the indices that say which thing it reads or does.
pub(super) fn operation_name(inst: &Inst) -> String {
    match &inst.op {
        Op::Intrinsic(intrinsic) => intrinsic_name(intrinsic),
        Op::Tex(tex) => {
            let roles: Vec<_> = tex.roles.iter().map(ToString::to_string).collect();
            format!("{} ({}) {}", tex.name(), roles.join(", "), tex.details.join(", "))
        }
        Op::UnknownAlu(name) => name.trim_end_matches('!').to_string(),
        Op::Call(callee) => format!("call {callee}"),
        _ => String::new(),
    }
}

fn intrinsic_name(intrinsic: &IntrinsicOp) -> String {
    let mut meaningful = Vec::new();
    for (index, text) in intrinsic.indices().stated(0) {
        if !index.is_hint() {
            meaningful.push(text);
        }
    }
    format!("@{} {}", intrinsic.name(), meaningful.join(", ")).trim_end().to_owned()
}
