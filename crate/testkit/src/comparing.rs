//! The checker, on the one input that is given, or else on seeded ones.

use phiscope_core::check::{self, Relation, Trials, Verdict};
use phiscope_core::ir::Module;
use phiscope_core::machine::Inputs;

pub fn compare(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
) -> Verdict {
    check::compare(before, after, &trials(given), relation, None)
}

/// `fuel` is how many instructions each lane of `before` may run on each input.
pub fn compare_within(
    before: &Module,
    after: &Module,
    given: Option<&Inputs>,
    relation: Relation,
    fuel: u64,
) -> Verdict {
    check::compare(before, after, &trials(given), relation, Some(fuel))
}

fn trials(given: Option<&Inputs>) -> Trials {
    given.map_or_else(Trials::seeded, Trials::only)
}
