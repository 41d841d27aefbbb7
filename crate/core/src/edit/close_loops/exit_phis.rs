//! Makes the exit phis, and has each use outside a loop read the last on its way.

use rustc_hash::FxHashSet;

use super::events::LcssaEvent;
use super::exemptions::Exemptions;
use super::nest::LoopNest;
use crate::analysis::Cfg;
use crate::edit::insert::{NewPhi, insert_phis};
use crate::edit::uses::Use;
use crate::ir::{Block, Function, Loop, Operand, Table, Value};
use crate::recorder::Recorder;

/// Returns whether it made any.
pub fn add_exit_phis(
    func: &mut Function,
    cfg: &Cfg,
    nest: &LoopNest,
    exemptions: &Exemptions,
    outside_uses: &[Use],
    recorder: &mut Recorder,
) -> bool {
    let mut exit_phis = ExitPhis::new(func, cfg, nest, exemptions);
    for &site in outside_uses {
        let closed = exit_phis.carry_out_of_loops(func, site, recorder);
        site.redirect(func, closed);
    }
    insert_phis(func, &exit_phis.new_phis);
    !exit_phis.new_phis.is_empty()
}

struct ExitPhis<'a> {
    cfg: &'a Cfg,
    nest: &'a LoopNest<'a>,
    exemptions: &'a Exemptions,
    /// A value has at most one. It is that phi which goes on to leave the next loop.
    phi_of: Table<Value, Option<Value>>,
    new_phis: Vec<NewPhi>,
    /// So that a value with many uses is reported once for each loop.
    reported_open: FxHashSet<(Value, Loop)>,
}

impl<'a> ExitPhis<'a> {
    fn new(func: &Function, cfg: &'a Cfg, nest: &'a LoopNest, exemptions: &'a Exemptions) -> Self {
        Self {
            cfg,
            nest,
            exemptions,
            phi_of: func.insts.side_table(None),
            new_phis: Vec::new(),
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
                if recorder.is_on() {
                    self.report_left_open(func, value, id, recorder);
                }
                continue;
            }
            self.phi_of.grow_to_hold(value, None);
            if let Some(phi) = self.phi_of[value] {
                value = phi;
                continue;
            }
            let span = self.cfg.structure.loops[id];
            let block = func.layout[span.after()];
            let phi = make_exit_phi(func, value, self.cfg.preds(block));
            self.phi_of[value] = Some(phi);
            self.new_phis.push(NewPhi { phi, block });
            recorder.note(|| {
                let header = func.layout[span.header()];
                LcssaEvent::Closed { value, header, user: site.user, phi, block, is_invariant }
            });
            value = phi;
        }
        value
    }

    fn report_left_open(
        &mut self,
        func: &Function,
        value: Value,
        id: Loop,
        recorder: &mut Recorder,
    ) {
        if self.reported_open.contains(&(value, id)) {
            return;
        }
        self.reported_open.insert((value, id));
        let header = func.layout[self.cfg.structure.loops[id].header()];
        let never_repeats = self.exemptions.never_repeats(id);
        recorder.note(|| LcssaEvent::LeftOpen { value, header, never_repeats });
    }
}

/// A phi that takes the same value from every `break`.
fn make_exit_phi(func: &mut Function, value: Value, breaks: &[Block]) -> Value {
    let phi = func.make_phi(func[value].size, func[value].label.stem, &[]);
    let sources = &mut func[phi].operands;
    for &pred in breaks {
        sources.push(Operand::phi_source(pred, value));
    }
    phi
}
