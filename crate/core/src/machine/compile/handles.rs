//! Finds the values that serve as descriptors or as pointers. Seeded like other integers they would
//! often be equal, and two buffers that a driver takes to be apart would then be one.

use rustc_hash::FxHashSet;

use crate::ir::{Component, Function, Inst, Op, Operand, Table, TexRole, Value};
use crate::machine::action::{Action, Addressing, AtomicTarget, Region};
use crate::machine::step::ValueCode;
use crate::opcode::Family;

pub(super) fn handle_components(
    func: &Function,
    values: &Table<Value, ValueCode>,
) -> FxHashSet<Component> {
    let mut worklist = Vec::new();
    for (_, value) in func.placed() {
        for operand in handle_operands(func, &func[value], values[value].action) {
            worklist.extend(all_components(func, operand));
        }
    }
    let mut found = FxHashSet::default();
    while let Some(component) = worklist.pop() {
        if found.insert(component) {
            worklist.extend(sources(func, component));
        }
    }
    found
}

fn handle_operands(func: &Function, inst: &Inst, action: Action) -> Vec<Operand> {
    let (region, index) = match action {
        Action::LoadBytes(access) | Action::Atomic(AtomicTarget::Bytes(access), _) => {
            (access.region, 0)
        }
        Action::StoreBytes(access, _) => (access.region, 1),
        Action::LoadImage(access)
        | Action::StoreImage(access)
        | Action::Atomic(AtomicTarget::Image(access), _)
            if access.addressing == Addressing::Handle =>
        {
            return vec![inst.operands[0]];
        }
        _ => return texture_handles(inst),
    };
    let operand = inst.operands[index];
    let is_descriptor = func.operand_size(operand).width > 1;
    if region == Region::Global || is_descriptor { vec![operand] } else { Vec::new() }
}

fn texture_handles(inst: &Inst) -> Vec<Operand> {
    let mut handles = Vec::new();
    if let Op::Tex(tex) = &inst.op {
        for (role, &operand) in tex.roles.iter().zip(&inst.operands) {
            if matches!(role, TexRole::TextureHandle | TexRole::SamplerHandle) {
                handles.push(operand);
            }
        }
    }
    handles
}

/// The components that a handle is put together from. An offset that is added to it is none.
fn sources(func: &Function, component: Component) -> Vec<Component> {
    let inst = &func[component.value];
    if let Some(copied) = inst.copied_component(component.index) {
        return vec![copied];
    }
    let same_component = |operand: &Operand| operand.reads(component.index);
    match inst.family() {
        None if inst.is_phi() => inst.operands.iter().map(same_component).collect(),
        Some(Family::Bcsel) => inst.operands[1..].iter().map(same_component).collect(),
        Some(Family::Iadd) if inst.size.bits == 64 => {
            inst.operands.iter().map(same_component).collect()
        }
        Some(Family::Pack) => {
            inst.operands.iter().flat_map(|&operand| all_components(func, operand)).collect()
        }
        _ => Vec::new(),
    }
}

fn all_components(func: &Function, operand: Operand) -> impl Iterator<Item = Component> {
    (0..func.operand_size(operand).width).map(move |at| operand.reads(at))
}
