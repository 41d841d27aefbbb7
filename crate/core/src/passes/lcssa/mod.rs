//! Loop-closed SSA: a value that is used after its loop gets there through a phi.
//!
//! ```text
//! loop {                      loop {
//!   %i = phi ...                %i = phi ...
//!   if %done { break }   =>     if %done { break }
//! }                           }
//! use %i                      %i.1 = phi b2: %i
//!                             use %i.1
//! ```
//!
//! On a GPU that *exit phi* is where each lane keeps the value with which it left. It also lets a
//! pass such as unrolling change a loop and look no further than the block after it.
//!
//! Every `break` of a structured loop goes to that one block, so no frontier is needed to place the
//! phi. A value that leaves several loops gets one after each. An address gets none, but is
//! computed again at its use.
//!
//! Needs a structured body in valid SSA. Keeps the CFG. `remove_phis` undoes it.
//!
//! Source: Mesa's `nir_to_lcssa.c`, and the form of the same name in GCC and LLVM.

mod exemptions;
mod nest;

pub(super) use exemptions::Skipped;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Cfg;
use crate::edit::{NewPhi, Use, insert_phis, rebuild_derefs};
use crate::ir::{Block, Function, Loop, Operand, User, Value};
use crate::pass::{Context, Kind, Need, OptionKind, Options, Pass, PassOption};
use crate::recorder::{Event, Recorder};
use exemptions::Exemptions;
use nest::LoopNest;

pub static PASS: Pass = Pass {
    name: "lcssa",
    aliases: &["nir_convert_to_lcssa"],
    kind: Kind::Rewrite,
    summary: "Gives each value that leaves a loop a phi after that loop",
    needs: &[Need::Structured, Need::ValidSsa],
    options: &[SKIP_INVARIANTS, SKIP_BOOL_INVARIANTS],
    run: lcssa,
};

pub const SKIP_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Flag,
    "skip_invariants",
    "leave invariant values open, except booleans",
);
pub const SKIP_BOOL_INVARIANTS: PassOption = PassOption::new(
    OptionKind::Fault,
    "skip_bool_invariants",
    "leave invariant booleans open too, which the wave machine cannot bear",
);

#[derive(Clone, Debug)]
pub enum LcssaEvent {
    /// `value` leaves the loop at `header` for `user`, and gets its `phi` in `block`.
    Closed { value: Value, header: Block, user: User, phi: Value, block: Block, is_invariant: bool },
    /// `value` gets no phi, since it is invariant or since the loop never repeats.
    LeftOpen { value: Value, header: Block, never_repeats: bool },
}

impl Event for LcssaEvent {
    fn placed_phi(&self) -> Option<Value> {
        match self {
            Self::Closed { phi, .. } => Some(*phi),
            _ => None,
        }
    }
}

pub fn lcssa(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    close_loops(func, &cfg, |_| true, skipped(context.options), context.recorder)
}

/// Closes the loops that are `wanted`.
pub(super) fn close_loops(
    func: &mut Function,
    cfg: &Cfg,
    wanted: impl Fn(Loop) -> bool,
    skipped: Skipped,
    recorder: &mut Recorder,
) -> bool {
    let mut nest = LoopNest::new(func, cfg, &wanted);
    let mut outside_uses = nest.outside_uses(func);

    // Addresses first, since their copies may bring outside uses of their indices.
    let rebuilt = rebuild_derefs(func, &outside_uses, |_, index| index, recorder);
    if rebuilt {
        nest = LoopNest::new(func, cfg, &wanted);
        outside_uses = nest.outside_uses(func);
    }

    let exemptions = Exemptions::new(func, cfg, &nest, skipped, &outside_uses);
    let mut exit_phis = ExitPhis::new(cfg, &nest, &exemptions, outside_uses.len());
    for site in outside_uses {
        let closed = exit_phis.carry_out_of_loops(func, site, recorder);
        site.redirect(func, closed);
    }
    insert_phis(func, &exit_phis.new_phis);
    rebuilt || !exit_phis.new_phis.is_empty()
}

fn skipped(options: &Options) -> Skipped {
    if options.has(SKIP_BOOL_INVARIANTS) {
        Skipped::AllInvariants
    } else if options.has(SKIP_INVARIANTS) {
        Skipped::InvariantsButBooleans
    } else {
        Skipped::Nothing
    }
}

struct ExitPhis<'a> {
    cfg: &'a Cfg,
    nest: &'a LoopNest<'a>,
    exemptions: &'a Exemptions,
    /// A value has at most one. It is that phi which goes on to leave the next loop.
    phi_of: FxHashMap<Value, Value>,
    new_phis: Vec<NewPhi>,
    /// So that a value with many uses is reported once for each loop.
    reported_open: FxHashSet<(Value, Loop)>,
}

impl<'a> ExitPhis<'a> {
    fn new(cfg: &'a Cfg, nest: &'a LoopNest, exemptions: &'a Exemptions, uses: usize) -> Self {
        Self {
            cfg,
            nest,
            exemptions,
            phi_of: FxHashMap::with_capacity_and_hasher(uses, Default::default()),
            new_phis: Vec::with_capacity(uses),
            reported_open: FxHashSet::default(),
        }
    }

    /// Takes a value out of one loop after another on the way to a use. Returns what that reads.
    fn carry_out_of_loops(
        &mut self,
        func: &mut Function,
        site: Use,
        recorder: &mut Recorder,
    ) -> Value {
        let mut value = site.value;
        for id in self.nest.loops_left(site.value, site.block) {
            // An exit phi counts as varying in the loops around it.
            let is_invariant = value == site.value && self.exemptions.is_invariant(value, id);
            let needs_no_phi = self.exemptions.never_repeats(id)
                || (is_invariant && self.exemptions.covers_type_of(func, value));
            if needs_no_phi {
                self.report_left_open(func, value, id, recorder);
            } else if let Some(&phi) = self.phi_of.get(&value) {
                value = phi;
            } else {
                let NewPhi { phi, block } = self.make_phi(func, value, id);
                recorder.note(|| {
                    let header = self.header(func, id);
                    LcssaEvent::Closed { value, header, user: site.user, phi, block, is_invariant }
                });
                value = phi;
            }
        }
        value
    }

    /// Makes the phi after a loop that takes the same value from every `break`.
    fn make_phi(&mut self, func: &mut Function, value: Value, id: Loop) -> NewPhi {
        let block = func.layout[self.cfg.structure.loops[id].after()];
        let phi = func.make_phi(func[value].size, func[value].label.stem, &[]);
        let sources = &mut func[phi].operands;
        for &pred in self.cfg.preds(block) {
            sources.push(Operand::phi_source(pred, value));
        }
        let new_phi = NewPhi { phi, block };
        self.phi_of.insert(value, phi);
        self.new_phis.push(new_phi);
        new_phi
    }

    fn report_left_open(
        &mut self,
        func: &Function,
        value: Value,
        id: Loop,
        recorder: &mut Recorder,
    ) {
        if !recorder.is_on() || self.reported_open.contains(&(value, id)) {
            return;
        }
        self.reported_open.insert((value, id));
        let header = self.header(func, id);
        let never_repeats = self.exemptions.never_repeats(id);
        recorder.note(|| LcssaEvent::LeftOpen { value, header, never_repeats });
    }

    fn header(&self, func: &Function, id: Loop) -> Block {
        func.layout[self.cfg.structure.loops[id].header()]
    }
}
