//! The one pass over the instructions. This file sends each to its translation; the files beside
//! it each add one topic's methods to the [`Translator`].

mod arithmetic;
mod atomics;
mod body;
mod composite;
mod constants;
mod control;
mod functions;
mod images;
mod memory;
mod opaque;
mod types;
mod values;
mod variables;

use std::rc::Rc;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{Names, Translation};
use phiscope_core::ir::{Builder, Function, Module, Span};
use rspirv::spirv::{ExecutionModel, Op};
use rustc_hash::FxHashMap;

use crate::annotations::Annotations;
use crate::binary::Instruction;
use crate::matrices::Product;
use crate::meaning::Meaning;
use crate::operation::InstructionSet;
use crate::types::Type;
use crate::{Id, Leaves, Read};
use body::{Body, Definition};

pub fn module(instructions: &[Instruction], word_count: usize) -> Read<Translation> {
    let annotations = Annotations::of(instructions);
    let mut translator = Translator::new(&annotations, word_count);
    for instruction in instructions {
        translator.translate(instruction).map_err(|cause| {
            format!("Op{} at byte {:#x}: {cause}", instruction.name(), instruction.bytes.start)
        })?;
    }
    translator.finish()
}

struct Translator<'m> {
    annotations: &'m Annotations,
    module: Module,
    notes: Vec<Diagnostic>,
    types: FxHashMap<Id, Rc<Type>>,
    type_names: Names,
    variable_names: Names,
    /// The values that are defined outside any function.
    definitions: FxHashMap<Id, Definition>,
    /// Stored at the start of the entry point.
    initializers: Vec<Initializer>,
    /// `None` between functions.
    body: Option<Body>,
    /// Between functions it is a scratch pad, on which constants are worked out.
    builder: Builder,
    /// A few words can load a huge array, so the leaves that are handled in all are limited.
    budget: usize,
}

/// A global variable, and the constant that it starts as.
struct Initializer {
    variable: Id,
    value: Id,
    span: Span,
}

impl<'m> Translator<'m> {
    fn new(annotations: &'m Annotations, word_count: usize) -> Self {
        Self {
            annotations,
            module: Module::default(),
            notes: Vec::new(),
            types: FxHashMap::default(),
            type_names: Names::default(),
            variable_names: Names::default(),
            definitions: FxHashMap::default(),
            initializers: Vec::new(),
            body: None,
            builder: Builder::new(""),
            budget: (1 << 20) + 4 * word_count,
        }
    }

    fn finish(mut self) -> Read<Translation> {
        if self.body.is_some() || self.module.functions.is_empty() {
            let cause = "the file ends before a function does: it is cut off, or holds no code";
            return Err(cause.into());
        }
        let model = self.annotations.entry_point.and_then(|entry_point| entry_point.model);
        if let Some(stage) = model.and_then(mesa_stage) {
            self.module.header.push(format!("shader: MESA_SHADER_{stage}"));
        }
        Ok(Translation { module: self.module, notes: self.notes, ..Translation::default() })
    }

