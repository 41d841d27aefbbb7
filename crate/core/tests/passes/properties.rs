//! Random pipelines on generated programs. A failure is reduced before it is shown.

use fastrand::Rng;
use phiscope_core::check::{Relation, Verdict, compare_within};
use phiscope_core::driver::{Driver, Remark};
use phiscope_core::ir::Module;
use phiscope_core::pass::{OptionKind, PassOption};
use phiscope_core::passes::PASSES;
use phiscope_core::reduce::{Answer, Case, reduce};
use phiscope_core::text::{print_mesa, print_short};
use phiscope_testkit::generate::{Shape, inputs, program};

use crate::support::{pipeline, seeds};

/// Ample for any generated program, and soon spent by one that the reducer has made endless.
const FUEL: u64 = 20_000;

#[derive(Debug, PartialEq)]
enum Finding {
    Holds,
    /// The program branched on an undefined value, or did nothing observable.
    ShowsNothing,
    Fails(&'static str),
}

/// Checks a property on a program of each seed, under the passes that `passes` chooses.
fn for_all(count: u64, passes: impl Fn(&mut Rng) -> String, property: fn(&Case, u64) -> Finding) {
    let judge = |case: &Case, seed| {
        let unwinding = std::panic::AssertUnwindSafe(|| property(case, seed));
        std::panic::catch_unwind(unwinding).unwrap_or(Finding::Fails("panics"))
    };
    let (mut held, mut failures) = (0, Vec::new());
    for seed in seeds(count) {
        let rng = &mut Rng::with_seed(!seed);
        let shape = Shape::ALL[[0, 0, 0, 0, 1, 2, 3, 3][seed as usize % 8]];
        let repair = if shape == Shape::BrokenSsa { "repair_ssa, " } else { "" };
        let module = program(seed, shape, rng.u8(2..20).into());
        let case = Case { module, pipeline: pipeline(&format!("{repair}{}", passes(rng))) };
        match judge(&case, seed) {
            Finding::Holds => held += 1,
            Finding::ShowsNothing => {}
            failure => {
                let Case { module, pipeline } =
                    reduce(case, &mut |smaller| Answer::from(judge(smaller, seed) == failure));
                let text = print_short(&module);
                failures
                    .push(format!("// seed {seed}: {failure:?}\n// passes: {pipeline}\n{text}"));
            }
        }
        if failures.len() == 3 {
            break;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    println!("held on {held} of {:?}", seeds(count));
    assert!(2 * held > seeds(count).count(), "most programs showed nothing");
}

/// A start that gives the other passes something to work on, then any passes but faults.
fn random_passes(rng: &mut Rng) -> String {
    let start = [
        "",
        "vars_to_ssa",
        "vars_to_ssa, lower_goto_ifs",
        "lower_goto_ifs, lower_continue_constructs",
        "vars_to_ssa, lower_goto_ifs, lower_continue_constructs, vars_to_ssa",
        "lower_goto_ifs, lower_continue_constructs, vars_to_ssa, copy_prop, remove_phis, loop_unroll",
    ];
    let mut passes = vec![rng.choice(start).unwrap().to_owned()];
    for _ in 0..rng.u8(1..8) {
        let pass = rng.choice(PASSES).unwrap();
        let flags = pass
            .options
            .iter()
            .filter(|option| option.kind != OptionKind::Fault && option.default_number().is_none());
        let mut chosen: Vec<&PassOption> = Vec::new();
        for flag in flags {
            if rng.u8(..3) == 0 {
                chosen.retain(|earlier| {
                    earlier.kind != OptionKind::Choice || flag.kind != OptionKind::Choice
                });
                chosen.push(flag);
            }
        }
        let chosen: Vec<_> = chosen.iter().map(|option| option.name).collect();
        passes.push(format!("{}({})", pass.name, chosen.join(", ")));
        passes.extend(chosen.contains(&"no_repair").then(|| "repair_ssa".into()));
    }
    passes.join(", ")
}

/// Only `no_repair` may break a valid module. This does not take the driver's word for it.
fn optimized(case: &Case) -> Result<Module, Finding> {
    let mut module = case.module.clone();
    let mut driver = Driver::new(&case.pipeline, &module);
    let mut was_valid = driver.violations.is_empty();
    while let Some(step) = driver.step(&mut module) {
        let must_be_valid = was_valid || step.invocation.pass.name == "repair_ssa";
        was_valid = driver.violations.is_empty();
        if must_be_valid && !was_valid && !step.invocation.to_string().contains("no_repair") {
            return Err(Finding::Fails("a step is invalid"));
        }
        if matches!(step.remark, Some(Remark::LimitReached(_))) {
            return Err(Finding::Fails("a limit is reached"));
        }
    }
    if was_valid { Ok(module) } else { Err(Finding::ShowsNothing) }
}

fn same_behaviour(before: &Module, after: &Module, seed: u64, relation: Relation) -> Finding {
    match compare_within(before, after, Some(&inputs(seed)), relation, FUEL) {
        Verdict::Agrees { .. } => Finding::Holds,
        Verdict::Differs(_) => Finding::Fails("differs"),
        Verdict::Inconclusive(why) if why.contains("the second") => Finding::Fails("never ends"),
        Verdict::Inconclusive(_) => Finding::ShowsNothing,
    }
}

#[test]
fn random_pipelines_keep_behaviour() {
    for_all(2000, random_passes, |case, seed| match optimized(case) {
        Ok(module) => same_behaviour(&case.module, &module, seed, Relation::OwnPass),
        Err(finding) => finding,
    });
}

#[test]
fn the_machines_agree_in_lcssa() {
    for_all(1000, random_passes, |case, seed| match optimized(case) {
        Ok(mut module) => {
            pipeline("lower_goto_ifs, lcssa(skip_invariants)").run(&mut module);
            same_behaviour(&module, &module, seed, Relation::Machines)
        }
        Err(finding) => finding,
    });
}

#[test]
fn full_keeps_behaviour_and_reaches_a_fixed_point() {
    for_all(
        300,
        |_| String::new(),
        |case, seed| {
            let full = |module: &Module| {
                optimized(&Case { module: module.clone(), pipeline: pipeline("full") })
            };
            match full(&case.module).and_then(|once| Ok((full(&once)?, once))) {
                Ok((twice, once)) if print_mesa(&twice) != print_mesa(&once) => {
                    Finding::Fails("a second run changes more")
                }
                Ok((_, once)) => same_behaviour(&case.module, &once, seed, Relation::OwnPass),
                Err(finding) => finding,
            }
        },
    );
}
