//! Source lines last through every pass, and stay true. `PHISCOPE_CASES=100` tries the whole corpus.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use expect_test::expect;
use phiscope::Timeline;
use phiscope::engine::catalogue;
use phiscope::scene;
use phiscope::timeline::Steps;
use phiscope_core::analysis::{Cfg, Loops};
use phiscope_core::ir::{Function, Id, Span, Value};
use phiscope_protocol::scene::Change;
use phiscope_protocol::{Language, Program, State, Syntax, Tab, View};
use phiscope_testkit::{files, seeds, test_path};

use crate::support::{show, state};

const PROGRAM: &str = "\
int twice(int v) {
    return v + v;
}
int main(int n) {
    int a = 0;
    int b = 1;
    for (int i = 0; i < 2; i++) {
        print(twice(n + i));
    }
    while (n > 0) {
        int t = a;
        a = b;
        b = t + 1;
        b = b * 3;
        n = n - 1;
    }
    int unused = n * 7;
    return a + b;
}
";

/// Each row of the last step's graph, after its lines.
fn rows(source: &str, pipeline: &str) -> String {
    let scene = show(&state(source, pipeline)).scenes.unwrap().main;
    let rows = scene.nodes.iter().flat_map(|node| &node.rows);
    let kept = rows.filter(|row| row.change != Change::Removed);
    kept.map(|row| format!("{:?} {}\n", row.lines, row.code.text)).collect()
}

