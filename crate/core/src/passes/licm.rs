//! Loop-invariant code motion: a pure instruction that computes the same value in every iteration
//! moves to the preheader of the outermost loop for which that holds.
//!
//! Works on both forms. A goto loop gets a preheader only if it lacks one and needs it. An
//! irreducible loop has no block before all its entries, so nothing leaves it.

use crate::analysis::{Cfg, Loops};
use crate::edit::MergingPhi;
use crate::ir::{Block, Effect, Function, Inst, Loop, Operand, Seam, Table, Value};
use crate::pass::{Context, Kind, Need, Pass};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "licm",
    aliases: &["nir_opt_licm"],
    kind: Kind::Rewrite,
    summary: "Hoists invariant instructions out of loops",
    needs: &[Need::ValidSsa],
    options: &[],
    run: licm,
};

#[derive(Clone, Debug)]
pub enum LicmEvent {
    Hoisted { value: Value, header: Block, preheader: Block },
    Held { value: Value, header: Block, reason: Held },
}

impl Event for LicmEvent {}

#[derive(Clone, Copy, Debug)]
pub enum Held {
    Varies(Value),
    NotPure,
    Irreducible,
}

pub fn licm(func: &mut Function, context: &mut Context) -> bool {
    let cfg = Cfg::new(func);
    let loops = Loops::new(func, &cfg);
    let mut plan = Plan::new(func, &cfg, &loops);
    plan.find_loops_left(func);
    plan.keep_unneeded_constants(func);
    hoist_to_preheaders(func, &cfg, &plan, context.recorder)
}

struct Plan<'a> {
    loops: &'a Loops,
    /// The reachable instructions of all loops with their innermost loop, definitions before uses.
    order: Vec<(Value, Loop)>,
    /// The outermost loop that each instruction leaves.
    leaves: Table<Value, Option<Loop>>,
    /// The innermost loop that each instruction is still in after that.
    stays_in: Table<Value, Option<Loop>>,
}

impl<'a> Plan<'a> {
    fn new(func: &Function, cfg: &Cfg, loops: &'a Loops) -> Self {
        let mut order = Vec::new();
        for block in cfg.forward_order(func) {
            if let Some(id) = loops.innermost(block) {
                order.extend(func[block].insts.iter().map(|&value| (value, id)));
            }
        }
        let leaves = func.insts.side_table(None);
        Self { loops, order, stays_in: leaves.clone(), leaves }
    }

    fn find_loops_left(&mut self, func: &Function) {
        for &(value, innermost) in &self.order {
            self.stays_in[value] = Some(innermost);
            if func[value].is_phi() {
                continue;
            }
            for id in self.loops.outwards(Some(innermost)) {
                if self.reason_to_stay(&func[value], id).is_some() {
                    break;
                }
                self.leaves[value] = Some(id);
                self.stays_in[value] = self.loops.all[id].parent;
            }
        }
    }

    fn reason_to_stay(&self, inst: &Inst, id: Loop) -> Option<Held> {
        if inst.effect() != Effect::Pure {
            return Some(Held::NotPure);
        }
        if self.loops.all[id].entries.len() > 1 {
            return Some(Held::Irreducible);
        }
        for operand in &inst.operands {
            if let Some(inner) = self.stays_in[operand.value]
                && self.loops.contains(id, self.loops.header(inner))
            {
                return Some(Held::Varies(operand.value));
            }
        }
        None
    }

    /// Constants and derefs cost nothing, so they move only to keep up with a user.
    fn keep_unneeded_constants(&mut self, func: &Function) {
        let mut has_moving_user = func.insts.side_table(false);
        for &(value, _) in self.order.iter().rev() {
            if is_free(&func[value]) && !has_moving_user[value] {
                self.leaves[value] = None;
            }
            if self.leaves[value].is_some() {
                for operand in &func[value].operands {
                    has_moving_user[operand.value] = true;
                }
            }
        }
    }
}

fn is_free(inst: &Inst) -> bool {
    inst.is_literal() || inst.as_deref().is_some()
}

fn hoist_to_preheaders(
    func: &mut Function,
    cfg: &Cfg,
    plan: &Plan,
    recorder: &mut Recorder,
) -> bool {
    let loops = plan.loops;
    let mut hoisted = Vec::new();
    let mut preheaders = loops.all.side_table(None);
    for &(value, innermost) in &plan.order {
        let is_reported = !is_free(&func[value]) && !func[value].is_phi();
        if let Some(id) = plan.leaves[value] {
            let preheader =
                *preheaders[id].get_or_insert_with(|| preheader(func, cfg, loops, id, recorder));
            hoisted.push((preheader, value));
            if is_reported {
                let header = loops.header(id);
                recorder.note(|| LicmEvent::Hoisted { value, header, preheader });
            }
        } else if is_reported && let Some(reason) = plan.reason_to_stay(&func[value], innermost) {
            recorder.note(|| LicmEvent::Held { value, header: loops.header(innermost), reason });
        }
    }
    // The phis of new preheaders are not in the plan.
    func.retain_insts(|value| plan.leaves.get(value).is_none_or(Option::is_none));
    for &(preheader, value) in &hoisted {
        func[preheader].insts.push(value);
    }
    !hoisted.is_empty()
}

/// The one block through which the loop is entered, and that leads nowhere else.
fn preheader(
    func: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    id: Loop,
    recorder: &mut Recorder,
) -> Block {
    let header = loops.header(id);
    let outside: Vec<_> =
        cfg.preds(header).iter().copied().filter(|&pred| !loops.contains(id, pred)).collect();
    if let [only] = outside[..]
        && cfg.succs(only).len() == 1
    {
        return only;
    }
    let block = func.make_block(Seam::Goto(header), Some(header));
    let at = func.layout.iter().take_while(|&&other| other != header).count();
    func.layout.insert(at, block);
    for &pred in &outside {
        func[pred]
            .seam
            .targets_mut()
            .filter(|target| **target == header)
            .for_each(|target| *target = block);
    }
    for served in func.phis(header).to_vec() {
        let sources: Vec<_> =
            func[served].operands.drain_filter(|source| outside.contains(&source.pred)).collect();
        let mut value = sources[0].value;
        if sources.len() > 1 {
            value = func.make_phi(func[served].size, func[served].label.stem, &sources);
            func[block].insts.push(value);
            recorder.note(|| MergingPhi { phi: value, block });
        }
        func[served].operands.insert(0, Operand::phi_source(block, value));
    }
    block
}
