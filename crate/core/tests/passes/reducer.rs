//! Each fault that the checker catches, found in a large generated program, comes down to a few lines.

use phiscope_core::check::Trials;
use phiscope_core::machine::Machine;
use phiscope_core::reduce::{Answer, Case, Failure, reduce};
use phiscope_core::text::print_short;
use phiscope_testkit::generate::{Shape, inputs, program};

use crate::support::{parse, pipeline, seeds};

const LARGE: usize = 300;
const FEW_LINES: usize = 25;

/// `right` is `faulty` without its fault. `PHISCOPE_CASES` sets how many failures are reduced.
fn check(shape: Shape, machine: Machine, [faulty, right]: [&str; 2]) {
    let wanted = seeds(3);
    let failing =
        (wanted.start..wanted.start + 2_000 * wanted.clone().count() as u64).filter_map(|seed| {
            let module = Some(program(seed, shape, 30))
                .filter(|module| module.functions[module.entry()].instruction_count() >= LARGE)?;
            let case = Case { module, pipeline: pipeline(faulty) };
            Failure::find(&case, &Trials::only(&inputs(seed)), machine)?;
            Some((Failure::find(&case, &Trials::seeded(), machine)?, case, seed))
        });
    let (mut reduced, mut too_long) = (0, Vec::new());
    for (failure, case, seed) in failing.take(wanted.clone().count()) {
        let innocent = Case { pipeline: pipeline(right), ..case.clone() };
        assert!(Failure::find(&innocent, &Trials::seeded(), machine).is_none(), "seed {seed}");
        let small = reduce(case, &mut |smaller| Answer::from(failure.recurs_in(smaller)));
        let text = print_short(&small.module);
        if text.lines().count() > FEW_LINES {
            too_long.push(format!("// seed {seed}: {}\n{text}", small.pipeline));
        }

        let again =
            Failure::find(&Case { module: parse(&text), ..small }, &Trials::seeded(), machine);
        assert_eq!(again.map(|again| again.symptom), Some(failure.symptom), "seed {seed}:\n{text}");
        reduced += 1;
    }
    assert!(too_long.is_empty(), "{} of {reduced}:\n{}", too_long.len(), too_long.concat());
    assert_eq!(reduced, wanted.count());
}

#[test]
fn no_outside_set() {
    check(Shape::Reducible, Machine::Lane, ["lower_goto_ifs(no_outside_set)", "lower_goto_ifs"]);
}

#[test]
fn ignore_if_uses() {
    check(Shape::BrokenSsa, Machine::Lane, ["repair_ssa(ignore_if_uses)", "repair_ssa"]);
}

#[test]
fn skip_bool_invariants() {
    let faulty = "vars_to_ssa, lcssa(skip_invariants, skip_bool_invariants)";
    check(Shape::Structured, Machine::Wave, [faulty, "vars_to_ssa, lcssa(skip_invariants)"]);
}

#[test]
fn ignore_complex() {
    let faulty = "lower_continue_constructs, vars_to_ssa, loop_unroll(ignore_complex)";
    let right = "lower_continue_constructs, vars_to_ssa, loop_unroll";
    check(Shape::Structured, Machine::Lane, [faulty, right]);
}

#[test]
fn naive() {
    let pipelines = ["vars_to_ssa, from_ssa(naive)", "vars_to_ssa, from_ssa"];
    check(Shape::Structured, Machine::Lane, pipelines);
}
