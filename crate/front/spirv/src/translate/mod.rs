//! The one pass over the instructions. This file sends each to its translation; the files beside
//! it each add one topic's methods to the [`Translator`].

mod arithmetic;
mod atomics;
mod barriers;
mod body;
mod composite;
mod constants;
mod control;
mod extended;
mod functions;
mod header;
mod images;
mod interface;
mod memory;
mod opaque;
mod specialization;
mod stages;
mod subgroups;
mod texels;
mod textures;
mod types;
mod values;
mod variables;

use std::rc::Rc;

use phiscope_core::error::Diagnostic;
use phiscope_core::front::{Names, Translation};
use phiscope_core::ir::{Builder, Function, Intrinsic, Module, Size, Span};
use phiscope_front_shader::atomics::atomic_of;
use phiscope_front_shader::formula::make_exact;
use phiscope_front_shader::matrices::Product;
use phiscope_front_shader::types::Type;
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::annotations::Annotations;
use crate::binary::Instruction;
use crate::instruction_sets::InstructionSet;
use crate::meaning::Meaning;
use crate::survey::Survey;
use crate::{Id, Leaves, Read};
use body::{Body, Definition};
use subgroups::GroupOp;
use textures::Texturing;

pub fn module(instructions: &[Instruction], word_count: usize) -> Read<Translation> {
    let annotations = Annotations::of(instructions);
    let survey = Survey::of(instructions, &annotations);
    let mut translator = Translator::new(&annotations, &survey, word_count);
    for instruction in instructions {
        translator.translate(instruction).map_err(|cause| {
            format!("Op{} at byte {:#x}: {cause}", instruction.name(), instruction.bytes.start)
        })?;
    }
    translator.finish()
}

struct Translator<'m> {
    annotations: &'m Annotations,
    survey: &'m Survey,
    module: Module,
    notes: Vec<Diagnostic>,
    noted: FxHashSet<String>,
    /// Of the instruction that is being translated.
    span: Span,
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
    /// Where the scratch pad waits while a function is built.
    scratch: Builder,
    /// A few words can load a huge array, so the leaves that are handled in all are limited.
    budget: usize,
    /// The same for the parts of all buffers' layouts.
    layout_budget: usize,
}

/// A global variable, and the constant that it starts as.
struct Initializer {
    variable: Id,
    value: Id,
    span: Span,
}

impl<'m> Translator<'m> {
    fn new(annotations: &'m Annotations, survey: &'m Survey, word_count: usize) -> Self {
        Self {
            annotations,
            survey,
            module: Module::default(),
            notes: Vec::new(),
            noted: FxHashSet::default(),
            span: Span::None,
            types: FxHashMap::default(),
            type_names: Names::default(),
            variable_names: Names::default(),
            definitions: FxHashMap::default(),
            initializers: Vec::new(),
            body: None,
            builder: Builder::new(""),
            scratch: Builder::new(""),
            layout_budget: (1 << 16) + word_count,
            budget: (1 << 20) + 4 * word_count,
        }
    }

    fn finish(mut self) -> Read<Translation> {
        if self.body.is_some() || self.module.functions.is_empty() {
            let cause = "the file ends before a function does: it is cut off, or holds no code";
            return Err(cause.into());
        }
        self.write_header();
        Ok(Translation { module: self.module, notes: self.notes, ..Translation::default() })
    }

    fn note_once(&mut self, span: Span, message: String) {
        if self.noted.insert(message.clone()) {
            self.notes.push(Diagnostic::at(span, message));
        }
    }

