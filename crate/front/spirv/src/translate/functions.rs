//! Functions, their parameters and results, and calls.
//!
//! Each leaf of an argument is a parameter of its own. A result of one leaf comes back through
//! `@result`, and one of several through a pointer that is passed first, as in Mesa.

use phiscope_core::ir::{
    Builder, Declaration, Format, Intrinsic, Mode, Scalar, Signature, Size, Value,
};
use phiscope_front_shader::bytes::Bytes;
use phiscope_front_shader::place::Place;
use phiscope_front_shader::space::{Memory, Space};
use phiscope_front_shader::types::Shape;

use super::Translator;
use super::body::Body;
use crate::binary::Instruction;
use crate::meaning::Meaning;
use crate::{Id, Leaves, Read};

impl Translator<'_> {
    pub fn body(&mut self) -> Read<&mut Body> {
        Ok(self.body.as_mut().ok_or("it stands outside any function")?)
    }

    pub fn start_function(&mut self, instruction: &Instruction) -> Read {
        if self.body.is_some() {
            return Err("the function before it has no end".into());
        }
        let id = instruction.result;
        let is_entry_point = self.annotations.entry_point.is_some_and(|entry| entry.function == id);
        self.body = Some(Body { is_entry_point, ..Body::default() });
        let builder = Builder::new(&self.annotations.function_names[&id]);
        self.scratch = std::mem::replace(&mut self.builder, builder);
        self.builder.set_span(instruction.span());
        // The parameters come before the first label, and go in its block.
        self.builder.current_block();
        if self.result_sizes(instruction)?.len() > 1 {
            let pointer = self.next_parameter(Size::WORD, Format::Integer)?;
            self.body()?.result_pointer = Some(pointer);
        }
        if is_entry_point {
            self.initialize_globals()?;
        }
        Ok(())
    }

    fn initialize_globals(&mut self) -> Read {
        for initializer in std::mem::take(&mut self.initializers) {
            self.builder.set_span(initializer.span);
            self.store_ids(initializer.variable, initializer.value)?;
        }
        Ok(())
    }

    pub fn parameter(&mut self, instruction: &Instruction) -> Read {
        let is_entry_point = self.body()?.is_entry_point;
        let ty = self.ty(instruction.ty)?;
        // A kernel's nth argument, if it points to global or constant memory, is buffer n.
        if is_entry_point
            && let Ok((space, pointee)) = self.pointee(&ty)
            && matches!(space, Space::Bytes(Memory::Storage) | Space::Variables(Mode::Uniform))
        {
            let buffer = self.next_parameter_index()?;
            let place = Place::in_buffer(Bytes::start_of(Memory::Storage, buffer as u64), pointee);
            return self.define(instruction, Meaning::Place(place));
        }
        let format = match ty.shape {
            Shape::Vector(Scalar::Float, _) => Format::Float,
            _ => Format::Integer,
        };
        let mut leaves = Leaves::new();
        for size in self.result_sizes(instruction)? {
            leaves.push(self.next_parameter(size, format)?);
        }
        self.define(instruction, Meaning::Leaves(leaves))
    }

    fn next_parameter(&mut self, size: Size, format: Format) -> Read<Value> {
        let index = self.next_parameter_index()?;
        Ok(self.builder.parameter(index, size, format))
    }

    fn next_parameter_index(&mut self) -> Read<usize> {
        let body = self.body()?;
        body.parameter_count += 1;
        Ok(body.parameter_count - 1)
    }

    pub fn end_function(&mut self) -> Read {
        self.finish_blocks()?;
        let body = self.body()?;
        let has_code = !body.started_labels.is_empty();
        let signature = match body.is_entry_point {
            true => Signature::entry_point(body.parameter_count),
            false => Signature::new(body.parameter_count),
        };
        self.body = None;
        self.builder.set_signature(signature);
        let scratch = std::mem::replace(&mut self.scratch, Builder::new(""));
        let func = std::mem::replace(&mut self.builder, scratch).finish();
        if has_code {
            self.module.functions.push(func);
        } else {
            let declaration = Declaration { name: func.name, signature: func.signature };
            self.module.declarations.push(declaration);
        }
        Ok(())
    }

    pub fn call(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let callee = self.annotations.function_names.get(&instruction.operands[0]);
        let callee = callee.ok_or("what it calls is not a function")?;
        let ty = self.ty(instruction.ty)?;
        let sizes = self.result_sizes(instruction)?;
        let mut arguments = self.all_leaves(&instruction.operands[1..])?;
        match sizes[..] {
            [] => {
                self.builder.call(callee, Size::NONE, &arguments);
                Ok(Leaves::new())
            }
            [size] => Ok([self.builder.call(callee, size, &arguments)].into()),
            _ => {
                let var = self.declare_local("returned", &ty)?;
                let returned = Place::of_variable(&mut self.builder, var, Mode::FunctionTemp, ty);
                arguments.insert(0, returned.to_pointer(&mut self.builder));
                self.builder.call(callee, Size::NONE, &arguments);
                self.load(&returned)
            }
        }
    }

    pub fn give_result(&mut self, value: Id) -> Read {
        let ty = self.definition(value)?.ty.clone();
        let leaves = self.leaves(value)?;
        let Some(pointer) = self.body()?.result_pointer else {
            self.builder.intrinsic(Intrinsic::Result, Size::NONE, &leaves);
            return Ok(());
        };
        let space = Space::Variables(Mode::FunctionTemp);
        let place = Place::from_pointer(&mut self.builder, pointer, space, ty);
        self.store(&place, &leaves)
    }
}
