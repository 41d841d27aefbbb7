//! All that a shader declares outside its functions.

mod buffer;
mod buffers;
mod built_ins;
mod described;
mod members;
mod packing;
mod picture;
mod pictures;
mod stage;
mod varyings;

use phiscope_core::ir::{Constant, DerefStep, Mode, Module, Type, Var, Variable};
use phiscope_core::machine::has_default_buffer;
use phiscope_front_shader::bindings::{PLAIN_UNIFORMS, SET_STEP};

pub use built_ins::system_value;
pub use picture::{Dimension, Kind, Picture};
pub use stage::Stage;

use crate::literal::initial_value;
use crate::names::Names;
use crate::place::{Place, Sharing};
use crate::refusal::{Refusal, Remedy, Written};
use crate::types::{Structs, is_unsized};
use buffers::Buffers;
use described::Described;
use pictures::Pictures;
use varyings::Varyings;

pub struct Interface {
    pub stage: Stage,
    pub names: Names,
    pub structs: Structs,
    pub varyings: Varyings,
    pub buffers: Buffers,
    pub described: Described,
    pub pictures: Pictures,
    /// For each global, its name in GLSL.
    global_names: Vec<String>,
    is_used: Vec<bool>,
    uniform_block: String,
    has_zeroed_shared: bool,
}

impl Interface {
    pub fn of(module: &Module, stage: Stage, remedies: &[Remedy]) -> Written<Self> {
        let is_used = used_globals(module);
        let mut names = Names::default();
        let mut global_names = vec![String::new(); module.globals.len()];
        // An application finds a plain uniform by its name, so those have the first choice.
        let mut in_order: Vec<_> = module.globals.iter().enumerate().collect();
        in_order.sort_by_key(|(_, global)| global.mode != Mode::Uniform);
        for (index, global) in in_order {
            if !matches!(global.mode, Mode::Ubo | Mode::Ssbo | Mode::PushConst | Mode::System) {
                global_names[index] = names.take(&global.name, "global");
            }
        }

        let structs = Structs::of(module, &mut names);
        let varyings = Varyings::of(module, stage, &global_names, &is_used, &mut names)?;
        let described = Described::of(module, &structs, &mut names);
        let buffers = Buffers::of(module, remedies, &mut names)?;
        let pictures = Pictures::of(module, &global_names, buffers.bindings());
        let is_zeroed_shared = |global: &Variable| global.mode == Mode::Shared && is_zeroed(global);
        Ok(Self {
            stage,
            uniform_block: names.take(PLAIN_UNIFORMS, ""),
            names,
            structs,
            varyings,
            buffers,
            described,
            pictures,
            global_names,
            is_used,
            has_zeroed_shared: module.globals.iter().any(is_zeroed_shared),
        })
    }

    pub fn global(&self, module: &Module, index: u32) -> Written<Place> {
        let variable = &module.globals[index as usize];
        if let Some(place) = self.pictures.place_of_global(index) {
            return Ok(place);
        }
        let sharing = match variable.mode {
            Mode::System | Mode::ShaderIn | Mode::ShaderOut => {
                return self.varyings.place_of_global(variable, index, self.stage);
            }
            Mode::PushConst => return self.described.push_constants(&variable.ty),
            Mode::Uniform | Mode::Constant => Sharing::ReadOnly,
            Mode::ShaderTemp | Mode::FunctionTemp => Sharing::Private,
            Mode::Shared if self.stage == Stage::Compute => Sharing::Common,
            _ => {
                let Variable { mode, name, .. } = variable;
                return Err(Refusal::no_form(format_args!("the `{mode}` variable `{name}`")));
            }
        };
        Ok(Place::global(&self.global_names[index as usize], sharing, variable.ty.clone()))
    }

