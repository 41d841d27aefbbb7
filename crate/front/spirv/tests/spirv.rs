//! Imported programs compute what they should, before and after `full`, and read back.

use std::path::Path;

use expect_test::expect;
use phiscope_core::check::{Relation, Verdict, compare};
use phiscope_core::driver::Driver;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::{Inputs, Location, Machine, Oracle, Outcome, Runner, Space};
use phiscope_core::pipeline::Pipeline;
use phiscope_core::text::print_short;
use phiscope_core::verify::verify;
use phiscope_front_spirv::read;
use phiscope_testkit::{assert_reads_back, files, test_path};

/// Hands the module to `check` as it is, and again after `full`.
fn before_and_after_full(path: &Path, mut module: Module, check: impl Fn(&Module)) {
    let name = path.display().to_string();
    for passes in ["", "full"] {
        let violations = Pipeline::parse(passes).unwrap().run(&mut module);
        assert!(violations.is_empty(), "{name} after `{passes}`: {violations:?}");
        assert_reads_back(&name, &module);
        check(&module);
    }
}

fn run(module: &Module, inputs: &Inputs) -> Outcome {
    Runner::new(module, Machine::Lane).run(inputs, &mut Oracle::new(0), limits::RUN_FUEL)
}

fn json(path: &Path) -> serde_json::Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn words(list: &serde_json::Value) -> Vec<u32> {
    list.as_array().unwrap().iter().map(|word| word.as_i64().unwrap() as u32).collect()
}

fn spirv(path: &Path) -> Module {
    let parsed = read(&std::fs::read(path).unwrap());
    parsed.unwrap_or_else(|error| panic!("{}: {error:?}", path.display())).module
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

fn assert_gives_buffer_1(path: &Path, expected: &Path) {
    let given = json(&test_path("corpus/inputs.json"));
    let mut inputs = Inputs::default();
    inputs.buffers.extend([0, 1].map(|index| (index, words(&given["buffers"][index.to_string()]))));
    let expected = words(&json(expected)["buffer_1"]);
    inputs.buffers.insert(1, vec![0; expected.len()]);
    before_and_after_full(path, spirv(path), |module| {
        let outcome = run(module, &inputs);
        let word = |index| outcome.written.get(&Location::Word(Space::Storage(1), index));
        let buffer =
            (0..expected.len() as u64).map(|index| word(index).map_or(0, |seen| seen.bits as u32));
        assert_eq!(
            (&outcome.stop, &buffer.collect::<Vec<_>>()),
            (&None, &expected),
            "{}",
            path.display()
        );
    });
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
    let full = Pipeline::parse("full").unwrap();
    for path in files(&test_path("corpus/graphics"), ".spv") {
        let mut module = spirv(&path);
        assert!(verify(&module).is_empty(), "{}: {:?}", path.display(), verify(&module));
        assert_reads_back(&path.display().to_string(), &module);
        let (mut driver, mut before) = (Driver::new(&full, &module), module.clone());
        while let Some(step) = driver.step(&mut module) {
            if step.changed {
                let verdict = compare(&before, &module, None, Relation::OwnPass);
                let agrees =
                    matches!(verdict, Verdict::Agrees { .. }) && driver.violations.is_empty();
                assert!(agrees, "{} at {}: {verdict:?}", path.display(), step.invocation);
                before = module.clone();
            }
        }
    }
}
