//! The variables that the world outside the shader sees, and the numbers that runs know them by.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glsl_lang::ast::TypeQualifier;
use phiscope_core::front::Names;
use phiscope_core::ir::{self, Mode, Var, VariableLocation};
use phiscope_front_shader::Read;
use phiscope_front_shader::bindings::{Binding, number_bindings};
use phiscope_front_shader::bytes::Coherence;
use phiscope_front_shader::image::Image;
use phiscope_front_shader::types::{Shape, Type};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::constants::initializer_of;
use super::declarations::Declarator;
use super::interface::Locations;
use super::qualifiers::{Qualifiers, Storage};
use super::scopes::{Access, Variable};
use super::value::Value;
use crate::Stage;
use crate::types::is_opaque;

#[derive(Default)]
pub struct Globals {
    pub names: Names,
    pub locations: Locations,
    /// The buffers, textures and images, as they are declared.
    resources: Vec<Resource>,
    /// What `layout(…) uniform;` and `layout(…) buffer;` have said.
    pub uniform_defaults: Qualifiers,
    pub buffer_defaults: Qualifiers,
    pub workgroup_size: Option<[u32; 3]>,
    /// The `shared` variables that are declared so.
    pub volatile: Vec<Var>,
    /// The variables that hold constant arrays, by type and initializer.
    pub tables: FxHashMap<(ir::Type, String), Variable>,

    pub cube_channels: BTreeSet<String>,

    pub has_specialization: bool,
    /// While this is set, specialization constants give their defaults, and their ids go here.
    pub defaults_read: Option<BTreeSet<u32>>,
    pub frozen: BTreeSet<u32>,
}

struct Resource {
    set: u32,
    binding: Option<u32>,
    is_array: bool,
}

impl Resource {
    fn usual_number(&self) -> u64 {
        Binding { set: self.set, binding: self.binding.unwrap_or(0) }.usual_number()
    }
}

impl Globals {
    /// By position. A resource with no binding takes the first that is free in its set.
    pub fn unusual_resource_numbers(&self) -> BTreeMap<usize, u64> {
        let mut taken = BTreeMap::new();
        for &Resource { set, binding, is_array } in &self.resources {
            if let Some(binding) = binding {
                *taken.entry(Binding { set, binding }).or_default() |= is_array;
            }
        }
        let mut bindings = Vec::new();
        let mut next_free = BTreeMap::new();
        for &Resource { set, binding, is_array } in &self.resources {
            if let Some(binding) = binding {
                bindings.push(Binding { set, binding });
                continue;
            }
            let free = next_free.entry(set).or_insert(Binding { set, binding: 0 });
            while taken.contains_key(free) {
                free.binding += 1;
            }
            taken.insert(*free, is_array);
            bindings.push(*free);
        }
        let numbers = number_bindings(&taken);
        let mut unusual = BTreeMap::new();
        for (position, binding) in bindings.iter().enumerate() {
            let number = numbers.get(binding).copied().unwrap_or(binding.usual_number());
            if number != self.resources[position].usual_number() {
                unusual.insert(position, number);
            }
        }
        unusual
    }
}

