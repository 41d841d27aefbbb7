//! Gathers the files and the markers of a module. What is damaged is passed over, since a program
//! means the same without it.

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Id;
use crate::binary::Instruction;

const DEBUG_INFO_SET: &str = "NonSemantic.Shader.DebugInfo.100";
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// As the compiler counted, which a `#line` changes.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// The `OpString` with its name.
    pub file: Id,
    pub line: u32,
}

#[derive(Default)]
pub struct DebugInfo {
    /// Of the files that are embedded, in order.
    pub texts: Vec<(Id, Vec<u8>)>,
    /// By the index of an instruction.
    pub positions: Vec<(usize, Position)>,
    /// The one in which the entry point ends. It may start with initializers from anywhere.
    pub entry_file: Option<Id>,
    strings: FxHashMap<Id, Vec<u8>>,
    /// Each is the text of at most one file, so that a small module cannot make a huge text.
    used_strings: FxHashSet<Id>,
    debug_sets: FxHashSet<Id>,
    /// The file of each `DebugSource`.
    files: FxHashMap<Id, Id>,
    /// The operands of a `DebugLine` are ids.
    constants: FxHashMap<Id, u32>,
    /// Of the marker that holds just now.
    current: Option<Position>,
    /// By label: the one that held at each branch to it so far.
    arriving: FxHashMap<Id, Option<Position>>,
    at_last_branch: Option<Position>,
}

impl DebugInfo {
    pub fn of(instructions: &[Instruction], is_by_glslang: bool) -> Self {
        let mut info = Self::default();
        let entry_point =
            instructions.iter().find(|instruction| instruction.op() == Op::EntryPoint);
        let mut entry = entry_point.map(|instruction| instruction.operands[1]);
        let mut function = None;
        for (index, instruction) in instructions.iter().enumerate() {
            if instruction.op() == Op::Function {
                function = Some(instruction.result);
                entry = entry.or(function);
            }
            info.note(instruction);
            if is_by_glslang {
                info.carry_marker(instruction);
            }
            let Some(position) = info.current else { continue };
            if instruction.op() != Op::Label {
                info.positions.push((index, position));
            }
            if ends_block(instruction.op()) && function == entry {
                info.entry_file = Some(position.file);
            }
            // The marker of a global variable says nothing of the function after it.
            let is_global = function.is_none() && instruction.op() != Op::Line;
            if is_global || ends_block(instruction.op()) {
                info.current = None;
            }
        }
        if info.entry_file.is_none() {
            info.entry_file = info.positions.last().map(|(_, position)| position.file);
        }
        info
    }

    pub fn name(&self, file: Id) -> Option<&str> {
        str::from_utf8(self.strings.get(&file)?).ok()
    }

    fn note(&mut self, instruction: &Instruction) {
        match (instruction.op(), instruction.operands) {
            (Op::String, _) => {
                self.strings.insert(instruction.result, instruction.string_bytes(0));
            }
            (Op::ExtInstImport, _) if instruction.string(0) == DEBUG_INFO_SET => {
                self.debug_sets.insert(instruction.result);
            }
            (Op::Constant, &[value]) if !self.debug_sets.is_empty() => {
                self.constants.insert(instruction.result, value);
            }
            (Op::Source, &[_language, _version, file, _, ..]) => {
                self.start_text(file, instruction.string_bytes(3));
            }
            (Op::SourceContinued, _) => self.continue_text(instruction.string_bytes(0)),
            (Op::Line, &[file, line, ..]) => self.mark(Some(file), Some(line)),
            (Op::NoLine | Op::FunctionEnd, _) => self.current = None,
            (Op::ExtInst, &[set, number, ref operands @ ..]) if self.debug_sets.contains(&set) => {
                self.note_extended(instruction.result, number, operands);
            }
            _ => {}
        }
    }

    fn note_extended(&mut self, result: Id, number: u32, operands: &[u32]) {
        match (number, operands) {
            (DEBUG_SOURCE, &[file, ref text @ ..]) => {
                self.files.insert(result, file);
                if let &[text] = text {
                    let text = self.take_text(text);
                    self.start_text(file, text);
                }
            }
            (DEBUG_SOURCE_CONTINUED, &[text]) => {
                let text = self.take_text(text);
                self.continue_text(text);
            }
            (DEBUG_LINE, &[source, line, ..]) => {
                self.mark(self.files.get(&source).copied(), self.constants.get(&line).copied());
            }
            (DEBUG_NO_LINE, _) => self.current = None,
            _ => {}
        }
    }

    /// glslang does not repeat a marker in a new block, as in the arms of `c ? a : b`. It is taken
    /// to hold there if it did on every way in, and in the block before.
    fn carry_marker(&mut self, instruction: &Instruction) {
        let targets = match instruction.op() {
            Op::Label => {
                let arriving = self.arriving.remove(&instruction.result);
                if let Some(arriving) = arriving {
                    self.current = arriving.filter(|_| arriving == self.at_last_branch);
                }
                return;
            }
            Op::Branch => instruction.operands,
            // A literal that is taken for a label can only make the rule stricter.
            Op::BranchConditional | Op::Switch => &instruction.operands[1..],
            op if ends_block(op) => &[],
            _ => return,
        };
        self.at_last_branch = self.current;
        for &target in targets {
            let arriving = self.arriving.entry(target).or_insert(self.current);
            arriving.take_if(|arriving| Some(*arriving) != self.current);
        }
    }

    /// Compilers write line 0 for code that has none.
    fn mark(&mut self, file: Option<Id>, line: Option<u32>) {
        let line = line.filter(|&line| line > 0);
        self.current = file.zip(line).map(|(file, line)| Position { file, line });
    }

    fn take_text(&mut self, string: Id) -> Vec<u8> {
        let is_new = self.used_strings.insert(string);
        self.strings.get(&string).filter(|_| is_new).cloned().unwrap_or_default()
    }

    fn start_text(&mut self, file: Id, text: Vec<u8>) {
        if !text.is_empty() {
            self.texts.push((file, text));
        }
    }

    fn continue_text(&mut self, more: Vec<u8>) {
        if let Some((_, text)) = self.texts.last_mut() {
            text.extend(more);
        }
    }
}

fn ends_block(op: Op) -> bool {
    matches!(
        op,
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Return
            | Op::ReturnValue
            | Op::Unreachable
            | Op::Kill
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
    )
}
