//! Variables, and the buffers that they stand for.

use std::rc::Rc;

use phiscope_core::ir::{Mode, SystemValue, Var, Variable, VariableLocation};
use rspirv::spirv::{BuiltIn, Decoration};

use super::{Initializer, Translator};
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::bytes::{Bytes, SET_STEP};
use crate::meaning::Meaning;
use crate::place::Place;
use crate::space::{Memory, Space};
use crate::types::Type;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn declare_variable(&mut self, instruction: &Instruction) -> Read {
        let id = instruction.result;
        let (space, ty) = self.pointee(&*self.ty(instruction.ty)?)?;
        let name = match self.annotations.name(Subject::Id(id)) {
            Some(name) => name.to_owned(),
            None => format!("v{id}"),
        };
        let meaning = match space {
            Space::Variables(_) if self.body.is_some() => {
                let var = self.declare_local(&name, &ty)?;
                Meaning::Variable { var, mode: Mode::FunctionTemp, ty }
            }
            Space::Variables(mode) => self.declare_global(id, &name, mode, ty),
            Space::Bytes(memory) => Meaning::Place(self.declare_buffer(id, &name, memory, ty)),
        };
        self.define(instruction, meaning)?;

        let Some(&value) = instruction.operands.get(1) else { return Ok(()) };
        if self.body.is_some() {
            return self.store_ids(id, value);
        }
        self.initializers.push(Initializer { variable: id, value, span: instruction.span() });
        Ok(())
    }

    pub fn declare_local(&mut self, name: &str, ty: &Type) -> Read<Var> {
        let body = self.body.as_mut().ok_or("it stands outside any function")?;
        let name = body.variable_names.unique_beside(name, &self.variable_names);
        Ok(Var::Local(self.builder.declare_local(&name, ty.name.clone())))
    }

    fn declare_global(&mut self, id: Id, name: &str, mode: Mode, ty: Rc<Type>) -> Meaning {
        let built_in = self.annotations.decoration(Subject::Id(id), Decoration::BuiltIn);
        let location = self.annotations.decoration(Subject::Id(id), Decoration::Location);
        let mut variable = Variable::new(self.variable_names.unique(name), ty.name.clone(), mode);
        if let Some(value) = built_in.and_then(BuiltIn::from_u32).and_then(system_value) {
            variable.mode = Mode::System;
            variable.location = Some(VariableLocation::of_system_value(value));
        } else if variable.mode == Mode::FunctionTemp {
            variable.mode = Mode::ShaderTemp;
        } else {
            variable.location = location.map(VariableLocation::numbered);
        }
        let var = Var::Global(self.module.globals.len() as u32);
        let mode = variable.mode.clone();
        self.module.globals.push(variable);
        Meaning::Variable { var, mode, ty }
    }

    fn declare_buffer(&mut self, id: Id, name: &str, memory: Memory, ty: Rc<Type>) -> Place {
        let memory = if ty.is_buffer_block() { Memory::Storage } else { memory };
        let number = self.buffer_number(id);

        // Nothing uses the variable, but it tells a reader which buffer has which number.
        let mode = match memory {
            Memory::Uniform => Mode::Ubo,
            Memory::PushConstants => Mode::PushConst,
            Memory::Storage | Memory::Physical => Mode::Ssbo,
        };
        let mut variable = Variable::new(self.variable_names.unique(name), ty.name.clone(), mode);
        variable.location = Some(VariableLocation::of_buffer(number));
        self.module.globals.push(variable);

        if self.annotations.has(Subject::Id(id), Decoration::Binding) {
            Place::in_buffer(Bytes::of_binding(memory, number), ty)
        } else {
            Place::in_buffer(Bytes::start_of(memory, number), ty)
        }
    }

    fn buffer_number(&self, id: Id) -> u64 {
        let binding = self.annotations.decoration(Subject::Id(id), Decoration::Binding);
        let set = match self.annotations.decoration(Subject::Id(id), Decoration::DescriptorSet) {
            Some(set) => set,
            None if binding.is_some() => 0,
            // A kernel's global variables have no binding, so each goes in a set of its own.
            None => id,
        };
        u64::from(set) * SET_STEP + u64::from(binding.unwrap_or(0))
    }
}

/// The built-in inputs that the machines know.
fn system_value(built_in: BuiltIn) -> Option<SystemValue> {
    Some(match built_in {
        BuiltIn::LocalInvocationIndex => SystemValue::LocalInvocationIndex,
        BuiltIn::LocalInvocationId => SystemValue::LocalInvocationId,
        BuiltIn::GlobalInvocationId => SystemValue::GlobalInvocationId,
        BuiltIn::GlobalLinearId => SystemValue::GlobalInvocationIndex,
        BuiltIn::GlobalOffset => SystemValue::BaseGlobalInvocationId,
        BuiltIn::WorkgroupId => SystemValue::WorkgroupId,
        BuiltIn::SubgroupId => SystemValue::SubgroupId,
        BuiltIn::SubgroupSize => SystemValue::SubgroupSize,
        BuiltIn::SubgroupLocalInvocationId => SystemValue::SubgroupInvocation,
        _ => return None,
    })
}