impl Lowering<'_> {
    /// Makes its name unique.
    pub fn add_global(
        &mut self,
        mut declared: ir::Variable,
        ty: Rc<Type>,
        access: Access,
    ) -> Variable {
        declared.name = self.globals.names.unique_beside(&declared.name, &self.body.names);
        let mode = declared.mode.clone();
        self.module.globals.push(declared);
        Variable { var: Var::Global(self.module.globals.len() as u32 - 1), mode, ty, access }
    }

    pub fn resource_number(&mut self, qualifiers: &Qualifiers, ty: &Type) -> u64 {
        let is_array = matches!(ty.shape, Shape::Array { .. });
        let resource =
            Resource { set: qualifiers.set.unwrap_or(0), binding: qualifiers.binding, is_array };
        let usual = resource.usual_number();
        let unusual = self.known.resource_numbers.get(&self.globals.resources.len()).copied();
        if let (Some(number), Some(_)) = (unusual, resource.binding) {
            self.note(format!("this binding has the number {number}, as {usual} is taken"));
        }
        self.globals.resources.push(resource);
        unusual.unwrap_or(usual)
    }

    pub fn outside_variable(
        &mut self,
        declarator: &Declarator,
        storage: Storage,
    ) -> Read<Variable> {
        let Declarator { name, ty, qualifiers, initializer } = declarator;
        let name = name.as_str();
        match storage {
            Storage::Uniform => match self.declared_value(declarator)? {
                Some(default) => self.uniform_with_default(name, default),
                None => self.uniform(name, ty.clone(), qualifiers),
            },
            _ if initializer.is_some() => Err(format!("`{name}` cannot have an initializer")),
            Storage::In | Storage::Out => {
                self.interface_variable(name, ty.clone(), qualifiers, storage == Storage::Out)
            }
            Storage::Shared if self.stage() == Stage::Compute => {
                let declared = ir::Variable::new(name, ty.name.clone(), Mode::Shared);
                let variable = self.add_global(declared, ty.clone(), Access::Shared);
                if qualifiers.coherence == Coherence::Volatile {
                    self.globals.volatile.push(variable.var);
                }
                Ok(variable)
            }
            Storage::Shared => Err("only a compute shader has `shared` variables".into()),
            Storage::Buffer => Err("`buffer` needs a block, as in `buffer Data { … };`".into()),
            Storage::InOut => Err("an `inout` variable outside a function is not supported".into()),
        }
    }

    pub fn uniform_with_default(&mut self, name: &str, value: Value) -> Read<Variable> {
        let mut declared = ir::Variable::new(name, value.ty.name.clone(), Mode::Uniform);
        declared.initializer = initializer_of(&value);
        if declared.initializer.is_none() {
            return Err(
                "a uniform's initializer must be constant, and a struct is not supported".into()
            );
        }
        Ok(self.add_global(declared, value.ty, Access::ReadOnly("a uniform")))
    }

    /// One that is in no block.
    pub fn uniform(&mut self, name: &str, ty: Rc<Type>, qualifiers: &Qualifiers) -> Read<Variable> {
        let ty = with_format(ty, qualifiers.format.unwrap_or(0));
        let mut declared = ir::Variable::new(name, ty.name.clone(), ty.uniform_mode());
        if is_opaque(&ty) {
            let number = self.resource_number(qualifiers, &ty);
            declared.location = Some(resource_location(qualifiers, number));
            declared.qualifiers = ty.without_arrays().image.and_then(|image| {
                image.qualifiers(qualifiers.is_read_only, qualifiers.is_write_only)
            });
        }
        Ok(self.add_global(declared, ty, Access::ReadOnly("a uniform")))
    }

    /// Qualifiers with no variable, such as `layout(local_size_x = 8) in;`.
    pub fn defaults(&mut self, written: &TypeQualifier) -> Read {
        let qualifiers = self.qualifiers(Some(written))?;
        let defaults = match qualifiers.storage {
            Some(Storage::Uniform) => &mut self.globals.uniform_defaults,
            Some(Storage::Buffer) => &mut self.globals.buffer_defaults,
            _ => return self.set_workgroup_size(qualifiers.local_size),
        };
        defaults.packing = qualifiers.packing.or(defaults.packing);
        defaults.is_row_major = qualifiers.is_row_major.or(defaults.is_row_major);
        Ok(())
    }

    fn set_workgroup_size(&mut self, stated: [Option<u32>; 3]) -> Read {
        if stated == [None; 3] {
            return Ok(());
        }
        if self.stage() != Stage::Compute {
            return Err(format!("a {} shader has no workgroup", self.stage().name()));
        }
        if stated.contains(&Some(0)) {
            return Err("a workgroup's size cannot be 0".into());
        }
        let size = self.globals.workgroup_size.get_or_insert([1; 3]);
        for (length, stated) in size.iter_mut().zip(stated) {
            *length = stated.unwrap_or(*length);
        }
        Ok(())
    }
}

pub fn resource_location(qualifiers: &Qualifiers, number: u64) -> VariableLocation {
    match qualifiers.binding {
        Some(binding) => Binding { set: qualifiers.set.unwrap_or(0), binding }.location(number),
        None => VariableLocation::of_buffer(number),
    }
}

/// Gives an image, or each in an array, the format that its variable is declared with.
fn with_format(ty: Rc<Type>, format: u32) -> Rc<Type> {
    match (&ty.shape, ty.image) {
        (Shape::Array { element, length, .. }, _) if is_opaque(&ty) => {
            let known_length = Some(*length).filter(|&length| length != 0);
            Rc::new(Type::array(with_format(element.clone(), format), known_length, None))
        }
        (_, Some(image)) if format != 0 => {
            Rc::new(Type::of_image(Image { format, ..image }, "image"))
        }
        _ => ty,
    }
}
