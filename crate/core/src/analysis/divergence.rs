//! Which values may differ between the lanes that compute them together. Such a value is
//! *divergent*, and any other is *uniform*. There are three ways to be divergent:
//!
//! ```text
//! %id = @load_local_invocation_index      a source
//! %c = ult %id, 4                         data dependence: an operand is divergent
//! if %c { } else { }
//! %x = phi b1: 1, b2: 2                   sync dependence: lanes arrive along different edges
//! ```
//!
//! Everything starts uniform, and sweeps over the text mark more until one marks nothing. Each
//! mark keeps its cause, so a chain of causes leads from any divergent value to a source.
//!
//! Needs a structured body. After a loop the result holds only in LCSSA, as it is the phi there
//! that shows lanes to have left in different iterations.
//!
//! Source: Mesa's `nir_divergence_analysis.c`, after Sampaio et al., "Divergence Analysis" (2013).

use super::cfg::Cfg;
use crate::ir::{Block, DerefStep, Function, Inst, Jump, Loop, Op, Seam, Table, Uniformity, Value};

#[derive(Debug)]
pub struct Divergence {
    causes: Table<Value, Option<DivergenceCause>>,
    /// In the order in which they were marked: each after its cause.
    pub marked: Vec<Value>,
    /// A divergent condition because of which only some lanes take one of the loop's breaks.
    divergent_breaks: Table<Loop, Option<Value>>,
    divergent_continues: Table<Loop, Option<Value>>,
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
            Self::Operand(value)
            | Self::AfterIf(value)
            | Self::AfterContinue(value)
            | Self::AfterBreak(value) => Some(value),
        }
    }
}

impl Divergence {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        let mut divergence = Self {
            causes: func.insts.side_table(None),
            marked: Vec::new(),
            divergent_breaks: cfg.structure.loops.side_table(None),
            divergent_continues: cfg.structure.loops.side_table(None),
        };
        let mut changed = true;
        while changed {
            changed = divergence.sweep(func, cfg);
        }
        divergence
    }

    pub fn cause(&self, value: Value) -> Option<DivergenceCause> {
        self.causes[value]
    }

    pub fn is_divergent(&self, value: Value) -> bool {
        self.causes[value].is_some()
    }

    /// Returns whether it marked any value or jump.
    fn sweep(&mut self, func: &Function, cfg: &Cfg) -> bool {
        let mut changed = false;
        let mut lanes = ActiveLanes::default();
        for (position, &block) in func.layout.iter().enumerate() {
            changed |= self.mark_values(func, cfg, block);
            if let Some(jump) = func[block].jump
                && let Some(id) = cfg.structure.innermost_loop(position)
                && let Some(condition) = lanes.split_by()
            {
                changed |= self.mark_jump(jump, id, condition);
                lanes.take_jump(jump);
            }
            let seam = func[block].seam;
            let divergent_condition = seam.condition().filter(|&value| self.is_divergent(value));
            lanes.cross(seam, divergent_condition);
        }
        changed
    }

    fn mark_values(&mut self, func: &Function, cfg: &Cfg, block: Block) -> bool {
        let mut changed = false;
        for &value in &func[block].insts {
            if self.is_divergent(value) || !func[value].has_result() {
                continue;
            }
            if let Some(cause) = self.find_cause(func, cfg, block, &func[value]) {
                self.causes[value] = Some(cause);
                self.marked.push(value);
                changed = true;
            }
        }
        changed
    }

    /// For a jump that only some lanes take, because of `condition`.
    fn mark_jump(&mut self, jump: Jump, id: Loop, condition: Value) -> bool {
        let mark = match jump {
            Jump::Break => &mut self.divergent_breaks[id],
            Jump::Continue => &mut self.divergent_continues[id],
            // These lanes never meet the others again.
            Jump::Return | Jump::Halt => return false,
        };
        if mark.is_some() {
            return false;
        }
        *mark = Some(condition);
        true
    }

    fn find_cause(
        &self,
        func: &Function,
        cfg: &Cfg,
        block: Block,
        inst: &Inst,
    ) -> Option<DivergenceCause> {
        let operands = &inst.operands[..];
        let deciding = match uniformity(inst) {
            Uniformity::Uniform => return None,
            Uniformity::Divergent => return Some(DivergenceCause::Source),
            Uniformity::LikeLaneIndex => operands.get(1..).unwrap_or_default(),
            Uniformity::LikeBestOperand if operands.iter().any(|o| !self.is_divergent(o.value)) => {
                return None;
            }
            Uniformity::LikeBestOperand | Uniformity::LikeOperands => operands,
        };
        if let Some(operand) = deciding.iter().find(|o| self.is_divergent(o.value)) {
            return Some(DivergenceCause::Operand(operand.value));
        }
        if inst.is_phi() { self.sync_dependence(func, cfg, block, inst) } else { None }
    }

    /// A phi of uniform values is divergent when lanes reach it along different edges.
    fn sync_dependence(
        &self,
        func: &Function,
        cfg: &Cfg,
        block: Block,
        phi: &Inst,
    ) -> Option<DivergenceCause> {
        let position = cfg.position(block).checked_sub(1)?;
        let previous = func.layout[position];
        // An undefined source may be taken to equal any other.
        let sources = phi.operands.iter().filter(|source| !func[source.value].is_undef());
        match func[previous].seam {
            Seam::EndIf => {
                let condition = cfg.condition_merged_at(func, block)?;
                if self.is_divergent(condition) && sources.count() > 1 {
                    return Some(DivergenceCause::AfterIf(condition));
                }
            }
            seam @ (Seam::Loop | Seam::ContinueConstruct) => {
                let condition = self.divergent_continues[cfg.structure.loop_at(position)]?;
                // All lanes enter a loop together, so what the preheader brings does not count.
                let preheader = if seam == Seam::Loop { Some(previous) } else { None };
                let carried = sources.filter(|source| Some(source.pred) != preheader);
                if !all_equal(carried.map(|source| source.value)) {
                    return Some(DivergenceCause::AfterContinue(condition));
                }
            }
            // Even one source is enough: lanes bring it from different iterations.
            Seam::EndLoop => {
                let condition = self.divergent_breaks[cfg.structure.loop_at(position)]?;
                return Some(DivergenceCause::AfterBreak(condition));
            }
            _ => {}
        }
        None
    }
}

