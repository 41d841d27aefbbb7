//! The functions that work on a variable or on all memory: atomics, interpolation and barriers.

use std::rc::Rc;

use phiscope_core::ir::{Intrinsic, Mode};
use phiscope_front_shader::atomics::{self, atomic_of};
use phiscope_front_shader::barriers::barrier;
use phiscope_front_shader::place::{Address, Place};
use phiscope_front_shader::types::Type;
use phiscope_front_shader::{Leaves, Read, fragments};
use spirv::Scope::{self, Device, Subgroup, Workgroup};
use spirv::{MemorySemantics as Semantics, Op};

use super::rows::Pattern::{self, T, Variable, Void};
use super::rows::*;
use super::{Call, Overload};
use crate::Stage;
use Action::*;

#[derive(Clone, Copy)]
pub enum Action {
    /// For floats, signed integers and unsigned ones.
    Atomic([Op; 3]),
    Load,
    Store,
    Interpolate(Intrinsic),
    /// It also waits for the other lanes of the scope.
    ControlBarrier(Scope, Semantics),
    MemoryBarrier(Scope, Semantics),
    /// The arguments give the scopes and the semantics.
    StatedBarrier,
}

const BUFFERS: Semantics = Semantics::UNIFORM_MEMORY;
const SHARED: Semantics = Semantics::WORKGROUP_MEMORY;
const IMAGES: Semantics = Semantics::IMAGE_MEMORY;
const COUNTERS: Semantics = Semantics::ATOMIC_COUNTER_MEMORY;
const EVERYTHING: Semantics = BUFFERS.union(SHARED).union(IMAGES).union(COUNTERS);

const NUMBER: Types = NUMBERS.bits(&[32, 64]).widths(&[1]);
const INTEGER: Types = INTEGERS.bits(&[32, 64]).widths(&[1]);

#[rustfmt::skip]
static TABLE: &[Row<Action>] = &[
    Row("atomicLoad",  NUMBER, &[Variable, INT, INT, INT],    T,    Load),
    Row("atomicStore", NUMBER, &[Variable, T, INT, INT, INT], Void, Store),

    Row("interpolateAtCentroid", SINGLES, &[Variable],       T, Interpolate(Intrinsic::InterpDerefAtCentroid)),
    Row("interpolateAtSample",   SINGLES, &[Variable, INT],  T, Interpolate(Intrinsic::InterpDerefAtSample)),
    Row("interpolateAtOffset",   SINGLES, &[Variable, VEC2], T, Interpolate(Intrinsic::InterpDerefAtOffset)),

    Row("barrier",                     PLAIN, &[], Void, ControlBarrier(Workgroup, SHARED)),
    Row("memoryBarrier",               PLAIN, &[], Void, MemoryBarrier(Device, EVERYTHING)),
    Row("memoryBarrierAtomicCounter",  PLAIN, &[], Void, MemoryBarrier(Device, COUNTERS)),
    Row("memoryBarrierBuffer",         PLAIN, &[], Void, MemoryBarrier(Device, BUFFERS)),
    Row("memoryBarrierImage",          PLAIN, &[], Void, MemoryBarrier(Device, IMAGES)),
    Row("memoryBarrierShared",         PLAIN, &[], Void, MemoryBarrier(Device, SHARED)),
    Row("groupMemoryBarrier",          PLAIN, &[], Void, MemoryBarrier(Workgroup, EVERYTHING)),
    Row("subgroupBarrier",             PLAIN, &[], Void, ControlBarrier(Subgroup, EVERYTHING)),
    Row("subgroupMemoryBarrier",       PLAIN, &[], Void, MemoryBarrier(Subgroup, EVERYTHING)),
    Row("subgroupMemoryBarrierBuffer", PLAIN, &[], Void, MemoryBarrier(Subgroup, BUFFERS)),
    Row("subgroupMemoryBarrierImage",  PLAIN, &[], Void, MemoryBarrier(Subgroup, IMAGES)),
    Row("subgroupMemoryBarrierShared", PLAIN, &[], Void, MemoryBarrier(Subgroup, SHARED)),
    Row("memoryBarrier",               PLAIN, &[INT; 3], Void, StatedBarrier),
    Row("controlBarrier",              PLAIN, &[INT; 4], Void, StatedBarrier),
];

