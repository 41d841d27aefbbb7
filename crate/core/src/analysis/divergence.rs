//! Which values may differ between the lanes that compute them together.
//!
//! Everything starts uniform, and sweeps over the text mark more until one marks nothing. Each
//! mark keeps its cause, so a chain of causes leads from any divergent value to a source.

use super::Cfg;
use crate::ir::{Block, DerefStep, Function, Inst, Jump, Loop, Op, Seam, Table, Uniformity, Value};

#[derive(Debug)]
pub struct Divergence {
    causes: Table<Value, Option<DivergenceCause>>,
    /// In the order in which they were marked: each after its cause.
    pub marked: Vec<Value>,
    /// The divergent condition above one of the loop's breaks, and above one of its continues.
    breaks: Table<Loop, Option<Value>>,
    continues: Table<Loop, Option<Value>>,
}

/// All but `Source` name the divergent value that is to blame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DivergenceCause {
    Source,
    Operand(Value),
    AfterIf(Value),
    AfterContinue(Value),
    AfterBreak(Value),
}

impl DivergenceCause {
    pub fn culprit(self) -> Option<Value> {
        match self {
            Self::Source => None,
            Self::Operand(v) | Self::AfterIf(v) | Self::AfterContinue(v) | Self::AfterBreak(v) => {
                Some(v)
            }
        }
    }
}

impl Divergence {
    /// Needs a structured body.
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        let (breaks, causes) = (cfg.structure.loops.side_table(None), func.insts.side_table(None));
        let mut found = Self { causes, marked: Vec::new(), continues: breaks.clone(), breaks };
        while found.sweep(func, cfg) {}
        found
    }

    pub fn cause(&self, value: Value) -> Option<DivergenceCause> {
        self.causes[value]
    }

    pub fn is_divergent(&self, value: Value) -> bool {
        self.causes[value].is_some()
    }

    fn sweep(&mut self, func: &Function, cfg: &Cfg) -> bool {
        let (marked_before, mut jumps_changed) = (self.marked.len(), false);
        // The conditions that split the lanes of this iteration: above here, and at a continue.
        let (mut split, mut continued) = (None, None);
        let mut outer = Vec::new();
        for (at, &block) in func.layout.iter().enumerate() {
            for &value in &func[block].insts {
                if self.causes[value].is_none() && func[value].has_result() {
                    self.causes[value] = self.judge(func, cfg, block, &func[value]);
                    self.marked.extend(self.causes[value].map(|_| value));
                }
            }
            if let (Some(id), Some(condition)) =
                (cfg.structure.innermost_loop(at), split.or(continued))
            {
                let jumps = match func[block].jump {
                    Some(Jump::Break) => Some(&mut self.breaks),
                    Some(Jump::Continue) => {
                        continued = Some(condition);
                        Some(&mut self.continues)
                    }
                    _ => None,
                };
                if let Some(jumps) = jumps.filter(|jumps| jumps[id].is_none()) {
                    (jumps[id], jumps_changed) = (Some(condition), true);
                }
            }
            match func[block].seam {
                Seam::If(condition) => {
                    outer.push((split, continued));
                    split = split.or(Some(condition).filter(|&c| self.is_divergent(c)));
                }
                // Each arm starts as the `if` did, and a continue in either counts after it.
                Seam::Else => {
                    outer
                        .last_mut()
                        .into_iter()
                        .for_each(|(_, other)| std::mem::swap(other, &mut continued));
                }
                Seam::EndIf => {
                    let (around, in_first_arm) = outer.pop().unwrap_or_default();
                    (split, continued) = (around, in_first_arm.or(continued));
                }
                Seam::Loop => outer.push((split.take(), continued.take())),
                Seam::EndLoop => (split, continued) = outer.pop().unwrap_or_default(),
                _ => {}
            }
        }
        jumps_changed || self.marked.len() > marked_before
    }

    fn judge(
        &self,
        func: &Function,
        cfg: &Cfg,
        block: Block,
        inst: &Inst,
    ) -> Option<DivergenceCause> {
        match uniformity(inst) {
            Uniformity::Uniform => None,
            Uniformity::Divergent => Some(DivergenceCause::Source),
            Uniformity::LikeOperands => {
                let operand = inst.operands.iter().find(|o| self.is_divergent(o.value));
                let merged = || inst.is_phi().then(|| self.judge_merge(func, cfg, block, inst))?;
                operand.map(|operand| DivergenceCause::Operand(operand.value)).or_else(merged)
            }
        }
    }

    /// A phi of uniform values is divergent when lanes reach it along different edges.
    fn judge_merge(
        &self,
        func: &Function,
        cfg: &Cfg,
        block: Block,
        phi: &Inst,
    ) -> Option<DivergenceCause> {
        let previous = cfg.position(block).checked_sub(1)?;
        let mut defined = phi.operands.iter().filter(|source| !func[source.value].is_undef());
        match func[func.layout[previous]].seam {
            Seam::EndIf => {
                let condition =
                    func[func.layout[cfg.structure.if_at(previous).before]].seam.condition()?;
                let merges = self.is_divergent(condition) && defined.nth(1).is_some();
                merges.then_some(DivergenceCause::AfterIf(condition))
            }
            seam @ (Seam::Loop | Seam::ContinueConstruct) => {
                let condition = self.continues[cfg.structure.loop_at(previous)]?;
                let mut brought =
                    defined.filter(|o| seam != Seam::Loop || o.pred != func.layout[previous]);
                let first = brought.next()?.value;
                brought
                    .any(|o| o.value != first)
                    .then_some(DivergenceCause::AfterContinue(condition))
            }
            Seam::EndLoop => {
                self.breaks[cfg.structure.loop_at(previous)].map(DivergenceCause::AfterBreak)
            }
            _ => None,
        }
    }
}

fn uniformity(inst: &Inst) -> Uniformity {
    match &inst.op {
        Op::Intrinsic(intrinsic) => intrinsic.uniformity(),
        Op::Deref(deref) if matches!(deref.step, DerefStep::Var(_) | DerefStep::Cast(_)) => {
            if deref.mode.is_common_to_lanes() {
                Uniformity::LikeOperands
            } else {
                Uniformity::Divergent
            }
        }
        _ => Uniformity::LikeOperands,
    }
}
