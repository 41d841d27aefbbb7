//! A timeline runs a pass again whenever it needs its result or its decisions. That is sound only
//! if every run of a pass gives the very same module.

use std::path::PathBuf;
use std::rc::Rc;

use phiscope::explain::passes;
use phiscope::scene::{self, Extras};
use phiscope::timeline::{
    Dumps, Linked, Observer, Plan, Reading, Source, Step, Steps, Verification, walk,
};
use phiscope_core::driver::Recording;
use phiscope_core::ir::{Module, Notation};
use phiscope_core::pipeline::Invocation;
use phiscope_core::recorder::Recorder;
use phiscope_core::text::print_mesa;
use phiscope_core::verify::{Violation, verify};
use phiscope_protocol::{Program, View};
use phiscope_testkit::generate::{Shape, program};
use phiscope_testkit::{files, seeds, test_path};

const LONG_PIPELINE: &str = "dominators, full, divergence, licm, from_ssa, lower_to_gotos";

#[test]
fn a_replayed_step_equals_a_kept_one() {
    let mut dropped = 0;
    for path in corpus() {
        dropped += assert_replays_alike(path);
    }
    assert!(dropped > 0, "no step had to be replayed");
}

#[test]
fn a_dump_that_is_read_again_equals_a_kept_one() {
    let dropped = assert_replays_alike(test_path("corpus/logs/passes-two-exits.log"));
    assert!(dropped > 0, "no dump had to be read again");
}

#[test]
fn a_recorded_run_equals_an_unrecorded_one() {
    let mut sources: Vec<_> = corpus().iter().map(|path| std::fs::read(path).unwrap()).collect();
    for seed in seeds(10) {
        for shape in Shape::ALL {
            sources.push(print_mesa(&program(seed, shape, 20)).into_bytes());
        }
    }
    let invocations = every_invocation();
    let mut events = vec![0; invocations.len()];
    for (turn, source) in sources.iter().enumerate() {
        // Each pass finds work on at least one of these.
        for start in ["", "repair_ssa, lower_goto_ifs, vars_to_ssa, copy_prop"] {
            let steps = Steps::open(&Program::new(source, start)).unwrap();
            let module = steps.module(steps.last());
            let violations = verify(&module);
            for (index, invocation) in invocations.iter().enumerate() {
                // There are many flags, so they take turns once they have found work.
                let is_due = invocation.options.0.is_empty() || (turn + index) % 8 == 0;
                if is_due || events[index] == 0 {
                    events[index] += assert_records_alike(invocation, &module, &violations);
                }
            }
        }
    }
    for (invocation, count) in invocations.iter().zip(events) {
        assert!(count > 0, "{invocation} recorded nothing");
    }
}

/// `phiscope opt` is measured against Mesa, so it must not pay for a copy.
#[test]
fn a_walk_that_keeps_nothing_copies_nothing() {
    struct Addresses(Vec<*const Module>);

    impl Observer for Addresses {
        fn has_read(&mut self, _: Reading) {}

        fn step(&mut self, step: Step, module: &Rc<Module>) {
            assert!(step.violations.is_empty(), "it was verified");
            self.0.push(Rc::as_ptr(module));
        }
    }

    let broken = test_path("corpus/broken-ssa/continue-condition/broken.nir");
    let program = Program::new(std::fs::read(broken).unwrap(), "repair_ssa, dce");
    let plan = Plan {
        dumps: Dumps::Last,
        verification: Verification::Off,
        notation: Notation::Short,
        traces_lines: false,
    };
    let mut addresses = Addresses(Vec::new());
    let result = walk(&source_of(&program), &program, plan, &mut addresses).unwrap();
    assert_eq!(addresses.0, [Rc::as_ptr(&result); 3]);
}

/// Returns how many modules the timeline with no budget has dropped.
fn assert_replays_alike(path: PathBuf) -> usize {
    let program = Program::new(std::fs::read(&path).unwrap(), LONG_PIPELINE);
    let source = Rc::new(source_of(&program));
    let kept =
        Steps::with_budget(source.clone(), &program, Notation::Short, usize::MAX, &mut |_| ())
            .unwrap();
    let replayed = Steps::with_budget(source, &program, Notation::Short, 0, &mut |_| ()).unwrap();
    assert_eq!(kept.list.len(), replayed.list.len());

    let mut seen = Vec::new();
    // Backwards, each step is replayed from its dump. Forwards, from the step before.
    for step in (0..kept.list.len()).rev().chain(0..kept.list.len()) {
        let module = replayed.module(step);
        assert!(with_ids(&module) == with_ids(&kept.module(step)), "{path:?}, step {step}");
        seen.push(Rc::downgrade(&module));
    }
    // A scene shows the keys, which a log's dumps inherit from one another.
    for step in 0..kept.list.len() {
        let scene = |steps| scene::build(steps, step, &View::default(), &Extras::default());
        assert!(scene(&replayed) == scene(&kept), "{path:?}, the scene of step {step}");
    }
    seen.iter().filter(|module| module.strong_count() == 0).count()
}

/// Returns the number of events.
fn assert_records_alike(
    invocation: &Invocation,
    before: &Module,
    violations: &[Violation],
) -> usize {
    let mut unrecorded = before.clone();
    invocation.apply(&mut unrecorded, violations, None);
    let expected = with_ids(&unrecorded);

    let mut events = 0;
    for function in 0..before.functions.len() {
        let mut recorded = before.clone();
        let mut recorder = Recorder::on(None);
        let recording = Recording { function, recorder: &mut recorder };
        invocation.apply(&mut recorded, violations, Some(recording));
        let is_alike = with_ids(&recorded) == expected;
        assert!(is_alike, "recording changes `{invocation}` on\n{}", print_mesa(before));
        events += recorder.events.len();
    }
    events
}

/// Each pass alone, and with each of its flags.
fn every_invocation() -> Vec<Invocation> {
    let mut invocations = Vec::new();
    for pass in passes() {
        invocations.push(Invocation::new(pass, &[]));
        for &flag in pass.options.iter().filter(|option| option.default_number().is_none()) {
            invocations.push(Invocation::new(pass, &[flag]));
        }
    }
    invocations
}

/// Every table in full, down to the instructions that were removed.
fn with_ids(module: &Module) -> Vec<u8> {
    postcard::to_allocvec(module).unwrap()
}

fn source_of(program: &Program) -> Source {
    Source::open(&program.source, None, &Linked).unwrap()
}

fn corpus() -> Vec<PathBuf> {
    let folders = ["corpus/shaders", "corpus/gotos", "corpus/broken-ssa", "corpus/graphics"];
    folders.iter().flat_map(|folder| files(&test_path(folder), ".nir")).collect()
}
