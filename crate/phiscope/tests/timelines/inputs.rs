//! What people really paste: drivers' output, logs of passes, quoted fragments, other languages.

use std::fs::read_to_string;
use std::path::Path;

use phiscope::timeline::{Linked, Source};
use phiscope::{Syntax, Timeline, VerdictKind};
use phiscope_testkit::{files, outside, test_path};

fn timeline(text: &str, pipeline: &str) -> Timeline {
    Timeline::new(text, pipeline).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn steps_that(kind: VerdictKind, path: &Path) -> Vec<String> {
    let timeline = timeline(&read_to_string(path).unwrap(), "");
    let steps = (0..timeline.step_count()).filter(|&step| timeline.verdict(step).kind == kind);
    steps.map(|step| timeline.step_name(step).to_owned()).collect()
}

#[test]
fn each_step_of_full_agrees_on_the_dumps_of_real_drivers() {
    for path in files(&test_path("corpus/drivers"), ".log") {
        let timeline = timeline(&read_to_string(&path).unwrap(), "full");
        for verdict in (0..timeline.step_count()).map(|step| timeline.verdict(step)) {
            assert!(
                matches!(verdict.kind, VerdictKind::Valid | VerdictKind::Agrees),
                "{path:?}: {verdict}"
            );
        }
    }
}

#[test]
fn a_log_blames_the_guilty_pass_and_no_other() {
    let log = |name| test_path(&format!("corpus/logs/passes-{name}.log"));
    let blamed = |name| steps_that(VerdictKind::Differs, &log(name));
    assert_eq!(blamed("two-exits"), [""; 0]);
    assert_eq!(steps_that(VerdictKind::Inconclusive, &log("two-exits")), [""; 0]);
    assert_eq!(blamed("lowering"), [""; 0]);
    assert_eq!(blamed("real-miscompile"), ["nir_lower_goto_ifs"]);
    assert_eq!(blamed("planted-miscompile"), ["planted_opt_shifts"]);
}

/// In each of these logs the first pass changes results for a good reason, and the second for none.
#[test]
fn an_excuse_covers_the_innocent_pass_only() {
    for path in files(&test_path("inputs/excuses"), ".log") {
        assert_eq!(steps_that(VerdictKind::Agrees, &path), ["innocent_pass"], "{path:?}");
        assert_eq!(steps_that(VerdictKind::Differs, &path), ["guilty_pass"], "{path:?}");
    }
}

#[test]
fn a_validation_failure_has_mesas_error_and_ours() {
    let text = read_to_string(test_path("corpus/logs/validation-failure.log")).unwrap();
    let parsed = Source::open(text.as_bytes(), None, &Linked).unwrap().parse(0, 0).unwrap();
    let timeline = timeline(&text, "");
    assert_eq!(parsed.mesa_errors.iter().map(|error| error.line).collect::<Vec<_>>(), [60, 0, 0]);
    assert!(timeline.verdict(0).to_string().contains("line 60"));
    assert!(timeline.svg(0).contains("b14"));
}

#[test]
fn posted_fragments_are_drawn() {
    for path in outside("posted").into_iter().flat_map(|folder| files(&folder, ".nir")) {
        let source = Source::open(&std::fs::read(&path).unwrap(), None, &Linked).unwrap();
        for shader in 0..source.shader_titles().len() {
            let parsed =
                source.parse(shader, 0).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            let is_valid = phiscope_core::verify::verify(&parsed.module).is_empty();
            assert_eq!(is_valid, parsed.mesa_errors.is_empty(), "{path:?}");
        }
        assert!(timeline(&read_to_string(&path).unwrap(), "").svg(0).contains("<svg"));
    }
}

#[test]
fn what_surrounds_a_program_changes_nothing() {
    let each_line = |text: &str, prefix: &dyn Fn(usize) -> String| -> String {
        text.lines()
            .enumerate()
            .map(|(number, line)| format!("{}{line}\n", prefix(number)))
            .collect()
    };
    let samples = [
        "corpus/shaders/swap/ssa.nir",
        "corpus/drivers/radv-22.3-collatz.log",
        "corpus/logs/passes-two-exits.log",
        "inputs/nir/fragment-cut-at-the-end.nir",
        "inputs/nir/textbook-figure.nir",
        "inputs/bril/core.bril",
        "inputs/bril/countdown.json",
    ];
    for sample in samples {
        let text = read_to_string(test_path(sample)).unwrap();
        let mut variants = vec![
            text.replace('\n', "\r\n"),
            text.replace('\n', "  \n\n"),
            text.replace("  ", "\u{a0}\u{a0}"),
            format!("\u{feff}{}", text.trim_end()),
            format!("This is what I get:\n\n```text\n{text}```\n\nIs that a bug?\n"),
            each_line(&text, &|_| "> > ".into()),
            format!("/*\n{} */\n", each_line(&text, &|_| " * ".into())),
            each_line(&text, &|_| "\u{1b}[0;32m".into()),
        ];
        if text.contains("block b") {
            variants.extend([
                each_line(&text, &|_| "MESA: info: ".into()),
                each_line(&text, &|number| format!("[{:6}.{number:03}] deqp-vk: ", number / 7)),
                each_line(&text, &|number| {
                    format!("12-26 10:00:{number:02}.5  812  830 I MESA    : ")
                }),
                each_line(&text, &|number| format!("{:6}\t", number + 1)),
                each_line(&text, &|_| "// ".into()),
            ]);
        }
        let shown = |text: &str| {
            let timeline = timeline(text, "");
            (
                timeline.step_count(),
                timeline.step_name(0).to_owned(),
                timeline.text(usize::MAX, Syntax::Short),
            )
        };
        for (index, variant) in variants.iter().enumerate() {
            assert_eq!(shown(variant), shown(&text), "variant {index} of {sample}");
        }
    }
}

#[test]
fn another_language_gets_the_tool_that_makes_spirv_of_it() {
    let cases = [
        ("uniform float scale;\nfloat4 tint(float4 colour) {\n}", "dxc"),
        ("float4 main(float2 uv : TEXCOORD) : SV_Target {\n}", "dxc"),
        ("kernel void add(global int *a) {\n}", "clang"),
        ("loop:\n  %i = phi i32 [ 0, %entry ], [ %j, %loop ]", "put `define"),
        ("   %5 = OpLabel\n   OpReturn", "spirv-as"),
        ("\u{1f}\u{8b}\u{8}\0", "unpack"),
    ];
    for (text, tool) in cases {
        let message = Timeline::new(text, "").err().map(|error| error.to_string());
        assert!(
            message.as_ref().is_some_and(|message| message.contains(tool)),
            "{text}: {message:?}"
        );
    }
    assert!(Timeline::new("precision = 1\nuse precision", "").is_ok());
}

#[test]
fn an_input_past_the_limit_is_refused() {
    let error = Timeline::new(vec![b'\n'; (64 << 20) + 1], "").err().unwrap();
    assert!(error.to_string().contains("64 MB"));
}

/// A `nir` or `bril` listing is an input. The listing after it says in its fence what it shows of
/// that input: the short form `after` a pipeline, the `mesa` syntax, or the `notes`.
#[test]
fn the_listings_in_the_manual_are_true() {
    for page in [
        "ir",
        "inputs",
        "glsl",
        "course/control-dependence",
        "course/lazy-code-motion",
        "course/registers",
        "course/sccp",
        "course/value-numbering",
    ] {
        let page = test_path(&format!("../docs/{page}.md"));
        let text = read_to_string(&page).unwrap();
        let mut input = "";
        let mut pieces: Vec<_> = text.split("```").map(str::to_owned).collect();
        for (index, listing) in text.split("```").enumerate().skip(1).step_by(2) {
            let (fence, code) = listing.split_once('\n').unwrap();
            let shown = match fence.split_once(' ').unwrap_or((fence, "")) {
                ("after", passes) => timeline(input, passes).text(usize::MAX, Syntax::Short),
                ("textbook", passes) => timeline(input, passes).text(usize::MAX, Syntax::Textbook),
                ("mesa", _) => timeline(input, "").text(0, Syntax::Mesa),
                ("notes", _) => {
                    let parsed =
                        Source::open(input.as_bytes(), None, &Linked).unwrap().parse(0, 0).unwrap();
                    let notes = parsed
                        .notes
                        .iter()
                        .map(|note| format!("{}:{}: {}\n", note.line, note.column, note.message));
                    notes.collect::<String>() + "\n" + &timeline(input, "").text(0, Syntax::Short)
                }
                _ => {
                    input = code;
                    continue;
                }
            };
            let lines = shown.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n");
            pieces[index] = format!("{fence}\n{}", lines.collect::<String>());
        }
        expect_test::expect_file![page].assert_eq(&pieces.join("```"));
    }
}