#[test]
fn lines_lead_to_phis_to_inlined_bodies_and_to_every_copy() {
    expect![[r#"
        [4] parameter n₀
        [2, 8] result₁ ← n₀ + n₀
        [8] print result₁
        [7] i₂ ← 1
        [8] tmp₆₀ ← n₀ + i₂
        [2, 8] result₂ ← tmp₆₀ + tmp₆₀
        [8] print result₂
        [4, 15] n₁ ← φ(n₀, n₂)
        [5, 12] a₁ ← φ(0, b₁)
        [6, 13, 14] b₁ ← φ(1, b₃)
        [10] if n₁ > 0
        [13] b₂ ← a₁ + 1
        [14] b₃ ← b₂ × 3
        [15] n₂ ← n₁ - 1
        [5, 12] a₂ ← φ(a₁)
        [6, 13, 14] b₄ ← φ(b₁)
        [18] return a₂ + b₄
    "#]]
    .assert_eq(&rows(PROGRAM, "full"));
}

#[test]
fn a_line_is_elsewhere_or_gone() {
    let index = show(&state(PROGRAM, "vars_to_ssa, dce")).line_index.unwrap();
    let lines: Vec<_> = index.functions.iter().map(|function| &function.lines).collect();
    assert!(lines[0].contains(&2) && !lines[1].contains(&2));
    assert!(index.at_first.contains(&17) && !lines[1].contains(&17));
    assert!(!index.at_first.contains(&9));
}

#[test]
fn a_constant_that_the_reader_shares_has_no_one_line() {
    let source =
        "impl main {\n x = 0\n %a = @load_local_invocation_index\n %b = iadd %a, 0\n use %b, x\n}";
    expect![[r#"
        [3] %a = @load_local_invocation_index
        [4] %b = iadd %a, 0
        [5, 2] use %b, 0
    "#]]
    .assert_eq(&rows(source, "vars_to_ssa"));
}

#[test]
fn both_listings_give_a_line_its_instructions() {
    for syntax in [Syntax::Short, Syntax::Mesa] {
        let view = View { tab: Tab::Diff, syntax: Some(syntax), ..View::default() };
        let diff = show(&State { view, ..state(PROGRAM, "") }).diff.unwrap();
        for line in diff.iter().filter(|line| line.code.text.contains("imul")) {
            assert!(matches!(line.lines[..], [14] | [17]), "{line:?}");
        }
        let on = |wanted| diff.iter().filter(move |line| line.lines.contains(&wanted));
        assert!(on(14).any(|line| line.code.text.contains("imul")));
        assert!(on(10).any(|line| line.code.text.trim().starts_with("if ")));
    }
}

#[test]
fn words_name_the_line() {
    let timeline = Timeline::new(PROGRAM, "vars_to_ssa, inline, loop_unroll").unwrap();
    let sentences = timeline.sentences(usize::MAX).join("\n");
    assert!(sentences.contains("(line 10) is not unrolled"), "{sentences}");

    let view = View { selection: Some("%a.1".into()), ..View::default() };
    let inspection = show(&State { view, ..state(PROGRAM, "vars_to_ssa") }).inspection.unwrap();
    assert_eq!(inspection.facts.last().unwrap(), "It merges values from lines 5 and 12.");

    let swap = PROGRAM.replace("b = t + 1;\n        b = b * 3;", "b = t;\n");
    let faulty = Timeline::new(swap, "vars_to_ssa, from_ssa(naive)").unwrap();
    expect![[r#"
        differs: with n = 8, it returned 1 before and 2 after (line 18)
            inputs: {"values": {"n": 8}}
            before:
              return a₁ + b₁  // line 18
            * a₁ + b₁         // 1 (line 18)
            * a₁ ← φ(0, b₁)   // 0
            * b₁ ← φ(1, a₁)   // 1
            after:
              return a + b    // line 18
            * a + b           // 2 (line 18)
            * a               // 1 (line 18)
            * b               // 1 (line 18)"#]]
    .assert_eq(&faulty.verdict(usize::MAX).to_string());
}

/// One program, and the lines of its text.
struct Case {
    name: String,
    bytes: Vec<u8>,
    text: Vec<String>,
    /// Its variables and loops are written as people write them.
    is_high_level: bool,
}

impl Case {
    fn read(path: &Path, is_high_level: bool) -> Self {
        let bytes = std::fs::read(path).unwrap();
        let steps = Steps::open(&Program::new(&bytes[..], "")).unwrap();
        let text = match steps.source.embedded_source() {
            Some(embedded) => embedded.text.clone(),
            None => String::from_utf8(bytes.clone()).unwrap(),
        };
        let text = text.lines().map(str::to_lowercase).collect();
        Self { name: path.display().to_string(), bytes, text, is_high_level }
    }

    fn has(&self, line: u32, words: &[&str]) -> bool {
        words.iter().any(|word| self.text[line as usize - 1].contains(&word.to_lowercase()))
    }

    /// What is wrong at any step.
    fn faults(&self, pipeline: &str) -> BTreeSet<String> {
        let steps = Steps::open(&Program::new(&self.bytes[..], pipeline)).unwrap();
        let input = steps.module(0);
        let mut faults = BTreeSet::new();
        for step in (0..steps.list.len()).filter(|&step| steps.list[step].changed) {
            for func in &steps.module(step).functions {
                let original = &input.functions[input.function_named(&func.name).unwrap()];
                let mut found = self.false_lines(func, original);
                // naga gives no line to parameters, built-in inputs and some branches.
                if steps.source.language != Language::Wgsl {
                    found.extend(rows_without_lines(&steps, step, func));
                }
                let title = &steps.list[step].title;
                faults.extend(found.iter().map(|fault| format!("{}, {title}: {fault}", self.name)));
            }
            if !faults.is_empty() {
                break;
            }
        }
        faults
    }

    fn false_lines(&self, func: &Function, original: &Function) -> Vec<String> {
        let mut faults = Vec::new();
        for (_, value) in func.placed().filter(|&(_, value)| !func[value].is_literal()) {
            let name = func.value_name(value);
            let lines = func.lines(value);
            let at_first = original.insts.get(value).and_then(|inst| inst.span.line());
            if at_first.is_some_and(|line| !lines.own.contains(&line)) {
                faults.push(format!("{name} has lost its line"));
            }
            for &line in lines.calls.iter().filter(|&&line| !self.has(line, &["(", "call"])) {
                faults.push(format!("{name} was inlined at line {line}, which has no call"));
            }
            let variable = func.labels.stem_text(func[value].label.stem);
            let is_of_source = original.locals.values().any(|local| local.name == variable);
            let is_made_phi = func[value].is_phi() && func[value].span == Span::None;
            if self.is_high_level
                && is_made_phi
                && is_of_source
                && self.text.iter().any(|line| line.contains(variable))
                && !lines.own.union(&lines.calls).any(|&line| self.has(line, &[variable]))
            {
                faults.push(format!("no line of {name} mentions it: {:?}", lines.own));
            }
        }
        let loops = Loops::with_dead_edges(func, &Cfg::new(func));
        for data in loops.all.values().filter(|_| self.is_high_level) {
            if let [header] = data.entries[..]
                && let Some(line) = func[header].span.line()
                && !self.has(line, &["for", "while", "do", "loop", "repeat", "switch"])
            {
                faults.push(format!("no loop starts at line {line}"));
            }
        }
        faults
    }
}

fn rows_without_lines(steps: &Steps, step: usize, func: &Function) -> Vec<String> {
    let view = View { function: Some(func.name.clone()), ..View::default() };
    let scene = scene::build(steps, step, &view, &scene::Extras::default());
    // A literal has a row only from when its last user goes until `dce`.
    let needs_line = |value: Value| !func[value].is_literal();
    let rows = scene.nodes.iter().flat_map(|node| &node.rows);
    let lacking = rows.filter(|row| {
        row.change != Change::Removed
            && row.lines.is_empty()
            && row.values.first().is_some_and(|&key| needs_line(Value::new(key as usize)))
    });
    lacking.map(|row| format!("`{}` has no line", row.code.text)).collect()
}

fn example(name: &str) -> PathBuf {
    test_path(&format!("../public/examples/{name}"))
}

#[test]
fn through_full_every_instruction_has_true_lines() {
    let mut cases = Vec::new();
    for (folder, ending, is_high_level) in [
        ("corpus/pairs", "source.spv", true),
        ("corpus/pairs", "source.comp", true),
        ("corpus/pairs", "source.frag", true),
        ("corpus/glsl", ".glsl", true),
        ("corpus/wgsl", ".wgsl", true),
        ("inputs/glsl", ".comp", true),
        ("corpus/figures", "cfunc-1.txt", true),
        ("corpus/figures", "cstmt-1.txt", true),
        ("corpus/figures", "pascal-1.txt", true),
        ("corpus/figures", "python-1.txt", true),
        ("corpus/figures", ".txt", false),
        ("corpus/llvm", "O0.ll", false),
        ("corpus/shaders", "raw.nir", false),
        ("corpus/gotos", "goto.nir", false),
        ("inputs/bril", ".bril", false),
    ] {
        let paths = files(&test_path(folder), ending);
        assert!(!paths.is_empty(), "{folder}");
        let count = seeds(2).count();
        cases.extend(paths.iter().take(count).map(|path| Case::read(path, is_high_level)));
    }
    let faults: Vec<_> = cases.iter().flat_map(|case| case.faults("full")).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn through_each_pass_every_instruction_has_true_lines() {
    let cases = [
        Case::read(&test_path("corpus/pairs/keyframe_lookup/source.spv"), true),
        Case::read(&test_path("corpus/pairs/keyframe_lookup/source.comp"), true),
        Case::read(&example("collatz.c"), true),
        Case::read(&example("lecture.txt"), false),
        Case::read(&example("three-address.txt"), false),
        Case::read(&example("gcd.bril"), false),
    ];
    let mut passes: Vec<_> = catalogue().passes.iter().map(|pass| pass.name.to_string()).collect();
    passes.extend(["from_ssa(coalesce)".into(), "regalloc(k=3)".into()]);
    let mut faults = Vec::new();
    for case in &cases {
        for pass in &passes {
            faults.extend(case.faults(&format!("{pass}, vars_to_ssa, {pass}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
