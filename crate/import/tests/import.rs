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
use phiscope_import::{
    bril_arguments, is_bril, is_bril_json, read_bril, read_bril_json, read_spirv,
};
use phiscope_testkit::{assert_reads_back, files, outside, test_path};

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
    let parsed = read_spirv(&std::fs::read(path).unwrap());
    parsed.unwrap_or_else(|error| panic!("{}: {error:?}", path.display())).module
}

fn assert_prints_its_out(path: &Path) {
    let (name, text) = (path.display(), std::fs::read_to_string(path).unwrap());
    let read = if is_bril_json(&text) { read_bril_json } else { read_bril };
    assert!(is_bril(&text) != is_bril_json(&text), "{name}");
    let module = read(&text).unwrap_or_else(|error| panic!("{name}: {error:?}")).module;
    let inputs = Inputs { lanes: 1, arguments: bril_arguments(&text), ..Inputs::default() };
    let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
    before_and_after_full(path, module, |module| {
        let outcome = run(module, &inputs);
        assert_eq!((outcome.stop, &outcome.printed), (None, &expected), "{name}");
    });
}

#[test]
fn the_bril_benchmarks_print_their_out_files() {
    let benchmarks = outside("bril").into_iter().flat_map(|folder| files(&folder, ".bril"));
    benchmarks.for_each(|path| assert_prints_its_out(&path));
}

#[test]
fn each_part_of_bril_prints_its_out_file() {
    let paths = [".bril", ".json"].map(|ending| files(&test_path("inputs/bril"), ending));
    paths.iter().flatten().for_each(|path| assert_prints_its_out(path));
}

#[test]
fn a_mistake_in_bril_gets_its_place_and_cause() {
    let texts = [
        "@main {\n  x: int = const 1\n  y: int = id x;\n}",
        "@main {\n  x: int = const 1;",
        "@main {\n  x: any = const 1;\n}",
        "@main {\n  x: char = const 'ab';\n}",
        "@main {\n  x: char = const 97;\n}",
        "@main(c: char) {\n  x: bool = lt c c;\n}",
        "@main(a: int) {\n  b: float = id a;\n}",
        "@main(p: ptr<int>, b: bool) {\n  store p b;\n}",
        "@main(p: ptr<int>) {\n  x: float = load p;\n}",
        "@f: int {\n  ret;\n}",
        "@f(a: int) {\n  ret a;\n}",
        "@f(a: int): float {\n  ret a;\n}",
        "@f: int {\n  call @f;\n}",
        "@f: int {\n  x: float = call @f;\n}",
        "@main {\n  x: int = const 1.5;\n}",
        "@main {\n  print x;\n}",
        "@main {\n  jmp .away;\n}",
        "@main {\n  speculate;\n}",
        "@main(a: int) {\n  b: int = add a;\n}",
        "@main(a: int) {\n  b: float = fadd a a;\n}",
        "@main(a: int) {\n  b: bool = add a a;\n}",
        "@main(a: int) {\n  call @main;\n}",
        "@main {\n  call @other;\n}",
    ];
    let jsons = [
        r#"{"functions": [}"#,
        r#"{"name": 1}"#,
        r#"{"functions": [{"name": "f", "instrs": [{"op": "const", "value": "ab"}]}]}"#,
        r#"{"functions": [{"name": "f", "instrs": [{}]}]}"#,
    ];
    let errors =
        texts.map(read_bril).into_iter().chain(jsons.map(read_bril_json)).map(Result::unwrap_err);
    let errors =
        errors.map(|error| format!("{}:{}: {}\n", error.line, error.column, error.message));
    expect![[r#"
        2:19: expected `;`
        2:20: expected an instruction or `}`, but the text ends
        2:6: `any` is not int, bool, float, char or ptr<...>
        2:19: a char is one character in quotes, such as 'a' or '\n'
        2:3: this constant does not fit its type
        2:3: `c` must be an int here, but is a char
        2:3: `a` must be a float here, but is an int
        2:3: `b` must be an int here, but is a bool
        2:3: what `load` gives here is not of `x`'s type
        2:3: @f must return an int
        2:3: @f has no result type, so it cannot return `a`
        2:3: `a` must be a float here, but is an int
        2:3: `call` gives a value, so it needs a destination
        2:3: what `call` gives here is not of `x`'s type
        2:3: this constant does not fit its type
        2:3: `x` is never assigned
        2:3: there is no label .away
        2:3: `speculate` is not in Bril's core, float, memory, char or SSA operations
        2:3: `add` takes 2 arguments here, not 1
        2:3: `a` must be a float here, but is an int
        2:3: what `add` gives here is not of `b`'s type
        2:3: `call` takes 1 argument here, not 0
        2:3: there is no function @other
        1:16: bad JSON: expected value
        0:0: this JSON is not a Bril program: it has no list `functions`
        0:0: function 1, instruction 1: a char is one character, not "ab"
        0:0: function 1, instruction 1: `op` must be a string
    "#]]
    .assert_eq(&errors.collect::<String>());
}

#[test]
fn spirv_is_read_in_either_byte_order_and_refused_when_cut_off() {
    let bytes = std::fs::read(test_path("inputs/spirv/kernel-O2.spv")).unwrap();
    let swapped: Vec<_> = bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let [little, big] =
        [&bytes, &swapped].map(|bytes| print_short(&read_spirv(bytes).unwrap().module));
    assert_eq!(little, big);
    let errors = [10, 402, 404, bytes.len() - 4]
        .map(|length| read_spirv(&bytes[..length]).unwrap_err().message + "\n");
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
        let (mut driver, mut before) = (Driver::new(&full, &module, true), module.clone());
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
