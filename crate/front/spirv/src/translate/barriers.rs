//! Fetches the operands for control and memory barriers.

use phiscope_front_shader::barriers::barrier;
use rspirv::spirv::{ExecutionModel, MemorySemantics as Semantics, Scope};

use super::Translator;
use crate::{Id, Read};

impl Translator<'_> {
    /// A memory barrier has no `execution` scope.
    pub fn barrier(&mut self, execution: Option<Id>, memory: Id, semantics: Id) -> Read {
        let execution = execution.map(|id| self.scope(id)).transpose()?;
        let mut semantics = Semantics::from_bits_retain(self.required_constant(semantics)? as u32);
        let mut memory = self.scope(memory)?;
        // There, a control barrier orders the outputs without saying so.
        if let Some(execution) = execution
            && self.annotations.stage() == Some(ExecutionModel::TessellationControl)
        {
            semantics |= Semantics::ACQUIRE_RELEASE | Semantics::OUTPUT_MEMORY;
            memory = execution;
        }
        barrier(&mut self.builder, execution, memory, semantics);
        Ok(())
    }

    fn scope(&self, id: Id) -> Read<Scope> {
        Ok(Scope::from_u32(self.required_constant(id)? as u32).ok_or("its scope is unknown")?)
    }
}