/// By the end of a name such as `atomicAdd` or `imageAtomicAdd`. `Nop` where floats have none.
pub fn atomic_ops(ending: &str) -> Option<[Op; 3]> {
    Some(match ending {
        "Add" => [Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd],
        "Min" => [Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin],
        "Max" => [Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax],
        "And" => [Op::Nop, Op::AtomicAnd, Op::AtomicAnd],
        "Or" => [Op::Nop, Op::AtomicOr, Op::AtomicOr],
        "Xor" => [Op::Nop, Op::AtomicXor, Op::AtomicXor],
        "Exchange" => [Op::AtomicExchange; 3],
        "CompSwap" => [Op::Nop, Op::AtomicCompareExchange, Op::AtomicCompareExchange],
        _ => return None,
    })
}

pub fn overloads(name: &str, arguments: &[Rc<Type>]) -> Option<Vec<Overload>> {
    let Some(ops) = name.strip_prefix("atomic").and_then(atomic_ops) else {
        return look_up(TABLE, name, arguments, super::Action::Memory);
    };
    let types = if ops[0] == Op::Nop { INTEGER } else { NUMBER };
    // The longer forms state a scope and semantics.
    let forms: [&[Pattern]; 2] = match ops[1] {
        Op::AtomicCompareExchange => {
            [&[Variable, T, T], &[Variable, T, T, INT, INT, INT, INT, INT]]
        }
        _ => [&[Variable, T], &[Variable, T, INT, INT, INT]],
    };
    let rows = forms.map(|parameters| Row("atomic", types, parameters, T, Atomic(ops)));
    look_up(&rows, "atomic", arguments, super::Action::Memory)
}

impl Action {
    pub fn emit(self, call: Call) -> Read<Leaves> {
        let mut results = Leaves::new();
        match self {
            Atomic(ops) => {
                let place = shared_place(&call)?;
                let op = call.choose(ops);
                let atomic = atomic_of(op).ok_or("it takes no floats")?;
                let data = &call.values[..data_count(op)];
                let size = call.result_size();
                results.push(atomics::update(call.builder, place, atomic, size, data)?);
            }
            Load => shared_place(&call)?.load(call.builder, &mut results)?,
            Store => shared_place(&call)?.store(call.builder, &call.values[..1])?,
            Interpolate(intrinsic) => {
                call.require_stage(Stage::Fragment)?;
                let input =
                    call.place.filter(|place| mode_of(&call, place) == Some(Mode::ShaderIn));
                let input = input.ok_or("its first argument must be an input of the shader")?;
                let mut operands = call.values;
                operands.insert(0, input.to_pointer(call.builder));
                results.push(fragments::interpolate(call.builder, intrinsic, operands)?);
            }
            ControlBarrier(scope, memory) | MemoryBarrier(scope, memory) => {
                if scope == Workgroup || memory == SHARED {
                    call.require_stage(Stage::Compute)?;
                }
                let execution = matches!(self, ControlBarrier(..)).then_some(scope);
                barrier(call.builder, execution, scope, memory | Semantics::ACQUIRE_RELEASE);
            }
            StatedBarrier => stated_barrier(call)?,
        }
        Ok(results)
    }
}

/// How many values an atomic takes after its address.
pub fn data_count(op: Op) -> usize {
    if op == Op::AtomicCompareExchange { 2 } else { 1 }
}

/// The variable of an atomic.
fn shared_place<'a>(call: &Call<'a>) -> Read<&'a Place> {
    let is_shared = |place: &&Place| matches!(mode_of(call, place), None | Some(Mode::Shared));
    let place = call.place.filter(is_shared);
    Ok(place.ok_or("its first argument must be in a buffer or in shared memory")?)
}

/// `None` in a buffer.
fn mode_of(call: &Call, place: &Place) -> Option<Mode> {
    let Address::Deref(deref) = place.address else { return None };
    Some(call.builder.func[deref].as_deref()?.mode.clone())
}

/// Its arguments are one scope or two, the kinds of memory, and the ordering.
fn stated_barrier(call: Call) -> Read {
    let (scope_values, semantics_values) = call.values.split_at(call.values.len() - 2);
    let mut scopes = Vec::new();
    for &value in scope_values {
        let scope = Scope::from_u32(call.constant(value, "scope")? as u32);
        scopes.push(scope.ok_or("its scope is unknown")?);
    }
    let mut semantics = Semantics::empty();
    for &value in semantics_values {
        semantics |= Semantics::from_bits_retain(call.constant(value, "semantics")? as u32);
    }
    let memory = scopes.remove(scopes.len() - 1);
    barrier(call.builder, scopes.pop(), memory, semantics);
    Ok(())
}
