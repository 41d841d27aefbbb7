//! What a module says about its ids, often before it defines them: names, decorations, entry points.

use rspirv::spirv::{Decoration, ExecutionModel, Op};
use rustc_hash::FxHashMap;

use super::Id;
use super::binary::Instruction;
use phiscope_core::front::Names;

/// An id, or a member of a struct.
pub type Subject = (Id, Option<u32>);

#[derive(Default)]
pub struct Annotations {
    names: FxHashMap<Subject, String>,
    /// With the decoration's first operand, or 0.
    decorations: FxHashMap<(Subject, u32), u32>,
    /// The decoration group that a subject is in.
    groups: FxHashMap<Subject, Id>,
    /// The first is the one that runs.
    pub entry_point: Option<(Id, Option<ExecutionModel>)>,
    /// Unique, and known before the definitions, since a call can come first.
    pub function_names: FxHashMap<Id, String>,
    pub instruction_sets: FxHashMap<Id, String>,
}

impl Annotations {
    pub fn new(instructions: &[Instruction]) -> Self {
        let (mut all, mut function_names) = (Self::default(), Names::default());
        for instruction in instructions {
            match (instruction.op(), instruction.operands) {
                (Op::Name, &[id, ..]) => _ = all.names.insert((id, None), instruction.string(1)),
                (Op::MemberName, &[id, member, ..]) => {
                    _ = all.names.insert((id, Some(member)), instruction.string(2))
                }
                (Op::Decorate, &[id, ref decoration @ ..]) => all.decorate((id, None), decoration),
                (Op::MemberDecorate, &[id, member, ref decoration @ ..]) => {
                    all.decorate((id, Some(member)), decoration)
                }
                (Op::GroupDecorate, &[group, ref ids @ ..]) => {
                    all.groups.extend(ids.iter().map(|&id| ((id, None), group)))
                }
                (Op::EntryPoint, &[model, id, ..]) => {
                    all.entry_point.get_or_insert((id, ExecutionModel::from_u32(model)));
                    all.names.insert((id, None), instruction.string(2));
                }
                (Op::ExtInstImport, _) => {
                    _ = all.instruction_sets.insert(instruction.result, instruction.string(0))
                }
                (Op::Function, _) => {
                    // glslang appends the parameter types: `shade(vf3;f1;`.
                    let name = all
                        .name((instruction.result, None))
                        .and_then(|name| name.split('(').next());
                    let name = function_names.unique(name.unwrap_or("function"));
                    all.function_names.insert(instruction.result, name);
                }
                _ => {}
            }
        }
        all
    }

    fn decorate(&mut self, subject: Subject, decoration: &[u32]) {
        self.decorations.insert((subject, decoration[0]), decoration.get(1).copied().unwrap_or(0));
    }

    pub fn name(&self, subject: Subject) -> Option<&str> {
        self.names.get(&subject).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn decoration(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        let on = |subject| self.decorations.get(&(subject, decoration as u32)).copied();
        on(subject).or_else(|| on((*self.groups.get(&subject)?, None)))
    }
}
