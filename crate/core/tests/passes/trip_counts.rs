//! Trip counts against counted runs.

use phiscope_core::analysis::{Cfg, loop_facts};
use phiscope_core::machine::{Inputs, Machine, Oracle, Runner};
use phiscope_core::recorder::Recorder;
use phiscope_core::text::print_short;
use phiscope_testkit::generate::counted_loop;

use crate::support::{after, seeds};

/// A run is stopped some time after this many trips.
const COUNTED: u64 = 300;

#[test]
fn trip_counts_match_counted_runs() {
    let (mut exact, mut bounded) = (0, 0);
    for seed in seeds(3000) {
        let module = after(&counted_loop(seed), "vars_to_ssa");
        let func = &module.functions[0];
        let all = loop_facts(func, &Cfg::new(func), &mut Recorder::off());
        let facts = all.values().next().unwrap();
        let fuel = COUNTED * (func.instruction_count() + func.layout.len()) as u64;
        let inputs = Inputs { lanes: 1, seed, ..Inputs::default() };
        let outcome =
            Runner::new(&module, Machine::Lane).run(&inputs, &mut Oracle::new(seed), fuel);
        let (trips, has_ended) = (outcome.traces[0].len() as u64, outcome.stop.is_none());
        let holds = match facts.max_trip_count() {
            Some(count) if facts.is_exact() && has_ended => trips == count,
            Some(count) => trips <= count,
            None => true,
        };
        assert!(holds, "seed {seed}: {trips} trips, but {facts:?} in\n{}", print_short(&module));
        exact += usize::from(facts.is_exact());
        bounded += usize::from(facts.max_trip_count().is_some());
    }
    assert!(3 * exact > seeds(3000).count() && bounded > exact, "{exact} exact of {bounded}");
}
