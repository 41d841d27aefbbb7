//! Which texture, image or buffer a module means, before and after these are lowered.
//!
//! A texture or an image is known by its binding. A driver renumbers those as it lowers derefs to
//! *units*, so the second of two modules takes its numbers from the first, by their names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::oracle::key_of;
use super::space::Space;
use crate::ir::{DerefStep, Inst, Mode, Module, Type, Variable, VariableLocation, without_number};

#[derive(Clone, Default)]
pub(crate) struct Resources {
    /// By the variable's index among the globals.
    declared: FxHashMap<u32, Declared>,
    /// Whether buffer 0 holds the plain uniforms, so that the shader's own buffers start at 1.
    pub(super) has_default_buffer: bool,
    /// Whether a texture is a member of a struct, where it has no binding and goes by its path.
    pub(super) has_texture_in_struct: bool,
    buffers: Vec<Buffer>,
}

/// Vulkan numbers a buffer by its binding, and GL by its place among the shader's own, in an
/// order that differs between releases.
#[derive(Clone)]
struct Buffer {
    is_storage: bool,
    /// Those of its variable and of its block.
    names: [String; 2],
    binding: u64,
    /// As the module's instructions have it, and as runs have it.
    index: u64,
    number: u64,
}

#[derive(Clone)]
struct Declared {
    kind: ResourceKind,
    name: String,
    binding: Option<u64>,
    elements: u64,
    /// Of the first element.
    number: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ResourceKind {
    Texture,
    Image,
}

impl Resources {
    pub fn of(module: &Module) -> Self {
        let mut declared = FxHashMap::default();
        for (variable, index) in module.globals.iter().zip(0..) {
            if let Some(resource) = Declared::of(variable) {
                declared.insert(index, resource);
            }
        }
        let has_default_buffer = has_default_buffer(module);
        let buffers = module
            .globals
            .iter()
            .filter_map(|variable| Buffer::of(variable, has_default_buffer))
            .collect();
        let mut resources = Self {
            declared,
            has_default_buffer,
            has_texture_in_struct: has_texture_in_struct(module),
            buffers,
        };
        resources.number_by_unique_bindings();
        resources
    }

    pub fn numbered_like(mut self, other: &Self) -> Self {
        for resource in self.declared.values_mut() {
            let mut namesakes = other.declared.values().filter(|known| known.name == resource.name);
            if let (Some(only), None) = (namesakes.next(), namesakes.next()) {
                resource.number = only.number;
            }
        }
        let mut renumbered = self.buffers.clone();
        for buffer in &mut renumbered {
            buffer.number = buffer.number_among(&other.buffers).unwrap_or(buffer.number);
        }
        // Until GL has given out its indices, all are 0, and say nothing.
        let is_one_to_one = |one: &Buffer| {
            let mut same_kind =
                renumbered.iter().filter(|other| other.is_storage == one.is_storage);
            same_kind.all(|other| (other.index == one.index) == (other.number == one.number))
        };
        if renumbered.iter().all(is_one_to_one) {
            self.buffers = renumbered;
        }
        self
    }

    pub(super) fn of_variable(&self, global: u32) -> Option<u64> {
        Some(self.declared.get(&global)?.number)
    }

    pub(super) fn of_unit(&self, kind: ResourceKind, unit: u64) -> u64 {
        let mut holders = self.declared.values().filter_map(|known| known.element_at(kind, unit));
        match (holders.next(), holders.next()) {
            (Some(only), None) => only,
            _ => unit,
        }
    }

    /// Counts the shader's own buffers from 0.
    pub(super) fn uniform_buffer(&self, index: u64) -> Space {
        match index.checked_sub(self.has_default_buffer.into()) {
            Some(own) => Space::Uniform(self.buffer(false, own)),
            None => Space::PLAIN_UNIFORMS,
        }
    }

    pub(super) fn storage_buffer(&self, index: u64) -> u64 {
        self.buffer(true, index)
    }

    fn buffer(&self, is_storage: bool, index: u64) -> u64 {
        let mut all = self.buffers.iter();
        let declared = all.find(|buffer| buffer.is_storage == is_storage && buffer.index == index);
        declared.map_or(index, |buffer| buffer.number)
    }

