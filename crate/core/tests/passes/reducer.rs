//! Each fault that the checker catches, found in a large generated program, comes down to a few lines.

use std::ops::Range;

use phiscope_core::check::Trials;
use phiscope_core::machine::Machine;
use phiscope_core::reduce::{Answer, Case, Failure, reduce};
use phiscope_core::text::print_short;
use phiscope_testkit::generate::{Shape, inputs, program};

use crate::support::{parse, pipeline, seeds};

const LARGE: usize = 300;
const FEW_LINES: usize = 25;
/// Seeds that are tried for each failure that is wanted.
const TRIES: u64 = 2_000;

/// `right` is `faulty` without its fault. `PHISCOPE_CASES` sets how many failures are reduced.
fn check(shape: Shape, machine: Machine, [faulty, right]: [&str; 2]) {
    let Range { start, end } = seeds(3);
    let wanted = end - start;
    let mut reduced = 0;
    for seed in start..start + TRIES * wanted {
        let case = Case { module: program(seed, shape, 30), pipeline: pipeline(faulty) };
        let Some(failure) = large_failure(&case, seed, machine) else { continue };
        println!("seed {seed}");
        let innocent = Case { pipeline: pipeline(right), ..case.clone() };
        assert!(Failure::find(&innocent, &Trials::seeded(), machine).is_none());
        assert_reduces(case, &failure, machine);
        reduced += 1;
        if reduced == wanted {
            break;
        }
    }
    assert_eq!(reduced, wanted, "too few programs show the fault");
}

fn large_failure(case: &Case, seed: u64, machine: Machine) -> Option<Failure> {
    if case.module.functions[case.module.entry()].instruction_count() < LARGE {
        return None;
    }
    // One input is a quick way to rule out most programs.
    Failure::find(case, &Trials::only(&inputs(seed)), machine)?;
    Failure::find(case, &Trials::seeded(), machine)
}

/// To a few lines, which still show the failure when they are read back.
fn assert_reduces(case: Case, failure: &Failure, machine: Machine) {
    let small = reduce(case, &mut |smaller| Answer::from(failure.recurs_in(smaller)));
    let text = print_short(&small.module);
    assert!(text.lines().count() <= FEW_LINES, "// passes: {}\n{text}", small.pipeline);

    let again = Failure::find(&Case { module: parse(&text), ..small }, &Trials::seeded(), machine);
    assert_eq!(again.map(|again| again.symptom), Some(failure.symptom), "{text}");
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
