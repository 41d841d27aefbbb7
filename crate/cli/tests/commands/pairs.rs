//! `check`, `diff` and `reduce` on two programs.

use std::fs;

use crate::support::{Ran, corpus, fed, printed, run};
use phiscope_testkit::{files, test_path};

const RADV_LOG: &str = "../inputs/logs/radv-before-and-after.log";
const TONE_MAP: &str = "pairs/tone_map/radv-final.nir";
const PARTICLES: &str = "pairs/particles/radv-final.nir";

/// Runs a command on a file and a copy of it with one edit.
fn against_edited(command: &[&str], path: &str, old: &str, new: &str) -> Ran {
    let text = corpus(path);
    assert!(text.contains(old), "{path} has no `{old}`");
    fed(&[command, &[path, "-"]].concat(), text.replacen(old, new, 1))
}

fn changed_lines(diff: &str) -> Vec<String> {
    let is_change = |line: &&str| line.starts_with(['+', '-']);
    let changes = diff.lines().filter(is_change).skip(2);
    changes.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Such as `1, and is now 2`.
fn results(verdict: &str) -> &str {
    let line = verdict.lines().find(|line| line.contains(": differs")).expect(verdict);
    line.split_once(" was ").expect(line).1
}

#[test]
fn renumbering_is_no_change() {
    let renumbered = corpus(TONE_MAP).replace("ssa_", "ssa_10");
    let ran = fed(&["diff", TONE_MAP, "-"], renumbered);
    assert!(ran.status == 0 && ran.out.contains("no line changes"), "{}", ran.out);
}

#[test]
fn a_changed_opcode_is_one_line_and_two_counts() {
    let ran = against_edited(&["diff"], TONE_MAP, "ssa_183 = flt!", "ssa_183 = fge!");
    assert_eq!(ran.status, 1);
    assert_eq!(
        changed_lines(&ran.out),
        ["- div %183 = flt! %153, 0.0031308", "+ div %183 = fge! %153, 0.0031308"]
    );
    let row = |name| ran.out.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    assert!(row("fge ").ends_with("+1") && row("flt ").ends_with("-1"), "{}", ran.out);
}

#[test]
fn a_diff_sees_headers_and_whole_functions() {
    let ran = against_edited(&["diff"], PARTICLES, "workgroup-size: 16", "workgroup-size: 32");
    assert_eq!(changed_lines(&ran.out), ["-workgroup_size: 16, 1, 1", "+workgroup_size: 32, 1, 1"]);
    let ran =
        fed(&["diff", "-"], "==> a <==\nimpl main {\n}\n==> b <==\nimpl main {\n}\nimpl f {\n}\n");
    assert_eq!(changed_lines(&ran.out), ["+impl f {", "+}"]);
}

#[test]
fn marks_that_arrive_are_one_line() {
    let ran = run(&["diff", "../inputs/logs/marks-only.log"]);
    assert_eq!(changed_lines(&ran.out), ["+// Divergence marks were added: 21 div and 0 con."]);
    // Here the first dump has stale marks.
    let lines = changed_lines(&run(&["diff", RADV_LOG, "--shader", "1"]).out);
    assert!(lines.len() == 1 && lines[0].contains("marks were renewed"), "{lines:?}");
}

#[test]
fn one_dump_has_no_diff() {
    let ran = run(&["diff", TONE_MAP]);
    assert!(ran.status == 2 && ran.err.contains("nothing to compare"), "{}", ran.err);
    let ran = run(&["diff", "shaders/swap/vars.nir", "-p", "vars_to_ssa"]);
    assert!(ran.status == 1 && ran.out.contains("= phi"), "{}", ran.out);
}

#[test]
fn a_shader_is_picked_in_both_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("good.log");
    let good = corpus("shaders/swap/ssa.nir") + &corpus(TONE_MAP);
    fs::write(&path, &good).unwrap();
    let path = path.to_str().unwrap();
    let bad = good.replace("ssa_183 = flt!", "ssa_183 = fge!");
    for (command, statuses) in [("check", [0, 1, 2]), ("diff", [0, 1, 2]), ("reduce", [2, 0, 2])] {
        let status = |shader| fed(&[command, path, "-", "--shader", shader], &bad).status;
        assert_eq!(["1", "2", "3"].map(status), statuses, "{command}");
    }
    assert_eq!(fed(&["check", path, "-"], &bad).status, 1, "each shader is checked");
    // A file with one shader stands against the shader of its stage, and against no other.
    assert_eq!(run(&["diff", path, TONE_MAP, "--shader", "2"]).status, 0);
    assert_eq!(run(&["diff", path, TONE_MAP, "--shader", "1"]).status, 2);
}

