//! Reading, running and checking, in the few words that a test wants to spend on them.

use std::path::Path;

use phiscope_core::analysis::Cfg;
use phiscope_core::check::{Relation, Verdict, compare};
use phiscope_core::driver::Driver;
use phiscope_core::ir::Module;
use phiscope_core::limits;
use phiscope_core::machine::{Inputs, Location, Machine, Oracle, Outcome, Runner, Space};
use phiscope_core::pipeline::Pipeline;
use phiscope_core::text::{print_short, read};
pub use phiscope_testkit::seeds;

pub fn parse(text: &str) -> Module {
    read(text).unwrap_or_else(|error| panic!("{error:?} in\n{text}")).module
}

pub fn read_file(path: &Path) -> Module {
    let text = std::fs::read_to_string(path).unwrap();
    read(&text).unwrap_or_else(|error| panic!("{}: {error:?}", path.display())).module
}

pub fn pipeline(passes: &str) -> Pipeline {
    Pipeline::parse(passes).unwrap()
}

/// The result must be valid.
#[track_caller]
pub fn after(module: &Module, passes: &str) -> Module {
    let mut module = module.clone();
    let violations = pipeline(passes).run(&mut module);
    assert!(violations.is_empty(), "{passes}: {violations:?} in\n{}", print_short(&module));
    module
}

/// The result, and the verdict on each step that changed something.
pub fn checked(
    module: &Module,
    passes: &str,
    given: Option<&Inputs>,
) -> (Module, Vec<(String, Verdict)>) {
    let (pipeline, mut module, mut verdicts) = (pipeline(passes), module.clone(), Vec::new());
    let (mut driver, mut before) = (Driver::new(&pipeline, &module), module.clone());
    while let Some(step) = driver.step(&mut module) {
        let name = step.invocation.to_string();
        if step.changed {
            let is_valid = driver.violations.is_empty() || name.contains("no_repair");
            assert!(is_valid, "{name}: {:?} in\n{}", driver.violations, print_short(&module));
            verdicts.push((name, compare(&before, &module, given, Relation::OwnPass)));
            before = module.clone();
        }
    }
    (module, verdicts)
}

pub fn run(module: &Module, machine: Machine, inputs: &Inputs) -> Outcome {
    Runner::new(module, machine).run(inputs, &mut Oracle::new(inputs.seed), limits::CHECK_FUEL)
}

/// One of the given buffers, after a run that must finish.
pub fn buffer(module: &Module, machine: Machine, inputs: &Inputs, index: u64) -> Vec<u32> {
    let outcome = run(module, machine, inputs);
    assert_eq!(outcome.stop, None);
    let written = |at| outcome.written.get(&Location::Word(Space::Storage(index), at));
    let word = |(at, &initial)| written(at).map_or(initial, |written| written.bits as u32);
    (0..).zip(&inputs.buffers[&index]).map(word).collect()
}

pub fn phis(module: &Module) -> usize {
    let insts = module.functions.iter().flat_map(|f| f.placed().map(move |(_, value)| &f[value]));
    insts.filter(|inst| inst.is_phi()).count()
}

pub fn loops(module: &Module) -> usize {
    module.functions.iter().map(|func| Cfg::new(func).structure.loops.len()).sum()
}
