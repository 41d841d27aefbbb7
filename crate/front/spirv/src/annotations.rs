//! What a module says about its ids, often before it defines them: names, decorations, entry points.

use phiscope_core::front::Names;
use phiscope_front_shader::bindings::Binding;
use phiscope_front_shader::operation::Operation;
use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op, OpenclStd100Op};
use rustc_hash::FxHashMap;

use crate::Id;
use crate::binary::Instruction;
use crate::instruction_sets::InstructionSet;

/// What has a name or a decoration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Id(Id),
    /// Of a struct type, by its index.
    Member(Id, u32),
}

#[derive(Clone, Copy)]
pub struct EntryPoint {
    pub function: Id,
    pub model: Option<ExecutionModel>,
}

#[derive(Default)]
pub struct Annotations {
    /// The first, which is the one that runs.
    pub entry_point: Option<EntryPoint>,
    /// Of that entry point, with their operands.
    pub execution_modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// Unique, and known before the definitions, since a call can come first.
    pub function_names: FxHashMap<Id, String>,
    names: FxHashMap<Subject, String>,
    /// With the decoration's first operand, or 0.
    decorations: FxHashMap<(Subject, Decoration), u32>,
    /// The decoration group that a subject is in.
    groups: FxHashMap<Subject, Id>,
    instruction_sets: FxHashMap<Id, InstructionSet>,
}

impl Annotations {
    pub fn of(instructions: &[Instruction]) -> Self {
        let mut annotations = Self::default();
        let mut function_names = Names::default();
        for instruction in instructions {
            match instruction.op() {
                Op::Function => annotations.name_function(instruction.result, &mut function_names),
                _ => annotations.note(instruction),
            }
        }
        annotations
    }

    fn name_function(&mut self, id: Id, taken: &mut Names) {
        let name = self.name(Subject::Id(id)).unwrap_or("function");
        // glslang appends the parameter types: `shade(vf3;f1;`.
        let name = name.split_once('(').map_or(name, |(name, _)| name);
        let unique = taken.unique(name);
        self.function_names.insert(id, unique);
    }

    fn note(&mut self, instruction: &Instruction) {
        match (instruction.op(), instruction.operands) {
            (Op::Name, &[id, ..]) => {
                self.names.insert(Subject::Id(id), instruction.string(1));
            }
            (Op::MemberName, &[id, member, ..]) => {
                self.names.insert(Subject::Member(id, member), instruction.string(2));
            }
            (Op::Decorate, &[id, ref words @ ..]) => self.decorate(Subject::Id(id), words),
            (Op::MemberDecorate, &[id, member, ref words @ ..]) => {
                self.decorate(Subject::Member(id, member), words);
            }
            (Op::GroupDecorate, &[group, ref ids @ ..]) => {
                for &id in ids {
                    self.groups.insert(Subject::Id(id), group);
                }
            }
            (Op::GroupMemberDecorate, &[group, ref members @ ..]) => {
                for &[id, member] in members.as_chunks().0 {
                    self.groups.insert(Subject::Member(id, member), group);
                }
            }
            (Op::EntryPoint, &[model, function, ..]) => {
                let model = ExecutionModel::from_u32(model);
                self.entry_point.get_or_insert(EntryPoint { function, model });
                self.names.insert(Subject::Id(function), instruction.string(2));
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, ref operands @ ..]) => {
                if self.entry_point.is_some_and(|entry| entry.function == function)
                    && let Some(mode) = ExecutionMode::from_u32(mode)
                {
                    self.execution_modes.push((mode, operands.to_vec()));
                }
            }
            (Op::ExtInstImport, _) => {
                let name = instruction.string(0);
                self.instruction_sets.insert(instruction.result, InstructionSet::named(&name));
                self.names.insert(Subject::Id(instruction.result), name);
            }
            _ => {}
        }
    }

    /// `words` are the decoration and its operands.
    fn decorate(&mut self, subject: Subject, words: &[u32]) {
        if let Some(decoration) = Decoration::from_u32(words[0]) {
            self.decorations.insert((subject, decoration), words.get(1).copied().unwrap_or(0));
        }
    }

    pub fn stage(&self) -> Option<ExecutionModel> {
        self.entry_point?.model
    }

    pub fn is_kernel(&self) -> bool {
        self.stage() == Some(ExecutionModel::Kernel)
    }

    pub fn name(&self, subject: Subject) -> Option<&str> {
        self.names.get(&subject).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn binding(&self, variable: Id) -> Option<Binding> {
        let variable = Subject::Id(variable);
        Some(Binding {
            set: self.decoration(variable, Decoration::DescriptorSet).unwrap_or(0),
            binding: self.decoration(variable, Decoration::Binding)?,
        })
    }

    /// Its first operand, or 0.
    pub fn decoration(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        if let Some(&own) = self.decorations.get(&(subject, decoration)) {
            return Some(own);
        }
        let group = Subject::Id(*self.groups.get(&subject)?);
        self.decorations.get(&(group, decoration)).copied()
    }

    pub fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decoration(subject, decoration).is_some()
    }

    pub fn instruction_set(&self, id: Id) -> InstructionSet {
        self.instruction_sets.get(&id).copied().unwrap_or(InstructionSet::Unknown)
    }

    /// What an instruction does, and the operands that it does it to.
    pub fn operation<'w>(&self, instruction: &Instruction<'w>) -> (Operation, &'w [u32]) {
        match (instruction.op(), instruction.operands) {
            (Op::ExtInst, &[set, number, ref operands @ ..]) => {
                (self.instruction_set(set).operation(number), operands)
            }
            // A kernel's remainder is exact.
            (Op::FRem, operands) if self.is_kernel() => {
                (Operation::OpenCl(OpenclStd100Op::fmod), operands)
            }
            (op, operands) => (Operation::Core(op), operands),
        }
    }
}
