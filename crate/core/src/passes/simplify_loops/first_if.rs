//! Moves code that starts every trip but the first to the end of the loop. That is where a `for`
//! loop's step is once more, after a continue construct has been put under a flag.
//!
//! ```text
//! loop {                                 loop {
//!   %again = phi false, true               body
//!   if %again { step }            =>       step
//!   body                                 }
//! }
//! ```

use rustc_hash::FxHashMap;

use super::SimplifyEvent;
use crate::analysis::{Cfg, IfSpan, LoopSpan};
use crate::edit::Chain;
use crate::ir::{Block, Function, Operand, Seam, Value};
use crate::recorder::Recorder;

/// Returns whether there were any. The function then needs `cleanup_cfg`.
pub fn move_first_ifs(func: &mut Function, cfg: &Cfg, recorder: &mut Recorder) -> bool {
    let loops = cfg.structure.loops.values();
    let found: Vec<_> = loops.filter_map(|&span| FirstIf::of(func, cfg, span)).collect();
    if found.is_empty() {
        return false;
    }
    let mut chain = Chain::new(func);
    for first_if in found {
        let header = func.layout[first_if.span.header()];
        recorder.note(|| SimplifyEvent::StepMoved { header });
        first_if.move_phis(func);
        first_if.move_blocks(func, &mut chain);
    }
    chain.finish(func);
    true
}

struct FirstIf {
    span: LoopSpan,
    arms: IfSpan,
    /// The arm of the first trip, which is empty.
    skip: Block,
    /// The blocks of the other. It holds no loop and no jump.
    step: Vec<Block>,
}

impl FirstIf {
    fn of(func: &Function, cfg: &Cfg, span: LoopSpan) -> Option<Self> {
        let [preheader, header, latch] =
            [span.before, span.header(), span.last].map(|at| func.layout[at]);
        let Seam::If(flag) = func[header].seam else { return None };
        let has_only_phis = func.phis(header).len() == func[header].insts.len();
        if !has_only_phis || func[header].jump.is_some() || cfg.preds(header) != [preheader, latch]
        {
            return None;
        }
        let holds_from =
            |pred| Some(func.constant(func[flag].source_from(pred)?.component(0))? != 0);
        let at_first = holds_from(preheader).filter(|_| func.phis(header).contains(&flag))?;
        if holds_from(latch)? == at_first || func[latch].jump.is_some() {
            return None;
        }
        let arms = cfg.structure.if_at(span.header());
        let &[skip] = &func.layout[arms.arm(at_first)] else { return None };
        let step = &func.layout[arms.arm(!at_first)];
        let is_plain =
            |&block: &Block| func[block].jump.is_none() && func[block].seam != Seam::Loop;
        let fits = func[skip].insts.is_empty() && is_plain(&skip) && func.phis(step[0]).is_empty();
        (fits && step.iter().all(is_plain)).then(|| Self { span, arms, skip, step: step.to_vec() })
    }

    /// The step reads what the header's phis were about to get, and the phis after it join them.
    fn move_phis(&self, func: &mut Function) {
        let [preheader, header, latch, join] =
            [self.span.before, self.span.header(), self.span.last, self.arms.after()]
                .map(|position| func.layout[position]);
        let new_latch = self.step[self.step.len() - 1];
        let initial = sources_from(func, header, preheader);
        let next = sources_from(func, header, latch);
        let in_step = |value| next.get(&value).copied().unwrap_or(value);
        for &block in &self.step {
            for value in func[block].insts.clone() {
                for operand in &mut func[value].operands {
                    operand.value = in_step(operand.value);
                }
            }
            func[block].seam.map_condition(in_step);
        }
        for phi in func[header].insts.clone() {
            func[phi].operands = [(preheader, initial[&phi]), (new_latch, next[&phi])]
                .map(|(pred, value)| Operand::phi_source(pred, value))
                .into();
        }
        let phi_count = func.phis(join).len();
        let phis: Vec<_> = func[join].insts.drain(..phi_count).collect();
        for &phi in &phis {
            // It takes over from the header's phi that feeds it.
            if let Some(old) = func[phi].source_from(self.skip)
                && initial.contains_key(&old)
            {
                func.inherit_lines(phi, old);
            }
            for source in &mut func[phi].operands {
                if source.pred == self.skip {
                    source.pred = preheader;
                    source.value = initial.get(&source.value).copied().unwrap_or(source.value);
                } else {
                    source.value = in_step(source.value);
                }
            }
        }
        func[header].insts.extend(phis);
    }

    fn move_blocks(&self, func: &mut Function, chain: &mut Chain) {
        let [header, latch] = [self.span.header(), self.span.last].map(|at| func.layout[at]);
        let last = self.step[self.step.len() - 1];
        chain.remove(self.skip, self.skip);
        chain.move_after(latch, self.step[0], last);
        func[header].seam = Seam::Join;
        func[header].hint = None;
        func[latch].seam = Seam::Join;
        func[last].seam = Seam::EndLoop;
    }
}

/// What each phi of a block gets from one predecessor.
fn sources_from(func: &Function, block: Block, pred: Block) -> FxHashMap<Value, Value> {
    let source_of = |&phi: &Value| (phi, func[phi].source_from(pred).unwrap_or(phi));
    func.phis(block).iter().map(source_of).collect()
}
