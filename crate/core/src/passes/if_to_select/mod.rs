//! If-conversion: a small `if` goes, both of its arms always run, and a select picks the result.
//!
//! ```text
//! if %c { %a = iadd %x, 1 }            %a = iadd %x, 1
//! else  { %b = imul %x, 2 }      =>    %b = imul %x, 2
//! %r = phi %a, %b                      %r = bcsel %c, %a, %b
//! ```
//!
//! It finds the [`diamonds`], and takes the [`cost`] of their arms. An arm now runs where it did
//! not, so it may have no effect and must not be able to fail. An inner `if` that goes can make the
//! outer one a diamond, so the sweeps go on until one finds nothing.
//!
//! Needs valid SSA, in either form, and leaves it in the same form.
//!
//! In Mesa: `nir_opt_peephole_select.c`, with `expensive_alu_ok`. That also merges nested `if`s,
//! and moves derivatives and discards.

mod cost;
mod diamonds;

use crate::analysis::Cfg;
use crate::edit::BranchOrigins;
use crate::ir::{Block, Function, Hint, Inst, Operand, Seam, Value};
use crate::opcode::{Family, Opcode};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Excerpt, Recorder};
use diamonds::{Diamond, diamond_at};

pub use cost::{Cost, cost_of};

pub static PASS: Pass = Pass {
    name: "if_to_select",
    aliases: &["nir_opt_peephole_select"],
    kind: Kind::Rewrite,
    summary: "Turns a small `if` into selects",
    needs: &[Need::ValidSsa],
    options: &[LIMIT, IGNORE_FAILURE],
    run: if_to_select,
};

pub fn if_to_select(func: &mut Function, context: &mut Context) -> bool {
    let mut origins = BranchOrigins::default();
    let mut changed = false;
    loop {
        let cfg = Cfg::new(func);
        let verdicts = judge_branches(func, &cfg, context);
        if verdicts.iter().all(|verdict| verdict.outcome.is_err()) {
            for verdict in &verdicts {
                context.recorder.note(|| verdict.event(func, &origins));
            }
            return changed;
        }
        let mut is_dropped = func.blocks.side_table(false);
        for verdict in &verdicts {
            let (Ok(_), Some(diamond)) = (verdict.outcome, &verdict.diamond) else { continue };
            context.recorder.note(|| verdict.event(func, &origins));
            flatten(func, &cfg, diamond, context.recorder);
            for block in diamond.arm_blocks() {
                is_dropped[block] = true;
            }
        }
        func.layout.retain(|&block| !is_dropped[block]);
        origins.cleanup_cfg(func);
        changed = true;
    }
}

pub const LIMIT: PassOption = PassOption::new(
    OptionKind::Number { default: 8 },
    "limit",
    "the most operations that both arms together may hold",
);
pub const IGNORE_FAILURE: PassOption =
    PassOption::new(OptionKind::Fault, "ignore_failure", "also move what may fail");

#[derive(Clone, Debug)]
pub enum SelectEvent {
    /// `block` ended in the branch before the pass. `arms` has what runs if it is true, and if not.
    Judged { block: Block, arms: [Excerpt<Value>; 2], outcome: Result<Count, Held> },
    /// `select` is the phi itself, unless other edges lead there too.
    Selected { phi: Value, select: Value },
}

impl Event for SelectEvent {}

/// The operations in both arms.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub operations: u64,
    /// `None` for an `if` that asks to be flattened.
    pub limit: Option<u64>,
}

/// Why a branch stays.
#[derive(Clone, Copy, Debug)]
pub enum Held {
    /// Its ways do not run straight to one block.
    NoDiamond,
    CannotMove(Value, Cost),
    /// A select of addresses would hide which variable is meant.
    MergesAddresses(Value),
    TooLarge(Count),
}

struct Verdict {
    head: Block,
    diamond: Option<Diamond>,
    outcome: Result<Count, Held>,
}

