//! SPIR-V modules compute what they should, before and after `full`, and know where they came from.

use std::path::{Path, PathBuf};

use expect_test::expect;
use phiscope_core::check::{Relation, Verdict};
use phiscope_core::driver::Driver;
use phiscope_core::front::Translation;
use phiscope_core::ir::{Module, Op, Span};
use phiscope_core::machine::Inputs;
use phiscope_core::text::{print_mesa, print_short};
use phiscope_core::verify::verify;
use phiscope_front_spirv::read;
use phiscope_testkit::{assert_reads_back, compare, files, pipeline, test_path};
use rspirv::spirv;

fn all_binaries() -> Vec<PathBuf> {
    let folders = ["corpus/shaders", "corpus/graphics", "inputs/spirv", "inputs/spirv-shapes"];
    folders.iter().flat_map(|folder| files(&test_path(folder), ".spv")).collect()
}

fn translate(path: &Path) -> Translation {
    let bytes = std::fs::read(path).unwrap();
    read(&bytes).unwrap_or_else(|error| panic!("{}: {error:?}", path.display()))
}

fn json(path: &Path) -> serde_json::Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn words(list: &serde_json::Value) -> Vec<u32> {
    list.as_array().unwrap().iter().map(|word| word.as_i64().unwrap() as u32).collect()
}

#[test]
fn spirv_is_read_in_either_byte_order_and_refused_when_cut_off() {
    let bytes = std::fs::read(test_path("inputs/spirv/kernel-O2.spv")).unwrap();
    let swapped: Vec<_> = bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let [little, big] = [&bytes, &swapped].map(|bytes| print_short(&read(bytes).unwrap().module));
    assert_eq!(little, big);
    let errors = [10, 402, 404, bytes.len() - 4]
        .map(|length| read(&bytes[..length]).unwrap_err().message + "\n");
    expect![[r#"
        the file ends in the middle of a word or of the header, at byte 10: it is cut off, or was saved as text
        the file ends in the middle of a word or of the header, at byte 402: it is cut off, or was saved as text
        the instruction at byte 0x190: the file ends inside it
        the file ends before a function does: it is cut off, or holds no code
    "#]].assert_eq(&errors.concat());
}

/// Buffer 1 starts as this many zeros.
fn buffer_1_after_run(module: &Module, length: usize) -> Vec<u32> {
    let given = json(&test_path("corpus/inputs.json"));
    let mut inputs = Inputs::default();
    inputs.buffers.insert(0, words(&given["buffers"]["0"]));
    inputs.buffers.insert(1, vec![0; length]);
    crate::support::buffer_after_run(module, &inputs, 1)
}

fn assert_gives_buffer_1(path: &Path, expected: &Path) {
    let name = path.display().to_string();
    let expected = words(&json(expected)["buffer_1"]);
    let mut module = translate(path).module;
    for passes in ["", "full"] {
        let violations = pipeline(passes).run(&mut module);
        assert!(violations.is_empty(), "{name} after `{passes}`: {violations:?}");
        assert_reads_back(&name, &module);
        assert_eq!(buffer_1_after_run(&module, expected.len()), expected, "{name}");
    }
}

#[test]
fn each_shader_of_the_corpus_gives_its_buffer() {
    for path in files(&test_path("corpus/shaders"), ".spv") {
        assert_gives_buffer_1(&path, &path.with_file_name("expected.json"));
    }
}

#[test]
fn built_in_functions_composites_and_kernels_give_their_buffers() {
    for path in files(&test_path("inputs/spirv"), ".spv") {
        let stem = path.file_stem().unwrap().to_str().unwrap().split('-').next().unwrap();
        assert_gives_buffer_1(&path, &path.with_file_name(format!("{stem}.json")));
    }
}

#[test]
fn graphics_shaders_agree_at_each_step_of_full() {
    let full = pipeline("full");
    for path in files(&test_path("corpus/graphics"), ".spv") {
        let name = path.display().to_string();
        let mut module = translate(&path).module;
        let mut driver = Driver::new(&full, &module);
        assert!(verify(&module).is_empty(), "{name}: {:?}", verify(&module));
        assert_reads_back(&name, &module);
        let mut before = module.clone();
        while let Some(step) = driver.step(&mut module) {
            if step.changed {
                let verdict = compare(&before, &module, None, Relation::OwnPass);
                let agrees = matches!(verdict, Verdict::Agrees(_)) && driver.violations.is_empty();
                assert!(agrees, "{name} at {}: {verdict:?}", step.invocation);
                before = module.clone();
            }
        }
    }
}

/// The opcode of the instruction that a span covers. It must cover exactly one.
fn opcode_at(binary: &[u8], span: Span) -> spirv::Op {
    let Span::Bytes { offset, length, .. } = span else { panic!("{span:?}") };
    let first_word = u32::from_le_bytes(*binary[offset as usize..].first_chunk().unwrap());
    assert_eq!(length, 4 * (first_word >> 16));
    spirv::Op::from_u32(first_word & 0xffff).unwrap()
}

#[test]
fn everything_has_the_span_of_its_instruction() {
    use spirv::Op::{BranchConditional, Function, FunctionCall, Label, Phi, Switch};
    for path in all_binaries() {
        let binary = std::fs::read(&path).unwrap();
        for func in translate(&path).module.functions {
            for &block in &func.layout {
                assert!(matches!(opcode_at(&binary, func[block].span), Function | Label | Switch));
                let terminator = opcode_at(&binary, func[block].seam_span);
                if func[block].seam.condition().is_some() {
                    assert!(matches!(terminator, BranchConditional | Switch));
                }
            }
            for (_, value) in func.placed() {
                let source = opcode_at(&binary, func[value].span);
                match func[value].op {
                    Op::Phi => assert_eq!(source, Phi),
                    Op::Call(_) => assert_eq!(source, FunctionCall),
                    _ => assert_ne!(source, Label),
                }
            }
        }
    }
}

#[test]
fn a_translation_survives_postcard() {
    for path in all_binaries() {
        let sent = translate(&path);
        let bytes = postcard::to_allocvec(&sent).unwrap();
        let received: Translation = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(print_mesa(&received.module), print_mesa(&sent.module));
        assert_eq!(print_short(&received.module), print_short(&sent.module));
    }
}
