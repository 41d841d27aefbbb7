//! Variables, and the buffers and textures that they stand for.

use std::rc::Rc;
use std::sync::Arc;

use phiscope_core::ir::{self, Mode, Var, Variable, VariableLocation};
use phiscope_front_shader::bindings::{Binding, PLAIN_UNIFORMS, SET_STEP};
use phiscope_front_shader::bytes::{Bytes, Coherence};
use phiscope_front_shader::initializer::initializer;
use phiscope_front_shader::layout::layout_of;
use phiscope_front_shader::place::{MemberVariable, Place};
use phiscope_front_shader::space::{Memory, Space};
use phiscope_front_shader::types::{Member, Shape, Type};
use rspirv::spirv::Decoration;

use super::{Initializer, Translator};
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn declare_variable(&mut self, instruction: &Instruction) -> Read {
        let id = instruction.result;
        let (space, ty) = self.pointee(&*self.ty(instruction.ty)?)?;
        let is_built_in = self.annotations.has(Subject::Id(id), Decoration::BuiltIn);
        let initial = instruction.operands.get(1).copied();
        let meaning = match space {
            Space::Variables(_) if self.body.is_some() => {
                let var = self.declare_local(&self.name_of(id), &ty)?;
                Meaning::Variable { var, mode: Mode::FunctionTemp, ty }
            }
            Space::Variables(Mode::ShaderOut) => self.declare_interface(id, true, ty)?,
            Space::Variables(Mode::ShaderIn) => self.declare_interface(id, false, ty)?,
            // Some compilers of kernels keep built-ins in constant or global memory.
            _ if is_built_in => self.declare_interface(id, false, ty)?,
            Space::Variables(mode) => self.declare_global(instruction, mode, ty)?,
            Space::Bytes(Memory::Uniform) if ty.name == ir::Type::Named(PLAIN_UNIFORMS.into()) => {
                Meaning::Place(self.declare_plain_uniforms(ty))
            }
            Space::Bytes(memory) => Meaning::Place(self.declare_buffer(instruction, memory, ty)?),
        };
        let is_declared_with_value = match meaning {
            Meaning::Variable { var: Var::Global(index), .. } => {
                self.module.globals[index as usize].initializer.is_some()
            }
            _ => false,
        };
        self.define(instruction, meaning)?;

        match initial {
            Some(value) if self.body.is_some() => self.store_ids(id, value)?,
            Some(value) if !is_declared_with_value => {
                self.initializers.push(Initializer {
                    variable: id,
                    value,
                    span: instruction.span(),
                });
            }
            _ => {}
        }
        Ok(())
    }

    pub fn name_of(&self, id: Id) -> String {
        match self.annotations.name(Subject::Id(id)) {
            Some(name) => name.to_owned(),
            None => format!("v{id}"),
        }
    }

    pub fn declare_local(&mut self, name: &str, ty: &Type) -> Read<Var> {
        let body = self.body.as_mut().ok_or("it stands outside any function")?;
        let name = body.variable_names.unique_beside(name, &self.variable_names);
        Ok(Var::Local(self.builder.declare_local(&name, ty.name.clone())))
    }

    /// Makes its name unique.
    pub fn add_global(&mut self, mut variable: Variable) -> Var {
        variable.name = self.variable_names.unique(&variable.name);
        self.module.globals.push(variable);
        Var::Global(self.module.globals.len() as u32 - 1)
    }

    fn declare_global(
        &mut self,
        instruction: &Instruction,
        mode: Mode,
        ty: Rc<Type>,
    ) -> Read<Meaning> {
        let id = instruction.result;
        let is_initialized = instruction.operands.len() > 1;
        let is_handle = matches!(ty.without_arrays().shape, Shape::Handle);
        let mut variable = Variable::new(self.name_of(id), ty.name.clone(), mode);
        match variable.mode {
            Mode::Uniform | Mode::Image if is_handle => {
                let number = self.binding_number(instruction)?;
                variable.location = Some(self.location(id, number));
                variable.qualifiers = self.image_qualifiers(id, &ty);
            }
            // A kernel's constant. Each lane fills a copy of its own, so that none races.
            Mode::Uniform if is_initialized && self.annotations.is_kernel() => {
                variable.mode = Mode::ShaderTemp;
            }
            // OpenGL's default for a uniform, which the application may replace.
            Mode::Uniform if is_initialized => {
                self.spend(&ty)?;
                let default = self.constant_leaves(instruction.operands[1]);
                variable.initializer = default.and_then(|leaves| initializer(&ty, &leaves));
            }
            Mode::FunctionTemp => variable.mode = Mode::ShaderTemp,
            // SPIR-V allows no other first value for shared memory.
            Mode::Shared if is_initialized => {
                variable.initializer = Some(ir::Initializer::parse("null", &variable.ty));
            }
            _ => {}
        }
        let mode = variable.mode.clone();
        Ok(Meaning::Variable { var: self.add_global(variable), mode, ty })
    }

    fn image_qualifiers(&self, id: Id, ty: &Type) -> Option<String> {
        let has = |decoration| self.annotations.has(Subject::Id(id), decoration);
        let image = ty.without_arrays().image?;
        image.qualifiers(has(Decoration::NonWritable), has(Decoration::NonReadable))
    }

    fn declare_plain_uniforms(&mut self, block: Rc<Type>) -> Place {
        let mut variables = Vec::new();
        if let Shape::Struct { members, .. } = &block.shape {
            for Member { name, ty, .. } in members {
                let var = self.add_global(Variable::new(name, ty.name.clone(), Mode::Uniform));
                variables.push(MemberVariable { var, mode: Mode::Uniform, ty: ty.clone() });
            }
        }
        Place::of_split_block(variables.into(), block)
    }

    /// No instruction uses the variable. It tells which buffer has which number, name and layout.
    fn declare_buffer(
        &mut self,
        instruction: &Instruction,
        memory: Memory,
        ty: Rc<Type>,
    ) -> Read<Place> {
        let id = instruction.result;
        let memory = if ty.is_buffer_block() { Memory::Storage } else { memory };
        let mode = match memory {
            Memory::Uniform => Mode::Ubo,
            Memory::PushConstants => Mode::PushConst,
            Memory::Storage | Memory::Physical => Mode::Ssbo,
        };
        let number = self.binding_number(instruction)?;
        let is_bound = self.annotations.has(Subject::Id(id), Decoration::Binding);
        let block = if is_bound { ty.without_arrays() } else { &ty };

        let mut variable = Variable::new(self.name_of(id), ty.name.clone(), mode);
        if memory != Memory::PushConstants {
            variable.location = Some(self.location(id, number));
        }
        variable.layout = layout_of(block, None, &mut self.layout_budget).map(Arc::new);
        self.add_global(variable);

        let start = if is_bound {
            Bytes::of_binding(memory, number)
        } else {
            Bytes::start_of(memory, number)
        };
        let start = start.with_coherence(self.coherence_of(id, &ty));
        Ok(Place::in_buffer(start, ty))
    }

    /// What one member asks for holds for the whole buffer.
    fn coherence_of(&self, variable: Id, ty: &Type) -> Coherence {
        let mut subjects = vec![Subject::Id(variable)];
        if let Shape::Struct { id, members, .. } = &ty.without_arrays().shape {
            subjects.extend((0..members.len() as u32).map(|index| Subject::Member(*id, index)));
        }
        let has =
            |decoration| subjects.iter().any(|&subject| self.annotations.has(subject, decoration));
        if has(Decoration::Volatile) {
            Coherence::Volatile
        } else if has(Decoration::Coherent) {
            Coherence::Coherent
        } else {
            Coherence::None
        }
    }

    fn location(&self, variable: Id, number: u64) -> VariableLocation {
        match self.annotations.binding(variable) {
            Some(binding) => binding.location(number),
            None => VariableLocation::of_buffer(number),
        }
    }

    fn binding_number(&mut self, variable: &Instruction) -> Read<u64> {
        let id = variable.result;
        let Some(binding) = self.annotations.binding(id) else {
            // A kernel's global variables have no binding, so each goes in a set of its own.
            return Ok(u64::from(id) * SET_STEP);
        };
        let number = self.survey.binding_numbers.get(&binding);
        let number = *number.ok_or("the module has more bindings than phiscope has numbers for")?;
        let usual = binding.usual_number();
        if number != usual {
            let Binding { set, binding } = binding;
            let note = format!(
                "set {set}, binding {binding} has the number {number}, as {usual} is taken"
            );
            self.note_once(variable.span(), note);
        }
        Ok(number)
    }
}
