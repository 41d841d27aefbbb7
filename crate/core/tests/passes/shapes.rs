//! The shapes that hurt go through every pass, on a stack far smaller than WebAssembly's.

use phiscope_core::check::{Relation, Verdict, compare};
use phiscope_core::driver::{Driver, Remark};
use phiscope_core::ir::Module;
use phiscope_core::machine::Inputs;
use phiscope_core::pass::Need;
use phiscope_core::passes::PASSES;
use phiscope_testkit::generate::inputs;
use phiscope_testkit::shapes::hurtful_shapes;

use crate::support::{after, parse, pipeline};

const STACK_BYTES: usize = 256 << 10;

fn check(name: &str, text: &str) {
    let (input, inputs) = (parse(text), Inputs { lanes: 2, ..inputs(0) });
    let assert_agrees = |output: &Module, passes: &str| {
        let verdict = compare(&input, output, Some(&inputs), Relation::OwnPass);
        assert!(matches!(verdict, Verdict::Agrees { .. }), "{name}, {passes}: {verdict:?}");
    };
    let full = after(&input, "full");
    assert!(full.functions[0].is_structured(), "{name}");
    assert_agrees(&full, "full");

    // Each pass meets the shape in SSA, in the form that it came in if it can.
    let in_ssa = after(&input, "vars_to_ssa");
    for pass in PASSES {
        let (alone, mut module) = (pipeline(pass.name), in_ssa.clone());
        let mut driver = Driver::unverified(&alone);
        let step = driver.step(&mut module).unwrap();
        let is_refused =
            step.remark.is_some_and(|remark| remark != Remark::Unmet(Need::Structured));
        assert!(!is_refused, "{name}, {}", pass.name);
        if step.changed {
            assert_agrees(&module, pass.name);
        }
    }
}

#[test]
fn hurtful_shapes_go_through_every_pass() {
    let all = || hurtful_shapes().iter().for_each(|(name, text)| check(name, text));
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(all).unwrap().join().unwrap();
}
