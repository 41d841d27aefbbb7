//! The checker and the machines on real drivers' dumps, against answers from outside.

use std::path::{Path, PathBuf};

use crate::support::{corpus, fed, printed, run};
use phiscope_testkit::{files, test_path};
use serde_json::Value;

const AGREES: i32 = 0;
const DIFFERS: i32 = 1;
const INCONCLUSIVE: i32 = 3;

fn in_corpus(folder: &str, ending: &str) -> Vec<PathBuf> {
    files(&test_path("corpus").join(folder), ending)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn each_case_gets_its_verdict() {
    let mut wrong = Vec::new();
    for folder in ["verdicts", "../inputs/verdicts"] {
        let all = in_corpus(folder, "");
        let file = |name: String| text(all.iter().find(|path| text(path).contains(&name)).unwrap());
        for line in corpus(&format!("{folder}/cases.tsv")).lines() {
            let [name, flags, verdict, why] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let mut arguments =
                vec!["check", file(format!("/{name}.a.")), file(format!("/{name}.b."))];
            arguments.extend(flags.split_whitespace());
            let allowed: &[i32] = match verdict {
                "agrees" => &[AGREES],
                "differs" => &[DIFFERS],
                "inconclusive" => &[INCONCLUSIVE],
                _ => &[AGREES, INCONCLUSIVE],
            };
            let ran = run(&arguments);
            if !allowed.contains(&ran.status) {
                wrong.push(format!("{name} {verdict}, as {why}, but:\n{}", ran.out));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn only_the_guilty_steps_of_a_log_differ() {
    for log in in_corpus("verdicts", ".log") {
        for line in run(&["check", text(&log)]).out.lines().filter(|line| !line.starts_with(' ')) {
            let is_right = match line.starts_with("guilty_") {
                true => line.contains(": differs"),
                false => line.contains(": agrees") || line.ends_with(": valid"),
            };
            assert!(is_right, "{log:?}: {line}");
        }
    }
}

#[test]
fn what_real_compilers_do_agrees() {
    let pairings = [
        ["source.spv", "opt.spv"],
        ["radv-noopt.nir", "radv-pre.nir"],
        ["radv-pre.nir", "radv-final.nir"],
        ["gl22-final.nir", "gl26-final.nir"],
        ["gl26-linked.nir", "gl26-final.nir"],
    ];
    // Each takes a second unoptimized, so a shader gets one pairing. `./dev bench` scores them all.
    for (index, source) in in_corpus("pairs", "/source.spv").iter().enumerate() {
        let turns = pairings.iter().cycle().skip(index);
        let mut pairs = turns.map(|names| names.map(|name| source.with_file_name(name)));
        let [before, after] = pairs.find(|pair| pair.iter().all(|path| path.exists())).unwrap();
        let ran = run(&["check", text(&before), text(&after)]);
        assert_eq!(ran.status, AGREES, "{before:?}: {}", ran.out);
    }
}

/// GL numbers buffers and textures in its own way, and Mesa has its own formula for `asin`.
#[test]
fn spirv_agrees_with_what_a_gl_driver_makes_of_its_source() {
    for shader in ["particles", "pbr_sun", "sky_angles"] {
        let ran = run(&[
            "check",
            &format!("pairs/{shader}/source.spv"),
            &format!("pairs/{shader}/gl26-final.nir"),
        ]);
        assert_eq!(ran.status, AGREES, "{shader}: {}", ran.out);
    }
}

fn buffers(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["buffers"].take()
}

#[test]
fn a_run_gives_what_lavapipe_does() {
    let as_float = |word: &Value| f32::from_bits(word.as_i64().unwrap() as u32);
    for answer in in_corpus("pairs", "/lavapipe.json") {
        let expected = buffers(&std::fs::read_to_string(&answer).unwrap());
        let [source, inputs] =
            ["source.spv", "inputs.json"].map(|name| answer.with_file_name(name));
        let pair = answer.parent().unwrap().file_name().unwrap();
        let port = test_path("corpus/wgsl").join(pair).with_extension("wgsl");
        let glsl = source.with_extension("comp");
        let inputs = text(&inputs);
        let mut runs = Vec::new();
        for source in [source, port].iter().filter(|source| source.exists()) {
            for pipeline in ["", "full"] {
                let run = printed(&["run", text(source), "--inputs", inputs, "-p", pipeline]);
                runs.push((format!("{source:?} {pipeline}"), run));
            }
        }
        let export = printed(&["opt", text(&glsl), "-p", "full", "--to", "glsl"]);
        runs.push((
            format!("{glsl:?}, exported"),
            fed(&["run", "-", "--inputs", inputs], export).out,
        ));
        for (name, run) in runs {
            let found = buffers(&run);
            for (buffer, words) in expected.as_object().unwrap() {
                for (index, word) in words.as_array().unwrap().iter().enumerate() {
                    let [theirs, ours] = [word, &found[buffer][index]].map(as_float);
                    let is_near =
                        theirs.is_normal() && (ours - theirs).abs() <= 0.002 * theirs.abs();
                    assert!(*word == found[buffer][index] || is_near, "{name}: {buffer}[{index}]");
                }
            }
        }
    }
}

#[test]
fn lanes_are_laid_out_and_work_together_as_the_header_says() {
    let cases: [(&str, &str, &[i64]); 5] = [
        ("local-size-2d", "eight", &[0, 1, 2, 3, 10, 11, 12, 13]),
        ("num-workgroups", "eight", &[1; 8]),
        ("global-size", "eight", &[8; 8]),
        ("shared-barrier", "eight", &[107, 106, 105, 104, 103, 102, 101, 100]),
        ("shared-atomic", "one", &[105, 100, 0, 0]),
    ];
    for (name, inputs, expected) in cases {
        let out = printed(&[
            "run",
            &format!("runs/{name}.spv"),
            "--inputs",
            &format!("runs/{inputs}.json"),
        ]);
        assert_eq!(buffers(&out)["0"], Value::from(expected), "{name}");
    }
}

#[test]
fn what_the_entry_function_returns_is_observed() {
    let square = "@main(p: int): int {\n  q: int = mul p p;\n  ret q;\n}\n";
    assert_eq!(fed(&["check", "-", "-p", "full"], square).status, AGREES);
    let pair = format!("==> a.bril <==\n{square}==> b.bril <==\n{}", square.replace("mul", "add"));
    assert_eq!(fed(&["check", "-"], pair).status, DIFFERS);
}
