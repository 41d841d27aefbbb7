//! The cases under `tests/passes`. Each `// passes:` line of a case names a pipeline, whose result
//! is kept in the `.expected` file beside it; `UPDATE_EXPECT=1` rewrites those.
//!
//! Every step must agree, unless the next line is `// shows: TEXT`: then the checker must say that.
//! With `// machine: wave` the two machines are compared too.

use std::fmt::Write;
use std::path::Path;

use expect_test::expect_file;
use phiscope_core::analysis::{Cfg, Complexity, loop_facts};
use phiscope_core::check::{Relation, Verdict, compare};
use phiscope_core::driver::Driver;
use phiscope_core::ir::Module;
use phiscope_core::pass::OptionKind;
use phiscope_core::passes::PASSES;
use phiscope_core::recorder::Recorder;
use phiscope_core::text::{print_mesa, print_short};
use phiscope_testkit::{files, test_path};

use crate::support::{parse, pipeline};

#[test]
fn cases_give_what_is_expected() {
    for path in files(&test_path("passes"), ".nir") {
        println!("{}", path.display());
        check(&path);
    }
}

#[test]
fn every_fault_has_a_case_that_shows_it() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let cases: Vec<_> = files(&test_path("passes/faults"), ".nir").into_iter().map(read).collect();
    for fault in PASSES
        .iter()
        .flat_map(|pass| pass.options)
        .filter(|option| option.kind == OptionKind::Fault)
    {
        let tells_apart = |case: &String| {
            let (faulty, right): (Vec<_>, Vec<_>) =
                runs(case).partition(|(passes, _)| passes.contains(fault.name));
            let is_caught = |(_, shows): &Run| shows.is_some() || fault.name == "single_pass";
            faulty.iter().any(is_caught) && right.iter().any(|(_, shows)| shows.is_none())
        };
        assert!(cases.iter().any(tells_apart), "{}", fault.name);
    }
}

/// A pipeline, and what is wrong with it.
type Run<'a> = (&'a str, Option<&'a str>);

fn runs(case: &str) -> impl Iterator<Item = Run<'_>> {
    case.split("// passes:").skip(1).map(|rest| {
        let (passes, following) = rest.split_once('\n').unwrap();
        (passes.trim(), following.lines().next().and_then(|next| next.strip_prefix("// shows: ")))
    })
}

fn check(path: &Path) {
    let (case, mut listing) = (std::fs::read_to_string(path).unwrap(), String::new());
    for (passes, shows) in runs(&case) {
        let (module, mut problems) = optimized(parse(&case), passes);
        if case.contains("// machine: wave") {
            problems.extend(problem(compare(&module, &module, None, Relation::Machines)));
        }
        let text = match passes.ends_with("divergence") {
            true => print_mesa(&module),
            false => print_short(&module),
        };
        let is_as_stated =
            shows.map_or(problems.is_empty(), |shows| problems.concat().contains(shows));
        assert!(is_as_stated, "{passes}: {problems:?} in\n{text}");
        writeln!(listing, "// passes: {passes}").unwrap();
        problems.iter().for_each(|problem| writeln!(listing, "// {problem}").unwrap());
        if passes.ends_with("loop_analyze") {
            listing += &loop_summaries(&module);
        } else {
            listing += &text;
        }
        listing.push('\n');
    }
    expect_file![path.with_extension("expected")]
        .assert_eq(&(listing.trim_end().to_owned() + "\n"));
}

/// The result, and what the checker has against the steps.
fn optimized(mut module: Module, passes: &str) -> (Module, Vec<String>) {
    let (pipeline, mut problems) = (pipeline(passes), Vec::new());
    let (mut driver, mut before) = (Driver::new(&pipeline, &module), module.clone());
    while let Some(step) = driver.step(&mut module) {
        problems.extend(step.remark.map(|remark| remark.to_string()));
        problems.extend(step.is_at_fault.then(|| format!("{} is at fault", step.invocation)));
        if step.changed {
            problems.extend(problem(compare(&before, &module, None, Relation::OwnPass)));
            before = module.clone();
        }
    }
    problems.extend(driver.violations.first().map(|first| format!("invalid: {}", first.message)));
    (module, problems)
}

fn problem(verdict: Verdict) -> Option<String> {
    match verdict {
        Verdict::Agrees { .. } => None,
        Verdict::Differs(difference) => Some(format!("differs: {}", difference.what)),
        Verdict::Inconclusive(reason) => Some(format!("inconclusive: {reason}")),
    }
}

fn loop_summaries(module: &Module) -> String {
    let func = &module.functions[0];
    let all = loop_facts(func, &Cfg::new(func), &mut Recorder::off());
    let summaries = all.values().map(|facts| match facts.complexity {
        Some(Complexity::StrayJump(block)) => format!("complex: {:?}\n", func[block].jump.unwrap()),
        Some(Complexity::PhiCondition(phi)) => format!("complex: {}\n", func.value_name(phi)),
        None => {
            let (terminators, most) = (facts.terminators.len(), facts.max_trip_count());
            format!("terminators: {terminators}, trips: {most:?}, exact: {}\n", facts.is_exact())
        }
    });
    summaries.collect()
}
