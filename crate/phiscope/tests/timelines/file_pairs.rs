//! Two files as one source, and what the page is told of their difference.

use crate::support::{ask, show, state};
use phiscope_protocol::files::{self, File};
use phiscope_protocol::{Fault, Program, Reply, Spot, State, Tab, Target, Verdict, Work};
use phiscope_testkit::test_path;

fn file(path: &str) -> Vec<u8> {
    std::fs::read(test_path(path)).unwrap()
}

fn pair(before: &[u8], after: &[u8]) -> State {
    let source = files::join(File { name: "a", bytes: before }, File { name: "b", bytes: after });
    Program::new(source, "").into()
}

fn verdict(state: &State) -> Verdict {
    let Reply::Checked(_, verdict) = ask(state, Work::Check(Target::Step(1))) else { panic!() };
    verdict
}

#[test]
fn a_binary_comes_out_as_it_went_in() {
    let mut binary = file("corpus/shaders/swap/source.spv");
    binary.extend(b"\n==> inside <==\n\0");
    for other in [&binary[..], b"use 1\n"] {
        let given = [File { name: "a (1).spv", bytes: &binary }, File { name: "b", bytes: other }];
        assert_eq!(files::split(&files::join(given[0], given[1])), Some(given));
        assert_eq!(files::split(&files::join(given[1], given[0])), Some([given[1], given[0]]));
    }
    assert_eq!(files::split(b"use 1\n==> a <==\n==> b <==\n"), None);
    assert_eq!(files::split(b"==> a <==\n==> b <==\n==> c <==\n"), None);
}

#[test]
fn files_of_two_languages_are_two_steps() {
    let spirv = file("corpus/shaders/swap/source.spv");
    let same = pair(&spirv, &file("corpus/shaders/swap/ssa.nir"));
    let steps = show(&same).overview.unwrap().steps.clone();
    assert_eq!(steps.iter().map(|step| &*step.title).collect::<Vec<_>>(), ["a", "b"]);
    assert!(verdict(&same).summary.starts_with("agrees"));
    assert!(verdict(&pair(&spirv, &file("corpus/shaders/collatz/source.spv"))).is_failure());

    let Reply::PrintedInput(text) = ask(&same, Work::PrintInput) else { panic!() };
    assert!(verdict(&state(&text, "")).summary.starts_with("agrees"));
}

#[test]
fn a_mistake_in_either_file_is_an_error_at_its_place() {
    let error = |state: &State| match ask(state, Work::Check(Target::Step(1))) {
        Reply::Failed(Fault::Source(_), error) => error.to_string(),
        reply => panic!("{reply:?}"),
    };
    assert!(error(&pair(b"use 1\n", b"\nx = iadd 1,\n")).starts_with("5:12: "));
    assert!(error(&pair(b"x = iadd 1,\n", b"use 1\n")).starts_with("2:12: "));
    assert_eq!(error(&pair(b"use 1\n", b"")), "3:1: b is empty");
    let spirv = file("corpus/shaders/swap/source.spv");
    assert!(error(&pair(&spirv, b"\nx = iadd 1,\n")).starts_with("b:2:12: "));
    assert!(error(&pair(&spirv[..41], &spirv)).starts_with("a: "));
}

#[test]
fn a_link_that_counts_each_dump_as_a_shader_opens_the_same_stage() {
    let mut log = State::from(Program::new(file("inputs/logs/radv-before-and-after.log"), ""));
    for (stored, stage) in ["vertex", "fragment", "fragment", "vertex"].into_iter().enumerate() {
        log.program.shader = stored;
        let overview = show(&log).overview.unwrap();
        assert!(overview.shaders[overview.shader].starts_with(stage), "{stored}");
    }
}

#[test]
fn a_difference_points_at_its_output_and_its_instructions() {
    let good = String::from_utf8(file("corpus/pairs/tone_map/radv-final.nir")).unwrap();
    let bad = good.replace("ssa_187 = flt!", "ssa_187 = fge!");
    let mut state = pair(good.as_bytes(), bad.as_bytes());
    let verdict = verdict(&state);
    state.running.inputs = verdict.inputs.unwrap();
    state.view.tab = Tab::Run;
    let mut shown = Vec::new();
    for (step, chain) in verdict.chains.iter().enumerate() {
        let Some(Spot::Output { name, lane, component: 2 }) = &chain.spot else {
            panic!("{chain:?}")
        };
        state.view.step = Some(step);
        state.view.lane = *lane;
        let run = show(&state).run.unwrap();
        let outputs = &run.as_ref().as_ref().unwrap().outputs;
        shown.push(
            outputs.iter().find(|output| output.name == *name).unwrap().components[2].clone(),
        );
        for link in &chain.links {
            state.view.selection = Some(link.selection.clone());
            assert!(show(&state).inspection.unwrap().block.is_some(), "{link:?}");
        }
    }
    assert!(verdict.summary.contains(&format!("{}, and is now {}", shown[0], shown[1])));
}