    /// GLSL leaves all bindings at 0 unless the shader sets them.
    fn number_by_unique_bindings(&mut self) {
        let all: Vec<_> = self.declared.values().map(|known| (known.kind, known.binding)).collect();
        for resource in self.declared.values_mut() {
            let sharers = all.iter().filter(|&&other| other == (resource.kind, resource.binding));
            if let Some(binding) = resource.binding
                && sharers.count() == 1
            {
                resource.number = binding;
            }
        }
    }
}

impl Buffer {
    /// The number of the one buffer there that has its name, or its block's, or else its binding.
    fn number_among(&self, others: &[Self]) -> Option<u64> {
        let tests: [&dyn Fn(&Self) -> bool; 3] = [
            &|other| other.names == self.names,
            &|other| other.names[1] == self.names[1] && other.binding == self.binding,
            &|other| other.binding == self.binding,
        ];
        tests.into_iter().find_map(|is_twin| {
            let twins =
                others.iter().filter(|other| other.is_storage == self.is_storage && is_twin(other));
            let numbers: BTreeSet<_> = twins.map(|twin| twin.number).collect();
            numbers.first().copied().filter(|_| numbers.len() == 1)
        })
    }

    fn of(variable: &Variable, has_default_buffer: bool) -> Option<Self> {
        let is_storage = match variable.mode {
            Mode::Ssbo => true,
            Mode::Ubo => false,
            _ => return None,
        };
        let location = variable.location.as_ref()?;
        let shift = u64::from(has_default_buffer && !is_storage);
        let binding = location.binding()?.checked_sub(shift)?;
        let index = location.index_in_gl().unwrap_or(binding + shift).checked_sub(shift)?;
        let names = [variable.name.clone(), variable.ty.to_string()];
        Some(Self { is_storage, names, binding, index, number: index })
    }
}

impl ResourceKind {
    fn of(ty: &Type, mode: &Mode) -> Option<Self> {
        let base = match ty {
            Type::Array(array) => &array.base,
            other => other,
        };
        let Type::Named(type_name) = base else { return None };
        let is_texture = ["sampler", "texture"].iter().any(|word| type_name.contains(word));
        Some(match mode {
            Mode::Image => Self::Image,
            Mode::Uniform if type_name.contains("image") => Self::Image,
            Mode::Uniform if is_texture => Self::Texture,
            _ => return None,
        })
    }
}

impl Declared {
    fn of(variable: &Variable) -> Option<Self> {
        let kind = ResourceKind::of(&variable.ty, &variable.mode)?;
        Some(Self {
            kind,
            name: without_number(&variable.name).into(),
            binding: variable.location.as_ref().and_then(VariableLocation::binding),
            elements: variable.ty.length().unwrap_or(1),
            number: key_of(&variable.name),
        })
    }

    fn element_at(&self, kind: ResourceKind, unit: u64) -> Option<u64> {
        let element = unit.checked_sub(self.binding?)?;
        (self.kind == kind && element < self.elements).then(|| self.number.wrapping_add(element))
    }
}

fn has_texture_in_struct(module: &Module) -> bool {
    let insts = module.functions.iter().flat_map(|func| func.insts.values());
    insts.filter_map(Inst::as_deref).any(|deref| {
        matches!(deref.step, DerefStep::Field(_))
            && ResourceKind::of(&deref.ty, &deref.mode).is_some()
    })
}

/// Whether a driver has put the plain uniforms in buffer 0.
pub fn has_default_buffer(module: &Module) -> bool {
    if module.header_value("first_ubo_is_default_ubo") == Some("true") {
        return true;
    }
    // Mesa 22 does not print that flag. It counts the buffer, and gives none of its own binding 0.
    let is_gl = module.header_value("name").is_some_and(|name| name.starts_with("GLSL"));
    let mut buffers = module.globals.iter().filter(|variable| variable.mode == Mode::Ubo);
    let has_first = buffers.any(|buffer| {
        let binding = buffer.location.as_ref().and_then(VariableLocation::binding);
        binding == Some(0) && buffer.name != "uniform_0"
    });
    is_gl && module.header_value("ubos").is_some() && !has_first
}