    fn translate(&mut self, instruction: &Instruction) -> Read {
        self.builder.set_span(instruction.span());
        match instruction.op() {
            _ if self.says_nothing(instruction) => Ok(()),
            _ if let Some(kind) = instruction.declared_type() => {
                self.declare_type(instruction, kind)
            }
            Op::Constant
            | Op::ConstantTrue
            | Op::ConstantFalse
            | Op::ConstantNull
            | Op::ConstantSampler
            | Op::SpecConstant
            | Op::SpecConstantTrue
            | Op::SpecConstantFalse
            | Op::Undef => self.define_literal(instruction),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.define_composite_constant(instruction)
            }
            Op::SpecConstantOp => self.define_computed_constant(instruction),
            Op::Variable => self.declare_variable(instruction),
            Op::Function => self.start_function(instruction),
            Op::FunctionParameter => self.parameter(instruction),
            Op::Label => self.start_block(instruction.result),
            Op::FunctionEnd => self.end_function(),
            // Capabilities, annotations and the like.
            _ if self.body.is_none() => Ok(()),
            _ if self.builder.open_block().is_none() => Err("it stands outside any block".into()),
            _ => self.translate_in_block(instruction),
        }
    }

    fn says_nothing(&self, instruction: &Instruction) -> bool {
        match instruction.op() {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.annotations.instruction_set(instruction.operands[0]);
                set == InstructionSet::NonSemantic
            }
            Op::Nop | Op::Line | Op::NoLine | Op::LifetimeStart | Op::LifetimeStop => true,
            // `lower_goto_ifs` finds the structure again.
            Op::SelectionMerge | Op::LoopMerge => true,
            _ => false,
        }
    }

    fn translate_in_block(&mut self, instruction: &Instruction) -> Read {
        let operands = instruction.operands;
        match instruction.op() {
            Op::Branch => self.goto(operands[0])?,
            Op::BranchConditional => self.branch(operands[0], operands[1], operands[2])?,
            Op::Switch => self.switch(operands[0], operands[1], &operands[2..])?,
            Op::Return | Op::Unreachable => self.builder.goto(Function::END),
            Op::ReturnValue => {
                self.give_result(operands[0])?;
                self.builder.goto(Function::END);
            }
            Op::Kill
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT => {
                self.opaque(instruction)?;
                self.builder.goto(Function::END);
            }
            Op::Store => self.store_ids(operands[0], operands[1])?,
            Op::AtomicStore => self.store_ids(operands[0], operands[3])?,
            Op::CopyMemory => self.copy_memory(operands[0], operands[1])?,
            _ => {
                let meaning = self.meaning_of(instruction)?;
                self.define(instruction, meaning)?;
            }
        }
        Ok(())
    }

    fn meaning_of(&mut self, instruction: &Instruction) -> Read<Meaning> {
        let operands = instruction.operands;
        Ok(match instruction.op() {
            Op::Phi => Meaning::Leaves(self.phi(instruction)?),
            Op::FunctionCall => Meaning::Leaves(self.call(instruction)?),
            Op::Load | Op::AtomicLoad => Meaning::Leaves(self.load_id(operands[0])?),
            Op::ArrayLength => Meaning::Leaves(self.array_length(operands[0], operands[1])?),
            Op::AccessChain | Op::InBoundsAccessChain => {
                let base = self.place(operands[0])?;
                Meaning::Place(self.access_chain(base, &operands[1..])?)
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let base = self.step_along(operands[0], operands[1])?;
                Meaning::Place(self.access_chain(base, &operands[2..])?)
            }
            Op::CopyObject | Op::Bitcast | Op::PtrCastToGeneric
                if self.is_pointer_cast(instruction) =>
            {
                match self.cast_pointer(instruction)? {
                    Some(place) => Meaning::Place(place),
                    None => Meaning::Leaves(self.computed_or_opaque(instruction)?),
                }
            }
            Op::SampledImage => Meaning::SampledImage {
                image: self.value(operands[0])?,
                sampler: self.value(operands[1])?,
            },
            op if let Some(atomic) = atomics::atomic_of(op) => {
                Meaning::Leaves(self.atomic(instruction, atomic)?)
            }
            op if let Some(texturing) = images::Texturing::of(op) => {
                Meaning::Leaves(self.texture(instruction, texturing)?)
            }
            _ => Meaning::Leaves(self.computed_or_opaque(instruction)?),
        })
    }

    fn computed_or_opaque(&mut self, instruction: &Instruction) -> Read<Leaves> {
        match self.computed(instruction)? {
            Some(leaves) => Ok(leaves),
            None => self.opaque(instruction),
        }
    }

    /// What only computes, and so may define a constant too. `None` if it has no translation.
    fn computed(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let operands = instruction.operands;
        Ok(Some(match instruction.op() {
            Op::CopyObject | Op::CopyLogical | Op::Image | Op::ExpectKHR => {
                self.leaves(operands[0])?
            }
            Op::CompositeConstruct => self.construct(instruction)?,
            Op::CompositeExtract => self.extract(operands[0], &operands[1..])?,
            Op::CompositeInsert => self.insert(operands[0], operands[1], &operands[2..])?,
            Op::VectorShuffle => self.shuffle(operands[0], operands[1], &operands[2..])?,
            Op::VectorExtractDynamic => self.extract_dynamic(operands[0], operands[1])?,
            Op::VectorInsertDynamic => {
                self.insert_dynamic(operands[0], operands[1], operands[2])?
            }
            Op::Select => self.select(operands[0], operands[1], operands[2])?,
            Op::Bitcast => self.bitcast(instruction)?,
            Op::ConvertPtrToU | Op::ConvertUToPtr => self.convert_pointer(instruction)?,
            Op::Transpose => self.transpose(instruction)?,
            op if let Some(product) = Product::of(op) => {
                self.multiply(product, operands[0], operands[1])?
            }
            _ => return self.by_formula(instruction),
        }))
    }
}

fn mesa_stage(model: ExecutionModel) -> Option<&'static str> {
    Some(match model {
        ExecutionModel::Vertex => "VERTEX",
        ExecutionModel::TessellationControl => "TESS_CTRL",
        ExecutionModel::TessellationEvaluation => "TESS_EVAL",
        ExecutionModel::Geometry => "GEOMETRY",
        ExecutionModel::Fragment => "FRAGMENT",
        ExecutionModel::GLCompute => "COMPUTE",
        ExecutionModel::Kernel => "KERNEL",
        _ => return None,
    })
}
