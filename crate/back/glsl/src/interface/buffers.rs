//! All memory that is reached by byte offsets: buffers, push constants, and lowered shared memory.

use std::collections::BTreeMap;

use phiscope_core::ir::{Function, Inst, Module, Scalar};

use super::buffer::{Buffer, memory_of};
use crate::address::{Action, Address, Memory};
use crate::body::type_of_atomic;
use crate::inference::{Node, Types};
use crate::names::Names;
use crate::refusal::{Remedy, Written};

#[derive(Default)]
pub struct Buffers {
    all: BTreeMap<Memory, Buffer>,
    has_float_atomics: bool,
}

impl Buffers {
    pub fn of(module: &Module, remedies: &[Remedy], names: &mut Names) -> Written<Self> {
        let mut buffers = Self::default();
        let mut add = |all: &mut BTreeMap<_, _>, memory| {
            let as_words = remedies.contains(&Remedy::AsWords(memory));
            all.entry(memory).or_insert_with(|| Buffer::new(module, memory, as_words, names));
        };
        for global in module.globals.iter().filter(|global| global.layout.is_some()) {
            if let Some(memory) = memory_of(module, global) {
                add(&mut buffers.all, memory);
            }
        }
        for func in &module.functions {
            for (_, value) in func.placed() {
                let inst = &func[value];
                buffers.has_float_atomics |= type_of_atomic(inst) == Some(Scalar::Float);
                let Some(Ok(address)) = Address::of(func, inst) else { continue };
                add(&mut buffers.all, address.memory);
                if let Some(buffer) = buffers.all.get_mut(&address.memory) {
                    let noted = buffer.note_access(module, func, inst, &address);
                    noted.map_err(|refusal| refusal.at(inst.span))?;
                }
            }
        }
        Ok(buffers)
    }

    pub fn bindings(&self) -> Vec<u64> {
        self.all.values().filter_map(|buffer| buffer.binding).collect()
    }

    /// Floats if nothing else is moved. An atomic needs the very type that it works on.
    pub fn choose_types_of_words(&mut self, module: &Module, types: &Types) {
        let mut best = BTreeMap::new();
        for (function, func) in module.functions.iter().enumerate() {
            for (_, value) in func.placed() {
                let inst = &func[value];
                let Some(Ok(address)) = Address::of(func, inst) else { continue };
                let moved = match address.action {
                    Action::Store if func[inst.operands[0].value].is_literal() => continue,
                    Action::Store => inst.operands[0].value,
                    Action::Load | Action::Atomic(_) => value,
                    Action::Size => continue,
                };
                let scalar = types.of(Node::Value(function, moved));
                let claim = match type_of_atomic(inst) {
                    Some(needed) => (2, needed),
                    None if matches!(address.action, Action::Atomic(_))
                        && scalar == Scalar::Float =>
                    {
                        (1, Scalar::Uint)
                    }
                    None => (u8::from(scalar != Scalar::Float), scalar),
                };
                let so_far = best.entry(address.memory).or_insert(claim);
                if claim.0 > so_far.0 {
                    *so_far = claim;
                }
            }
        }
        for (memory, buffer) in &mut self.all {
            if let Some(&(_, scalar)) = best.get(memory) {
                buffer.word = scalar;
            }
        }
    }

    pub fn get(&self, memory: Memory) -> &Buffer {
        &self.all[&memory]
    }

    /// What the member holds that is accessed, in a buffer that has members.
    pub fn member_type(&self, func: &Function, inst: &Inst, address: &Address) -> Option<Scalar> {
        let buffer = self.all.get(&address.memory).filter(|buffer| buffer.has_members())?;
        let size = address.moved_size(func, inst).scalar();
        let (scalar, _) = buffer.place(inst, address, 0, size).ok()?.ty.as_vector()?;
        Some(scalar)
    }

    pub fn declarations(&self, module: &Module) -> Vec<String> {
        self.all.values().map(|buffer| buffer.declaration(module)).collect()
    }

    pub fn extensions(&self) -> Vec<&'static str> {
        let mut extensions: Vec<_> = self.all.values().filter_map(Buffer::extension).collect();
        if self.has_float_atomics {
            extensions.push("GL_EXT_shader_atomic_float");
        }
        extensions
    }
}