impl Verdict {
    fn event(&self, func: &Function, origins: &BranchOrigins) -> SelectEvent {
        let arms = [0, 1].map(|side| {
            let blocks = self.diamond.iter().flat_map(|diamond| &diamond.arms[side]);
            let values = blocks.flat_map(|&block| &func[block].insts).copied();
            let shown = values.filter(|&value| cost_of(func, value) != Cost::Plumbing);
            Excerpt::new(shown.clone().count(), shown)
        });
        SelectEvent::Judged { block: origins.of(self.head), arms, outcome: self.outcome }
    }
}

fn judge_branches(func: &Function, cfg: &Cfg, context: &Context) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for head in cfg.forward_order(func) {
        let is_two_way = matches!(func[head].seam, Seam::If(_) | Seam::Branch { .. });
        if is_two_way && func[head].jump.is_none() {
            let diamond = diamond_at(func, cfg, head);
            let outcome = match &diamond {
                Some(diamond) => weigh(func, diamond, context),
                None => Err(Held::NoDiamond),
            };
            verdicts.push(Verdict { head, diamond, outcome });
        }
    }
    verdicts
}

fn weigh(func: &Function, diamond: &Diamond, context: &Context) -> Result<Count, Held> {
    let mut operations = 0;
    for &value in diamond.arm_blocks().flat_map(|block| &func[block].insts) {
        match cost_of(func, value) {
            Cost::Plumbing | Cost::Free => {}
            Cost::Operation => operations += 1,
            Cost::MayFail if context.options.has(IGNORE_FAILURE) => operations += 1,
            cost => return Err(Held::CannotMove(value, cost)),
        }
    }
    for &phi in func.phis(diamond.join) {
        if diamond.sources(func, phi).iter().any(|&source| func[source].as_deref().is_some()) {
            return Err(Held::MergesAddresses(phi));
        }
    }
    let limit = match func[diamond.head].hint {
        Some(Hint::Flatten) => None,
        Some(Hint::DontFlatten) => Some(0),
        _ => Some(context.options.number(LIMIT)),
    };
    let count = Count { operations, limit };
    if limit.is_some_and(|limit| operations > limit) {
        return Err(Held::TooLarge(count));
    }
    Ok(count)
}

/// Leaves the arms' blocks for the caller to drop.
fn flatten(func: &mut Function, cfg: &Cfg, diamond: &Diamond, recorder: &mut Recorder) {
    let Diamond { head, join, condition, .. } = *diamond;
    for block in diamond.arm_blocks() {
        let moved = std::mem::take(&mut func[block].insts);
        func[head].insts.extend(moved);
    }
    let has_other_preds = cfg.preds(join).len() > 2;
    for phi in func.phis(join).to_vec() {
        let inst = select_of(func, condition, diamond.sources(func, phi));
        let select = if has_other_preds {
            let select = func.append(head, Inst { label: func[phi].label, ..inst });
            func.inherit_lines(select, phi);
            func[phi].operands.retain(|source| source.pred != head);
            func[phi].operands.push(Operand::phi_source(head, select));
            select
        } else {
            func[phi].turn_into(inst);
            phi
        };
        recorder.note(|| SelectEvent::Selected { phi, select });
    }
    func[head].hint = None;
    func[head].seam = if func.is_structured() { Seam::Join } else { Seam::Goto(join) };
}

fn select_of(func: &Function, condition: Value, [if_true, if_false]: [Value; 2]) -> Inst {
    let size = func[if_true].size;
    let sized = Opcode::named(&format!("b{}csel", func[condition].size.bits));
    let opcode = sized.unwrap_or_else(|| Opcode::giving(Family::Bcsel, size));
    let condition = match size.width {
        1 => condition.into(),
        width => Operand::swizzled(condition, std::iter::repeat_n(0, width.into()).collect()),
    };
    Inst::new(opcode.into(), size, [condition, if_true.into(), if_false.into()])
}
