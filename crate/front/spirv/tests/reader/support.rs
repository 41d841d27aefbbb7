//! Small modules written word by word, and runs of modules.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::{Inputs, Location, Machine, Oracle, Runner, Space};
use phiscope_core::verify::verify;
use rspirv::spirv::{ExecutionModel, MAGIC_NUMBER, Op, StorageClass};

/// A storage buffer's words after a run. It must be among the inputs.
pub fn buffer_after_run(module: &Module, inputs: &Inputs, buffer: u64) -> Vec<u32> {
    let runner = Runner::new(module, Machine::Lane);
    let outcome = runner.run(inputs, &mut Oracle::new(inputs), limits::RUN_FUEL);
    assert_eq!(outcome.stop, None);
    let mut words = inputs.buffers[&buffer].to_vec();
    for (index, word) in (0..).zip(&mut words) {
        if let Some(written) = outcome.written.get(&Location::Word(Space::Storage(buffer), index)) {
            *word = written.bits as u32;
        }
    }
    words
}

/// Buffer 0 after one lane has run.
pub fn run_one_lane(module: &Module, buffer: &[u32]) -> Vec<u32> {
    assert!(verify(module).is_empty(), "{:?}", verify(module));
    let mut inputs = Inputs { lanes: 1, ..Inputs::default() };
    inputs.buffers.insert(0, buffer.to_vec());
    buffer_after_run(module, &inputs, 0)
}

/// A kernel of one block, whose one argument points at buffer 0.
pub struct Kernel {
    /// What stands before the function.
    outside: Vec<u32>,
    inside: Vec<u32>,
    next_id: u32,
}

pub const MAIN: u32 = 1;
pub const BUFFER: u32 = 2;
pub const VOID: u32 = 3;
pub const WORD: u32 = 4;
const POINTER: u32 = 5;
const SIGNATURE: u32 = 6;
const ENTRY: u32 = 7;
pub const GLSL: u32 = 8;
pub const OPENCL: u32 = 9;

fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    let mut words = vec![(operands.len() as u32 + 1) << 16 | op as u32];
    words.extend(operands);
    words
}

/// Some words, and then a string.
pub fn with_string(first: &[u32], text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(text.len() / 4 * 4 + 4, 0);
    let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    first.iter().copied().chain(words).collect()
}

impl Kernel {
    pub fn new() -> Self {
        Self::with_buffer_in(StorageClass::CrossWorkgroup)
    }

    pub fn with_buffer_in(class: StorageClass) -> Self {
        let outside = [
            instruction(Op::ExtInstImport, &with_string(&[GLSL], "GLSL.std.450")),
            instruction(Op::ExtInstImport, &with_string(&[OPENCL], "OpenCL.std")),
            instruction(
                Op::EntryPoint,
                &with_string(&[ExecutionModel::Kernel as u32, MAIN], "main"),
            ),
            instruction(Op::TypeVoid, &[VOID]),
            instruction(Op::TypeInt, &[WORD, 32, 0]),
            instruction(Op::TypePointer, &[POINTER, class as u32, WORD]),
            instruction(Op::TypeFunction, &[SIGNATURE, VOID, POINTER]),
        ];
        Self { outside: outside.concat(), inside: Vec::new(), next_id: OPENCL + 1 }
    }

    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A decoration or an execution mode.
    pub fn annotate(&mut self, op: Op, operands: &[u32]) {
        self.outside.extend(instruction(op, operands));
    }

    pub fn ty(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.annotate(op, &[&[id], operands].concat());
        id
    }

    /// A constant or a global variable.
    pub fn global(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.annotate(op, &[&[ty, id], operands].concat());
        id
    }

    /// The reader ignores the words that a narrow type has no room for.
    pub fn constant(&mut self, ty: u32, bits: u64) -> u32 {
        self.global(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32])
    }

    pub fn value(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.effect(op, &[&[ty, id], operands].concat());
        id
    }

    pub fn effect(&mut self, op: Op, operands: &[u32]) {
        self.inside.extend(instruction(op, operands));
    }

    /// At the start of the buffer.
    pub fn store(&mut self, ty: u32, value: u32) {
        let pointer = self.ty(Op::TypePointer, &[StorageClass::CrossWorkgroup as u32, ty]);
        let target = self.value(Op::Bitcast, pointer, &[BUFFER]);
        self.effect(Op::Store, &[target, value]);
    }

    pub fn read(&self) -> Result<Translation, Diagnostic> {
        let words = [
            vec![MAGIC_NUMBER, 0x10000, 0, self.next_id, 0],
            self.outside.clone(),
            instruction(Op::Function, &[VOID, MAIN, 0, SIGNATURE]),
            instruction(Op::FunctionParameter, &[POINTER, BUFFER]),
            instruction(Op::Label, &[ENTRY]),
            self.inside.clone(),
            instruction(Op::Return, &[]),
            instruction(Op::FunctionEnd, &[]),
        ];
        let bytes: Vec<_> = words.concat().into_iter().flat_map(u32::to_le_bytes).collect();
        phiscope_front_spirv::read(&bytes)
    }

    /// Without their places.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.read().unwrap().notes;
        let without_place =
            |text: &str| text.split_once(": ").map_or(text, |(_, rest)| rest).to_owned();
        notes.iter().map(|note| without_place(&note.message)).collect()
    }

    /// The first words of the buffer, which start as zeros.
    pub fn run(&self, length: usize) -> Vec<u32> {
        let translation = self.read().unwrap();
        assert_eq!(translation.notes, []);
        run_one_lane(&translation.module, &vec![0; length])
    }

    /// The bits of a scalar.
    pub fn result(mut self, ty: u32, value: u32) -> u64 {
        self.store(ty, value);
        let words = self.run(2);
        u64::from(words[1]) << 32 | u64::from(words[0])
    }
}