    /// In paragraphs.
    pub fn declarations(&self, module: &Module) -> Written<Vec<String>> {
        // A driver has then moved the plain uniforms to a buffer.
        let is_lowered = has_default_buffer(module);
        let mut constants = String::new();
        let mut uniforms = Vec::new();
        let mut variables = String::new();
        for (index, global) in module.globals.iter().enumerate() {
            let name = &self.global_names[index];
            match global.mode {
                Mode::Uniform if self.pictures.place_of_global(index as u32).is_some() => {}
                Mode::Uniform if let Some(id) = specialization_id(global) => {
                    let definition = self.definition(global, name)?;
                    constants += &format!("layout(constant_id = {id}) const {definition};\n");
                }
                // Mesa's linker moves constant arrays into uniforms, which no application knows of.
                Mode::Uniform
                    if !global.name.starts_with("constarray")
                        && (self.is_used[index] || !is_lowered) =>
                {
                    uniforms.push((global, name));
                }
                _ if !self.is_used[index] => {}
                Mode::Shared if is_zeroed(global) => {
                    let declarator = self.structs.declarator(&global.ty, name)?;
                    variables += &format!("shared {declarator} = {{}};\n");
                }
                Mode::Shared => {
                    variables += &format!("shared {};\n", self.definition(global, name)?)
                }
                Mode::Uniform | Mode::Constant | Mode::ShaderTemp | Mode::FunctionTemp => {
                    variables += &format!("{};\n", self.definition(global, name)?);
                }
                _ => {}
            }
        }

        let mut paragraphs = vec![self.stage.layout(module)?, constants];
        paragraphs.extend(self.structs.definitions()?);
        paragraphs.extend(self.buffers.declarations(module));
        paragraphs.extend(self.described.declarations(module, &self.structs)?);
        paragraphs.push(self.plain_uniforms(module, &uniforms)?);
        paragraphs.push(self.pictures.declarations(module, &self.structs)?);
        paragraphs.push(self.varyings.declarations(&self.structs)?);
        paragraphs.push(variables);
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        Ok(paragraphs)
    }

    fn definition(&self, global: &Variable, name: &str) -> Written<String> {
        if is_unsized(&global.ty) {
            return Err(Refusal::no_form(format_args!("the unsized array `{}`", global.name)));
        }
        let declarator = self.structs.declarator(&global.ty, name)?;
        let Some(initializer) = &global.initializer else { return Ok(declarator) };
        let value = initial_value(&global.name, &global.ty, initializer.constant(), &self.structs)?;
        Ok(format!("{declarator} = {value}"))
    }

    /// Vulkan has none, so they go in a block that has no name of its own.
    fn plain_uniforms(
        &self,
        module: &Module,
        uniforms: &[(&Variable, &String)],
    ) -> Written<String> {
        if uniforms.is_empty() {
            return Ok(String::new());
        }
        let binding = binding_qualifiers(module, self.pictures.free_binding());
        let mut block = format!("layout(std140, {binding}) uniform {} {{\n", self.uniform_block);
        for (uniform, name) in uniforms {
            block += &format!("    {};", self.structs.declarator(&uniform.ty, name)?);
            if let Some(default) = &uniform.initializer {
                let value = initial_value(name, &uniform.ty, default.constant(), &self.structs)?;
                block += &format!(" // In OpenGL it starts as {value}.");
            }
            block += "\n";
        }
        Ok(block + "};\n")
    }

    /// Those that no word of the text gives away.
    pub fn extensions(&self) -> Vec<&'static str> {
        let mut extensions = self.buffers.extensions();
        extensions.extend(self.pictures.extensions());
        if self.has_zeroed_shared {
            extensions.push("GL_EXT_null_initializer");
        }
        extensions
    }
}

fn used_globals(module: &Module) -> Vec<bool> {
    let mut is_used = vec![false; module.globals.len()];
    for func in &module.functions {
        for (_, value) in func.placed() {
            if let Some(deref) = func[value].as_deref()
                && let DerefStep::Var(Var::Global(index)) = deref.step
            {
                is_used[index as usize] = true;
            }
        }
    }
    is_used
}

fn is_zeroed(variable: &Variable) -> bool {
    variable.initializer.as_ref().is_some_and(|initializer| {
        matches!(initializer.constant(), Constant::Zeroed) || initializer.text().trim() == "null"
    })
}

fn specialization_id(variable: &Variable) -> Option<u32> {
    let text = variable.location.as_ref()?.text();
    let is_scalar = matches!(variable.ty, Type::Vector(_, size) if size.width == 1);
    let id = text.strip_prefix("(SPEC_CONSTANT_")?.strip_suffix(')')?.parse().ok();
    id.filter(|_| is_scalar && variable.initializer.is_some())
}

/// For the resource that has this number in the module.
fn binding_qualifiers(module: &Module, number: u64) -> String {
    let locations = module.globals.iter().filter_map(|global| global.location.as_ref());
    let mut namesakes = locations.filter(|location| location.binding() == Some(number));
    let stated = namesakes.find_map(|location| location.stated_set_and_binding());
    match stated.map_or((number / SET_STEP, number % SET_STEP), |(set, binding)| {
        (set.into(), binding.into())
    }) {
        (0, binding) => format!("binding = {binding}"),
        (set, binding) => format!("set = {set}, binding = {binding}"),
    }
}

/// Whether Mesa printed this word before the variable's type.
fn has_qualifier(variable: &Variable, word: &str) -> bool {
    let qualifiers = variable.qualifiers.as_deref().unwrap_or_default();
    qualifiers.split_whitespace().any(|qualifier| qualifier == word)
}
