//! Which values may leave a loop with no phi, under `skip_invariants`.
//!
//! If every iteration computes the same value, it does not matter in which one a lane left. That
//! fails for booleans: a wave holds one as a single mask for all lanes, and a later iteration
//! clears the bits of the lanes that are gone.

use super::nest::LoopNest;
use crate::analysis::{Cfg, Invariance, Loops};
use crate::edit::uses::Use;
use crate::ir::{Block, Function, Loop, Table, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Skipped {
    Nothing,
    InvariantsButBooleans,
    AllInvariants,
}

/// Where nothing is skipped, no loop and no value is found to be exempt.
pub struct Exemptions {
    skipped: Skipped,
    never_repeats: Table<Loop, bool>,
    invariance: Option<Invariance>,
}

impl Exemptions {
    /// Judges the values of these uses.
    pub fn new(
        func: &Function,
        cfg: &Cfg,
        nest: &LoopNest,
        skipped: Skipped,
        uses: &[Use],
    ) -> Self {
        let never_repeats = cfg.structure.loops.side_table(false);
        let mut exemptions = Self { skipped, never_repeats, invariance: None };
        if skipped != Skipped::Nothing {
            exemptions.find_loops_without_back_edges(func, cfg);
            exemptions.invariance = Some(exemptions.find_invariants(func, cfg, nest, uses));
        }
        exemptions
    }

    /// All lanes leave such a loop in its first iteration, so nothing needs a phi after it.
    pub fn never_repeats(&self, id: Loop) -> bool {
        self.never_repeats[id]
    }

    pub fn is_invariant(&self, value: Value, id: Loop) -> bool {
        self.invariance.as_ref().is_some_and(|invariance| invariance.is_invariant(value, id))
    }

    /// Whether being invariant is enough to spare this value its phi.
    pub fn covers_type_of(&self, func: &Function, value: Value) -> bool {
        match self.skipped {
            Skipped::Nothing => false,
            Skipped::InvariantsButBooleans => func[value].size.bits != 1,
            Skipped::AllInvariants => true,
        }
    }

    fn find_loops_without_back_edges(&mut self, func: &Function, cfg: &Cfg) {
        for (id, span) in cfg.structure.loops.iter() {
            let header = func.layout[span.header()];
            self.never_repeats[id] = cfg.preds(header).len() == 1;
        }
    }

    fn find_invariants(
        &self,
        func: &Function,
        cfg: &Cfg,
        nest: &LoopNest,
        uses: &[Use],
    ) -> Invariance {
        let loops = Loops::new(func, cfg);
        let def_block = |value| nest.def_block_in_loop(func, value);
        let varies_anyway = |value, user| self.closed_even_if_invariant(func, nest, value, user);
        let wanted = uses.iter().map(|site| site.value);
        Invariance::of(wanted, func, cfg, &loops, &def_block, &varies_anyway)
    }

    /// The first loop after which a boolean gets its phi on the way to `user`. From there on it is
    /// that phi which is read, and so it counts as varying.
    fn closed_even_if_invariant(
        &self,
        func: &Function,
        nest: &LoopNest,
        value: Value,
        user: Block,
    ) -> Option<Loop> {
        if self.covers_type_of(func, value) {
            return None;
        }
        nest.loops_left(value, user).find(|&id| !self.never_repeats(id))
    }
}
