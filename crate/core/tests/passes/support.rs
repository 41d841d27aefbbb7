//! Reading, running and checking, in the few words that a test wants to spend on them.

use std::path::Path;

use phiscope_core::analysis::Cfg;
use phiscope_core::ir::{Inst, Module};
use phiscope_core::limits;
use phiscope_core::machine::{Inputs, Location, Machine, Oracle, Outcome, Runner, Space};
use phiscope_core::pass::{OptionKind, Pass, PassOption};
use phiscope_core::text::{print_short, read};
pub use phiscope_testkit::{all_passes, pipeline, seeds};

pub fn parse(text: &str) -> Module {
    read(text).unwrap_or_else(|error| panic!("{error:?} in\n{text}")).module
}

pub fn read_file(path: &Path) -> Module {
    let text = std::fs::read_to_string(path).unwrap();
    read(&text).unwrap_or_else(|error| panic!("{}: {error:?}", path.display())).module
}

/// The result must be valid.
#[track_caller]
pub fn after(module: &Module, passes: &str) -> Module {
    let mut module = module.clone();
    let violations = pipeline(passes).run(&mut module);
    assert!(violations.is_empty(), "{passes}: {violations:?} in\n{}", print_short(&module));
    module
}

/// The flags that a pass must be right with.
pub fn harmless_flags(pass: &Pass) -> impl Iterator<Item = PassOption> {
    let options = pass.options.iter().copied();
    options.filter(|option| !matches!(option.kind, OptionKind::Fault | OptionKind::Number { .. }))
}

/// Guards a random test against passing because few of its cases show anything.
///
/// `percent` is a little less than what `seeds(usual_count)` gives, as each new pass reshuffles the
/// random pipelines. Other seeds may be few, and so may fall short of it by a fifth.
#[track_caller]
pub fn assert_share(what: &str, found: usize, usual_count: u64, percent: usize) {
    let seeds = seeds(usual_count);
    let least = if seeds == (0..usual_count) { percent } else { percent - percent / 5 };
    let count = seeds.count();
    println!("{found} of {count} {what}");
    assert!(100 * found >= least * count, "only {found} of {count} {what}, less than {least}%");
}

pub fn run(module: &Module, machine: Machine, inputs: &Inputs) -> Outcome {
    Runner::new(module, machine).run(inputs, &mut Oracle::new(inputs), limits::CHECK_FUEL)
}

/// One of the given buffers, after a run that must finish.
pub fn buffer(module: &Module, machine: Machine, inputs: &Inputs, index: u64) -> Vec<u32> {
    let outcome = run(module, machine, inputs);
    assert_eq!(outcome.stop, None);
    let mut words = inputs.buffers[&index].clone();
    for (word, at) in words.iter_mut().zip(0..) {
        if let Some(written) = outcome.written.get(&Location::Word(Space::Storage(index), at)) {
            *word = written.bits as u32;
        }
    }
    words
}

pub fn count_insts(module: &Module, counts: fn(&Inst) -> bool) -> usize {
    let mut count = 0;
    for func in &module.functions {
        count += func.placed().filter(|&(_, value)| counts(&func[value])).count();
    }
    count
}

pub fn phis(module: &Module) -> usize {
    count_insts(module, Inst::is_phi)
}

pub fn loops(module: &Module) -> usize {
    module.functions.iter().map(|func| Cfg::new(func).structure.loops.len()).sum()
}