#[test]
fn a_difference_has_both_chains_with_their_values() {
    let text = "impl main {\n%x = @load_ssbo (0, 0)\n%y = imul %x, 3\n%z = iadd %y, 1\n@store_ssbo (%z, 1, 0)\n}\n";
    let folder = tempfile::tempdir().unwrap();
    let inputs = folder.path().join("inputs.json");
    fs::write(&inputs, r#"{"lanes": 1, "buffers": {"0": [5]}}"#).unwrap();
    let pair = format!("{text}{}", text.replace("iadd", "isub"));
    let ran = fed(&["check", "-", "--inputs", inputs.to_str().unwrap()], pair);
    let chains = ran.out.lines().skip_while(|line| line.trim() != "before:").map(str::trim);
    assert_eq!(
        chains.collect::<Vec<_>>(),
        [
            "before:",
            "@store_ssbo (%z, 1, 0)  // line 5",
            "* %z = iadd %y, 1         // 16 (line 4)",
            "%y = imul %x, 3         // 15 (line 3)",
            "after:",
            "@store_ssbo (%z, 1, 0)  // line 11",
            "* %z = isub %y, 1         // 14 (line 10)",
            "%y = imul %x, 3         // 15 (line 9)",
        ]
    );
}

#[test]
fn renumbered_fragments_are_not_said_to_differ() {
    let listing = |input| {
        format!("  32 %9 = iadd %{input}, %{input}\n  @store_ssbo (%9, %1 (0x1), %0 (0x0))\n")
    };
    let ran = fed(&["check", "-"], format!("This turns\n\n{}\ninto\n\n{}", listing(7), listing(8)));
    assert!(ran.status == 3 && ran.out.contains("after: inconclusive"), "{}", ran.out);
}

/// The fault has to outlive the cutting, and be all that sets the two apart.
#[test]
fn a_reduced_pair_keeps_its_fault_and_its_results() {
    let faults = [
        (TONE_MAP, "ssa_183 = flt!", "ssa_183 = fge!", "fge!"),
        (TONE_MAP, "(0x3eb33333", "(0x3faccccd", "1.35"),
        (PARTICLES, "ssa_127 = fmul", "ssa_127 = fadd", "%127 = fadd"),
        // The two take different arms, so this branch must not be folded.
        (PARTICLES, "ssa_27 = fge!", "ssa_27 = flt!", "%27 = flt!"),
    ];
    for (path, old, new, fault) in faults {
        let whole = against_edited(&["check"], path, old, new);
        let reduced = against_edited(&["reduce"], path, old, new).out;
        assert!(reduced.lines().count() < corpus(path).lines().count() / 2, "{reduced}");
        assert_eq!(results(&fed(&["check", "-"], &reduced).out), results(&whole.out));
        let changes = changed_lines(&fed(&["diff", "-"], &reduced).out);
        let faulty = changes.iter().filter(|line| line.contains(fault)).count();
        assert!(faulty > 0 && changes.len() == 2 * faulty, "{reduced}");
    }
}

/// Each result of the faulty instruction is a value that the other program has too.
#[test]
fn a_fault_does_not_vanish_into_constants() {
    let program = |choice: &str| {
        format!(
            "impl main {{\n%x = @load_ssbo (0, 0)\n%a = ixor %x, 0x55555555\n%b = ixor %x, 0x33333333\n\
             %c = ult %x, 1000000\n%y = bcsel %c, {choice}\n%z = iadd %y, %a\n%w = imul %z, %b\n\
             %lane = @load_local_invocation_index\n%at = imul %lane, 4\n@store_ssbo (%w, 1, %at)\n}}\n"
        )
    };
    let reduced = fed(&["reduce", "-"], program("%a, %b") + &program("%b, %a")).out;
    assert!(reduced.matches("bcsel").count() == 2 && !reduced.contains("ixor"), "{reduced}");
}

/// One store does in the first program what two do in the second.
#[test]
fn cutting_leaves_no_write_to_one_side() {
    let start = "impl main {\n%i = @load_local_invocation_index\n%at = imul %i, 8\n%x = @load_ssbo (0, %at)\n";
    let first =
        format!("{start}%y = iadd %x, 100\n%v = vec2 %y, 777\n@store_ssbo (%v, 1, %at)\n}}\n");
    let second = format!(
        "{start}%y = iadd %x, 101\n@store_ssbo (%y, 1, %at)\n%next = iadd %at, 4\n@store_ssbo (777, 1, %next)\n}}\n"
    );
    let reduced = fed(&["reduce", "-"], first + &second).out;
    assert!(!reduced.contains("load_ssbo"), "{reduced}");
    let mended = fed(&["check", "-"], reduced.replace(", 101", ", 100"));
    assert_ne!(mended.status, 1, "{reduced}{}", mended.out);
}

#[test]
fn two_bril_programs_are_reduced_with_their_arguments() {
    let first = "# ARGS: 6\n@main(n: int) {\n  print n;\n  one: int = const 1;\n  m: int = add n one;\n  print m;\n}\n";
    let pair = format!("==> a.bril <==\n{first}==> b.bril <==\n{}", first.replace("add", "sub"));
    let reduced = fed(&["reduce", "-"], &pair).out;
    assert_eq!(reduced.matches("@print").count(), 2, "{reduced}");
    assert!(fed(&["check", "-"], pair).out.contains("6, it printed 7 before and 5 after"));
    assert_eq!(results(&fed(&["check", "-"], &reduced).out), "given 7, and is now given 5");
}

#[test]
fn what_agrees_is_not_reduced() {
    let ran = run(&["reduce", "shaders/swap/vars.nir", "shaders/swap/ssa.nir"]);
    assert!(ran.status == 2 && ran.err.contains("agrees"), "{}", ran.err);
    assert!(printed(&["check", RADV_LOG, "--shader", "2"]).contains("after: agrees"));
}

/// What `full` leaves of a shader: its calls, and its loops.
fn calls_and_loops(path: &str) -> (usize, usize) {
    let ran = run(&["opt", path, "-p", "full"]);
    assert_eq!((ran.status, ran.err.contains("limit")), (0, false), "{path}: {}", ran.err);
    (ran.out.matches(" call ").count(), loops_in(&ran.out))
}

fn loops_in(text: &str) -> usize {
    text.lines().filter(|line| line.split_whitespace().next() == Some("loop")).count()
}

#[test]
fn full_leaves_no_call_and_no_more_loops_than_any_driver() {
    for source in files(&test_path("corpus/pairs"), "source.spv") {
        let dumps = files(source.parent().unwrap(), ".nir");
        let mesas = dumps.iter().map(|dump| loops_in(&fs::read_to_string(dump).unwrap())).min();
        let (calls, loops) = calls_and_loops(source.to_str().unwrap());
        assert!(calls == 0 && Some(loops) <= mesas, "{}: {calls}, {loops}", source.display());
    }
}

#[test]
fn full_leaves_no_more_loops_than_mesa_from_any_form_of_a_shader() {
    for form in ["source.spv", "raw.nir", "vars.nir"] {
        for path in files(&test_path("corpus/shaders"), form) {
            let expected = fs::read_to_string(path.with_file_name("expected.json")).unwrap();
            let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
            let mesas = expected["loops_after_unroll"].as_u64().unwrap() as usize;
            let (calls, loops) = calls_and_loops(path.to_str().unwrap());
            assert!(calls == 0 && loops <= mesas, "{}: {calls}, {loops}", path.display());
        }
    }
}

/// One loop has a uniform for its bound, and one is marked `dont_unroll`.
#[test]
fn full_unrolls_the_loops_whose_bounds_come_through_calls() {
    assert_eq!(calls_and_loops("../inputs/loops/unroll.spv"), (0, 2));
}

#[test]
fn a_function_that_inlining_removes_is_shown_at_the_step_before() {
    let shader = ["../inputs/loops/unroll.spv", "-p", "inline", "--function", "lightCount"];
    assert_eq!(run(&[&["graph"], &shader[..], &["--step", "0"]].concat()).status, 0);
    let ran = run(&[&["graph"], &shader[..]].concat());
    assert!(ran.status == 2 && ran.err.contains("step 1 removes it"), "{}", ran.err);
}