    fn translate(&mut self, instruction: &Instruction) -> Read {
        self.span = instruction.span();
        self.builder.set_span(self.span);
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
            | Op::Undef => self.define_literal(instruction),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                self.define_literal(instruction)?;
                self.make_specializable(instruction)
            }
            Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT => self.define_composite_constant(instruction),
            Op::SpecConstantOp => self.define_computed_constant(instruction),
            Op::Variable => self.declare_variable(instruction),
            Op::Function => self.start_function(instruction),
            Op::FunctionParameter => self.parameter(instruction),
            Op::Label => self.start_block(instruction.result),
            Op::FunctionEnd => self.end_function(),
            // Capabilities, annotations and the like.
            _ if self.body.is_none() => Ok(()),
            _ if self.builder.open_block().is_none() => Err("it stands outside any block".into()),
            _ if instruction.has_type() && self.is_exact(instruction) => {
                let block = self.builder.current_block();
                let first = self.builder.func[block].insts.len();
                self.translate_in_block(instruction)?;
                make_exact(&mut self.builder, first);
                Ok(())
            }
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
            Op::AssumeTrueKHR => true,
            // `lower_goto_ifs` finds the structure again.
            Op::SelectionMerge => true,
            _ => false,
        }
    }

    fn translate_in_block(&mut self, instruction: &Instruction) -> Read {
        let operands = instruction.operands;
        match instruction.op() {
            Op::LoopMerge => self.loop_control(operands[2])?,
            Op::Branch => self.goto(operands[0])?,
            Op::BranchConditional => self.branch(operands[0], operands[1], operands[2])?,
            Op::Switch => self.switch(operands[0], operands[1], &operands[2..])?,
            Op::Return | Op::Unreachable => self.builder.goto(Function::END),
            Op::ReturnValue => {
                self.give_result(operands[0])?;
                self.builder.goto(Function::END);
            }
            Op::Kill | Op::TerminateInvocation => {
                self.builder.intrinsic(Intrinsic::Terminate, Size::NONE, &[]);
                self.builder.goto(Function::END);
            }
            Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::EmitMeshTasksEXT => {
                self.opaque(instruction)?;
                self.builder.goto(Function::END);
            }
            Op::Store => self.store_ids(operands[0], operands[1])?,
            Op::AtomicStore if let Some(texel) = self.texel_behind(operands[0]) => {
                self.image_atomic(instruction, texel)?;
            }
            Op::AtomicFlagClear => {
                self.set_flag(operands[0], false)?;
            }
            Op::ImageWrite => self.write_image(instruction)?,
            Op::ControlBarrier => self.barrier(Some(operands[0]), operands[1], operands[2])?,
            Op::MemoryBarrier => self.barrier(None, operands[0], operands[1])?,
            Op::EmitVertex | Op::EmitStreamVertex => {
                self.on_stream(Intrinsic::EmitVertex, operands.first())?
            }
            Op::EndPrimitive | Op::EndStreamPrimitive => {
                self.on_stream(Intrinsic::EndPrimitive, operands.first())?
            }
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
            Op::AccessChain | Op::InBoundsAccessChain => {
                let base = self.place(operands[0])?;
                Meaning::Place(self.access_chain(base, &operands[1..])?)
            }
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                let base = self.step_along(operands[0], operands[1])?;
                Meaning::Place(self.access_chain(base, &operands[2..])?)
            }
            Op::CopyObject
                if let meaning @ (Meaning::SampledImage { .. } | Meaning::Texel(_)) =
                    &self.definition(operands[0])?.meaning =>
            {
                meaning.clone()
            }
            // Only a buffer's pointer is known to be one. Any other may have to become null.
            Op::GenericCastToPtrExplicit if operands[1] != StorageClass::CrossWorkgroup as u32 => {
                Meaning::Leaves(self.opaque(instruction)?)
            }
            Op::CopyObject
            | Op::Bitcast
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::GenericCastToPtrExplicit
                if self.is_pointer_cast(instruction) =>
            {
                match self.cast_pointer(instruction)? {
                    Some(place) => Meaning::Place(place),
                    None => Meaning::Leaves(self.opaque(instruction)?),
                }
            }
            Op::SampledImage => Meaning::SampledImage {
                image: self.value(operands[0])?,
                sampler: self.value(operands[1])?,
            },
            Op::ImageTexelPointer => Meaning::Texel(self.texel_pointer(instruction)?),
            _ => match self.leaves_given_by(instruction)? {
                Some(leaves) => Meaning::Leaves(leaves),
                None => Meaning::Leaves(self.opaque(instruction)?),
            },
        })
    }

    /// `None` if it has no translation.
    fn leaves_given_by(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let operands = instruction.operands;
        Ok(Some(match instruction.op() {
            Op::Phi => self.phi(instruction)?,
            Op::FunctionCall => self.call(instruction)?,
            op if (op == Op::AtomicLoad || atomic_of(op).is_some())
                && let Some(texel) = self.texel_behind(operands[0]) =>
            {
                self.image_atomic(instruction, texel)?
            }
            Op::Load | Op::AtomicLoad => self.load_id(operands[0])?,
            Op::ArrayLength => self.array_length(operands[0], operands[1])?,
            Op::AtomicFlagTestAndSet => [self.set_flag(operands[0], true)?].into(),
            op if let Some(atomic) = atomic_of(op) => self.atomic(instruction, atomic)?,
            Op::ImageRead | Op::ImageSparseRead => self.read_image(instruction)?,
            Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQuerySamples
                if self.is_storage_image(operands[0]) =>
            {
                self.query_image(instruction)?
            }
            op if let Some(texturing) = Texturing::of(op) => {
                self.texture(instruction, texturing)?
            }
            op if let Some(intrinsic) = stages::mesa_intrinsic(op) => {
                self.plain_intrinsic(instruction, intrinsic, operands)?
            }
            op if let Some(derivatives) = stages::derivatives_of_width(op) => {
                self.width(operands[0], derivatives)?
            }
            op if let Some(op) = GroupOp::of(op) => return self.across_subgroup(instruction, op),
            Op::ExtInst if let Some(leaves) = self.extended(instruction)? => leaves,
            _ => return self.computed(instruction),
        }))
    }

    /// What only computes, and so may define a constant too. `None` if it has no translation.
    fn computed(&mut self, instruction: &Instruction) -> Read<Option<Leaves>> {
        let operands = instruction.operands;
        Ok(Some(match instruction.op() {
            Op::CopyObject | Op::CopyLogical | Op::Image | Op::ExpectKHR => {
                self.leaves(operands[0])?
            }
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT => {
                self.construct(instruction)?
            }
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
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.integer_dot_product(instruction)?
            }
            _ if let Some(conversion) = self.special_conversion(instruction) => {
                self.convert(instruction, &conversion)?
            }
            _ => return self.by_formula(instruction),
        }))
    }
}
