//! Imported programs compute what they should, before and after `full`, and read back.

use std::path::Path;

use expect_test::expect;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::{Inputs, Machine, Oracle, Outcome, Runner};
use phiscope_core::pipeline::Pipeline;
use phiscope_front_bril::{is_json, is_text, read_json, read_text};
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

fn assert_prints_its_out(path: &Path) {
    let (name, text) = (path.display(), std::fs::read_to_string(path).unwrap());
    let read = if is_json(&text) { read_json } else { read_text };
    assert!(is_text(&text) != is_json(&text), "{name}");
    let translation = read(text.as_bytes()).unwrap_or_else(|error| panic!("{name}: {error:?}"));
    let inputs = Inputs { lanes: 1, arguments: translation.arguments, ..Inputs::default() };
    let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
    before_and_after_full(path, translation.module, |module| {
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
    let errors = texts
        .map(str::as_bytes)
        .map(read_text)
        .into_iter()
        .chain(jsons.map(str::as_bytes).map(read_json))
        .map(Result::unwrap_err);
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
