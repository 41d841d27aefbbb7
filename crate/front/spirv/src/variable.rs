//! Variables, and the buffers that they stand for.

use std::rc::Rc;

use phiscope_core::ir::{DerefStep, Mode, Var, Variable};
use rspirv::spirv::{BuiltIn, Decoration};

use super::binary::Instruction;
use super::pointer::{Address, Bytes, Place, SET_STEP, Space};
use super::translator::{Meaning, Translator};
use super::types::{Shape, Type};
use crate::{Id, Read};

/// The built-in inputs that the machines know, with Mesa's names for them.
const SYSTEM_VALUES: [(BuiltIn, &str); 9] = [
    (BuiltIn::LocalInvocationIndex, "LOCAL_INVOCATION_INDEX"),
    (BuiltIn::LocalInvocationId, "LOCAL_INVOCATION_ID"),
    (BuiltIn::GlobalInvocationId, "GLOBAL_INVOCATION_ID"),
    (BuiltIn::GlobalLinearId, "GLOBAL_INVOCATION_INDEX"),
    (BuiltIn::GlobalOffset, "BASE_GLOBAL_INVOCATION_ID"),
    (BuiltIn::WorkgroupId, "WORKGROUP_ID"),
    (BuiltIn::SubgroupId, "SUBGROUP_ID"),
    (BuiltIn::SubgroupSize, "SUBGROUP_SIZE"),
    (BuiltIn::SubgroupLocalInvocationId, "SUBGROUP_INVOCATION"),
];

impl Translator<'_> {
    pub fn declare_variable(&mut self, instruction: &Instruction) -> Read {
        let (id, (space, ty)) = (instruction.result, self.pointee(&*self.ty(instruction.ty)?)?);
        let name =
            self.annotations.name((id, None)).map_or_else(|| format!("v{id}"), str::to_owned);
        let meaning = match space {
            Space::Variables(_) if self.body.is_some() => Meaning::Variable(self.local(&name, &ty)),
            Space::Variables(mode) => Meaning::Variable(self.global(id, &name, &ty, mode)),
            _ => Meaning::Place(self.buffer(id, &name, space, ty)),
        };
        self.define(instruction, meaning)?;
        match instruction.operands.get(1) {
            Some(&initial) if self.body.is_some() => self.store_ids(id, initial)?,
            Some(&initial) => self.initializers.push((id, initial)),
            None => {}
        }
        Ok(())
    }

    fn local(&mut self, name: &str, ty: &Type) -> Var {
        let names = self.body.as_mut().map(|body| &mut body.variable_names);
        let name =
            names.map_or(name.into(), |names| names.unique_beside(name, &self.variable_names));
        Var::Local(self.func.declare(Variable::new(name, ty.name.clone(), Mode::FunctionTemp)))
    }

    fn global(&mut self, id: Id, name: &str, ty: &Type, mode: &str) -> Var {
        let stated = |decoration| self.annotations.decoration((id, None), decoration);
        let system =
            SYSTEM_VALUES.iter().find(|row| stated(Decoration::BuiltIn) == Some(row.0 as u32));
        let (mode, location) = match system {
            Some((_, name)) => ("system", Some(format!("(SYSTEM_VALUE_{name})"))),
            None if mode == "function_temp" => ("shader_temp", None),
            None => (mode, stated(Decoration::Location).map(|location| format!("({location})"))),
        };
        let variable =
            Variable::new(self.variable_names.unique(name), ty.name.clone(), Mode::parse(mode));
        self.module.globals.push(Variable { location, ..variable });
        Var::Global(self.module.globals.len() as u32 - 1)
    }

    fn buffer(&mut self, id: Id, name: &str, space: Space, ty: Rc<Type>) -> Place {
        let stated =
            |decoration| self.annotations.decoration((id, None), decoration).map(u64::from);
        let binding = stated(Decoration::Binding);
        // A kernel's global variables have no binding, so each goes in a set of its own.
        let set = stated(Decoration::DescriptorSet).or(binding.map(|_| 0)).unwrap_or(id.into());
        let mut block = &ty;
        while let Shape::Array { element, .. } = &block.shape {
            block = element;
        }
        // Before SPIR-V 1.3, a storage buffer is a uniform one with a mark on its type.
        let is_storage = matches!(block.shape, Shape::Struct { is_buffer_block: true, .. });
        let start = Bytes::start_of(
            if is_storage { Space::Storage } else { space },
            set * SET_STEP + binding.unwrap_or(0),
        );
        // Nothing uses the variable, but it tells a reader which buffer has which number.
        let mode = match start.space {
            Space::Uniform => "ubo",
            Space::PushConstants => "push_const",
            _ => "ssbo",
        };
        let variable =
            Variable::new(self.variable_names.unique(name), ty.name.clone(), Mode::parse(mode));
        let location = Some(format!("(~0, 0, {})", start.buffer.constant));
        self.module.globals.push(Variable { location, ..variable });
        Place { ty, address: Address::Bytes(Bytes { selects_buffer: binding.is_some(), ..start }) }
    }

    /// The start of a buffer, if the type is a pointer into one.
    pub fn buffer_argument(&self, pointer: Id, buffer: u64) -> Read<Option<Place>> {
        let pointee =
            self.pointee(&*self.ty(pointer)?).ok().filter(|&(space, _)| space == Space::Storage);
        Ok(pointee.map(|(space, ty)| Place {
            ty,
            address: Address::Bytes(Bytes::start_of(space, buffer)),
        }))
    }

    pub fn temporary(&mut self, name: &str, ty: Rc<Type>) -> Place {
        let var = self.local(name, &ty);
        self.variable_place(var, ty)
    }

    pub fn variable_place(&mut self, var: Var, ty: Rc<Type>) -> Place {
        let mode = self.module.variable(&self.func, var).mode.clone();
        self.deref(DerefStep::Var(var), mode, ty, &[])
    }
}