fn uniformity(inst: &Inst) -> Uniformity {
    match &inst.op {
        Op::Intrinsic(intrinsic) => intrinsic.uniformity(),
        // Each lane has its own copy of such memory, and a load inherits that from its address.
        Op::Deref(deref)
            if matches!(deref.step, DerefStep::Var(_) | DerefStep::Cast(_))
                && !deref.mode.is_common_to_lanes() =>
        {
            Uniformity::Divergent
        }
        // The callee may read a source of its own, whatever its arguments are.
        Op::Call(_) => Uniformity::Divergent,
        Op::Const(_)
        | Op::Undef
        | Op::Phi
        | Op::Alu(..)
        | Op::UnknownAlu(_)
        | Op::Deref(_)
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::Tex(_) => Uniformity::LikeOperands,
    }
}

fn all_equal(mut values: impl Iterator<Item = Value>) -> bool {
    let Some(first) = values.next() else { return true };
    values.all(|value| value == first)
}

/// Follows a sweep down the text, to tell whether all lanes that began the present iteration of
/// the innermost loop are still together. If they are not, a jump is divergent.
#[derive(Default)]
struct ActiveLanes {
    current: Splits,
    /// One for each `if` and loop that is open.
    saved: Vec<Splits>,
}

/// The divergent conditions that keep some lanes away.
#[derive(Clone, Copy, Default)]
struct Splits {
    /// Of an `if` around this point. The lanes are back when it ends.
    by_if: Option<Value>,
    /// Above an earlier `continue`. The lanes are away for the rest of the iteration.
    by_continue: Option<Value>,
}

impl ActiveLanes {
    fn split_by(&self) -> Option<Value> {
        self.current.by_if.or(self.current.by_continue)
    }

    fn take_jump(&mut self, jump: Jump) {
        if jump == Jump::Continue {
            self.current.by_continue = self.split_by();
        }
    }

    fn cross(&mut self, seam: Seam, divergent_condition: Option<Value>) {
        match seam {
            Seam::If(_) => {
                self.saved.push(self.current);
                self.current.by_if = self.current.by_if.or(divergent_condition);
            }
            // The second arm starts as the first did. What the first ended with is saved instead.
            Seam::Else => {
                if let Some(saved) = self.saved.last_mut() {
                    std::mem::swap(&mut saved.by_continue, &mut self.current.by_continue);
                }
            }
            // A continue in either arm counts after the `if`.
            Seam::EndIf => {
                let saved = self.saved.pop().unwrap_or_default();
                self.current.by_if = saved.by_if;
                self.current.by_continue = saved.by_continue.or(self.current.by_continue);
            }
            // Whichever lanes enter a loop, they do so together.
            Seam::Loop => {
                self.saved.push(self.current);
                self.current = Splits::default();
            }
            Seam::EndLoop => self.current = self.saved.pop().unwrap_or_default(),
            _ => {}
        }
    }
}
