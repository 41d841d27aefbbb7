//! Every key of every `expected.json`, as `tests/corpus/README.md` explains them.

use std::path::{Path, PathBuf};

use phiscope_core::analysis::{Cfg, loop_facts};
use phiscope_core::check::Verdict;
use phiscope_core::ir::Module;
use phiscope_core::machine::{Inputs, Machine};
use phiscope_core::pass::OptionKind;
use phiscope_core::passes::PASSES;
use phiscope_core::recorder::Recorder;
use phiscope_core::text::print_mesa;
use phiscope_core::verify::verify;
use phiscope_testkit::{files, test_path};
use serde_json::Value as Json;

use crate::support::{after, buffer, checked, loops, phis, pipeline, read_file};

struct Program {
    path: PathBuf,
    module: Module,
    expected: Json,
}

fn programs(name: &str) -> impl Iterator<Item = Program> + use<> {
    files(&test_path("corpus"), &format!("/{name}")).into_iter().map(|path| {
        // A failing test shows its output, and so which file it had come to.
        println!("{}", path.display());
        Program {
            module: read_file(&path),
            expected: json(&path.with_file_name("expected.json")),
            path,
        }
    })
}

fn json(path: &Path) -> Json {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn count(number: &Json) -> usize {
    number.as_u64().unwrap() as usize
}

fn words(list: &Json) -> Vec<u32> {
    list.as_array().unwrap().iter().map(|word| word.as_i64().unwrap() as u32).collect()
}

fn inputs() -> Inputs {
    let given = json(&test_path("corpus/inputs.json"));
    let buffers = [0, 1].map(|index| (index, words(&given["buffers"][index.to_string()])));
    Inputs { lanes: count(&given["lanes"]), buffers: buffers.into(), ..Inputs::default() }
}

fn runnable_programs() -> impl Iterator<Item = Program> {
    ["vars.nir", "ssa.nir", "goto.nir", "broken.nir", "before.nir"].into_iter().flat_map(programs)
}

#[test]
fn buffer_1_holds_after_each_pass() {
    let inputs = inputs();
    let with_options = PASSES.iter().flat_map(|pass| {
        let flags = pass
            .options
            .iter()
            .filter(|option| option.kind != OptionKind::Fault && option.default_number().is_none());
        flags.map(|option| format!("{}({})", pass.name, option.name)).chain([pass.name.into()])
    });
    let invocations: Vec<_> = with_options.chain([String::new()]).collect();
    for Program { module, expected, .. } in runnable_programs() {
        let was_valid = verify(&module).is_empty();
        for pass in &invocations {
            let mut module = module.clone();
            let violations = pipeline(pass).run(&mut module);
            assert!(violations.is_empty() || !was_valid || pass.contains("no_repair"), "{pass}");
            let found = buffer(&module, Machine::Lane, &inputs, 1);
            assert_eq!(found, words(&expected["buffer_1"]), "{pass}");
        }
    }
}

#[test]
fn buffer_1_holds_after_full_on_both_machines() {
    let inputs = inputs();
    for Program { module, expected, .. } in runnable_programs() {
        let module = after(&module, "full");
        for machine in [Machine::Lane, Machine::Wave] {
            let found = buffer(&module, machine, &inputs, 1);
            assert_eq!(found, words(&expected["buffer_1"]), "{machine:?}");
        }
    }
}

#[test]
fn full_reaches_a_fixed_point() {
    let small = |path: &PathBuf| !path.to_string_lossy().contains("scale/medium");
    for path in files(&test_path("corpus"), ".nir").into_iter().filter(small) {
        let once = after(&read_file(&path), "full");
        let twice = after(&once, "full");
        assert!(print_mesa(&once) == print_mesa(&twice), "{}", path.display());
    }
}

#[test]
fn every_step_of_full_agrees_on_programs_without_expected_values() {
    let raw = ["/raw.nir", "/raw-goto.nir"].map(|name| files(&test_path("corpus"), name));
    for path in raw.concat().into_iter().chain(files(&test_path("corpus/graphics"), ".nir")) {
        let (_, verdicts) = checked(&read_file(&path), "full", None);
        assert!(!verdicts.is_empty());
        for (step, verdict) in verdicts {
            let agrees = matches!(verdict, Verdict::Agrees { .. });
            assert!(agrees, "{}: {step}: {verdict:?}", path.display());
        }
    }
}

#[test]
fn vars_to_ssa_places_no_more_phis_than_mesa() {
    for Program { module, expected, .. } in programs("vars.nir") {
        let placed = phis(&after(&module, "vars_to_ssa"));
        assert!(placed <= count(&expected["phis_after_vars_to_ssa"]), "{placed}");
    }
}

#[test]
fn lcssa_adds_the_phis_that_mesa_adds() {
    for Program { module, expected, .. } in programs("ssa.nir") {
        for (key, pass) in [
            ("all", "lcssa"),
            ("skip_invariants", "lcssa(skip_invariants)"),
            ("skip_bool_invariants", "lcssa(skip_invariants, skip_bool_invariants)"),
        ] {
            let added = phis(&after(&module, pass)) - phis(&module);
            assert_eq!(added, count(&expected["lcssa_phis_added"][key]), "{pass}");
        }
    }
}

#[test]
fn loop_facts_match_mesas_or_say_more() {
    for Program { module, expected, .. } in programs("ssa.nir") {
        let (func, mesas) = (&module.functions[0], expected["loops"].as_array().unwrap());
        let facts = loop_facts(func, &Cfg::new(func), &mut Recorder::off());
        assert_eq!(facts.len(), mesas.len());
        for (ours, mesa) in facts.values().zip(mesas) {
            assert_eq!(mesa["complex"], ours.complexity.is_some(), "{mesa}");
            assert_eq!(mesa["terminators"], ours.terminators.len(), "{mesa}");
            let Some(most) = mesa["max_trip_count"].as_u64() else { continue };
            assert!(ours.max_trip_count().is_some_and(|trips| trips <= most), "{mesa}");
            if mesa["exact"] == true {
                assert_eq!((ours.max_trip_count(), ours.is_exact()), (Some(most), true), "{mesa}");
            }
        }
    }
}

#[test]
fn unrolling_leaves_no_more_loops_than_mesa() {
    for Program { module, expected, .. } in programs("ssa.nir") {
        for passes in ["repeat(loop_unroll, cleanup)", "full"] {
            let left = loops(&after(&module, passes));
            assert!(left <= count(&expected["loops_after_unroll"]), "{passes} leaves {left}");
        }
    }
}

#[test]
fn divergence_marks_equal_mesas() {
    let marks = |module: &Module| -> Vec<_> {
        let func = &module.functions[0];
        func.placed()
            .map(|(_, value)| (func[value].span.line().unwrap(), func.facts.is_divergent(value)))
            .collect()
    };
    for Program { module, .. } in programs("divergence.nir") {
        assert!(marks(&module).iter().any(|&(_, mark)| mark == Some(true)));
        assert_eq!(marks(&after(&module, "divergence")), marks(&module));
    }
}

#[test]
fn repair_adds_no_more_phis_than_mesa() {
    for Program { module, expected, .. } in programs("broken.nir") {
        assert!(!verify(&module).is_empty());
        let added = phis(&after(&module, "repair_ssa")) - phis(&module);
        assert!(added <= count(&expected["repair_phis_added"]), "{added}");
    }
}

#[test]
fn structurized_gotos_are_no_larger_than_mesas_in_total() {
    let (mut ours, mut mesas) = ([0, 0], [0, 0]);
    for Program { path, module, expected } in programs("goto.nir") {
        let module = after(&module, "lower_goto_ifs, vars_to_ssa");
        assert!(module.functions[0].is_structured(), "{}", path.display());
        if expected["mesa"].is_object() {
            let sizes = [("blocks", module.functions[0].layout.len()), ("phis", phis(&module))];
            println!("{sizes:?} against {}", expected["mesa"]);
            for (index, (key, size)) in sizes.into_iter().enumerate() {
                ours[index] += size;
                mesas[index] += count(&expected["mesa"][key]);
            }
        }
    }
    println!("{ours:?} against {mesas:?} in total");
    assert!(ours[0] <= mesas[0] && ours[1] <= mesas[1]);
}
