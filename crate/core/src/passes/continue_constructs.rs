//! Gets rid of `loop { body } continue { step }`.
//!
//! With one way into the construct, it moves there. With more, it moves to the top of the loop:
//!
//! ```text
//! cont = false
//! loop {
//!   if cont { step }
//!   cont = true
//!   body
//! }
//! ```
//!
//! The body then no longer dominates the step, so SSA needs repair.

use super::from_ssa::{Purpose, demote_phis};
use super::repair_ssa::repair;
use super::vars_to_ssa::promote_again;
use crate::analysis::Cfg;
use crate::edit::{Chain, cleanup_cfg};
use crate::ir::{Block, Function, Seam, Size};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "lower_continue_constructs",
    aliases: &["nir_lower_continue_constructs"],
    kind: Kind::Rewrite,
    summary: "Moves each continue construct into its loop's body",
    needs: &[Need::ValidSsa],
    options: &[NO_REPAIR],
    run: lower_continue_constructs,
};

pub const NO_REPAIR: PassOption =
    PassOption::new(OptionKind::SkipsRepair, "no_repair", "leave SSA for repair_ssa to mend");

#[derive(Clone, Debug)]
pub enum ConstructEvent {
    Dropped { header: Block },
    Inlined { header: Block, host: Block },
    MovedToTop { header: Block },
}

impl Event for ConstructEvent {}

pub fn lower_continue_constructs(func: &mut Function, context: &mut Context) -> bool {
    if !func.has_continue_constructs() {
        return false;
    }
    let cfg = Cfg::new(func);
    let reachable = cfg.reachable(func);
    let mut chain = Chain::new(func);
    let mut moved_to_top = Vec::new();
    for span in cfg.structure.loops.values().filter(|span| span.body_last < span.last) {
        let [before, header, body_last, first, last] =
            [span.before, span.header(), span.body_last, span.body_last + 1, span.last]
                .map(|at| func.layout[at]);
        func[body_last].seam = Seam::EndLoop;
        let ways_in: Vec<_> =
            cfg.preds(first).iter().copied().filter(|&pred| reachable[pred]).collect();
        match ways_in[..] {
            [] => {
                context.recorder.note(|| ConstructEvent::Dropped { header });
                chain.remove(first, last);
            }
            [host] => {
                context.recorder.note(|| ConstructEvent::Inlined { header, host });
                inline(func, &mut chain, host, first, last);
            }
            _ => {
                context.recorder.note(|| ConstructEvent::MovedToTop { header });
                moved_to_top.push([before, header, first, last]);
            }
        }
    }
    let merging: Vec<_> =
        moved_to_top.iter().flat_map(|&[_, header, first, _]| [header, first]).collect();
    let demoted = demote_phis(func, &merging, Purpose::ToPromoteAgain, &mut Recorder::off());
    moved_to_top.iter().for_each(|&blocks| move_to_top(func, &mut chain, blocks));
    chain.finish(func);
    cleanup_cfg(func);
    if !context.options.has(NO_REPAIR) && !moved_to_top.is_empty() {
        repair(func, false, context.recorder);
    }
    promote_again(func, &demoted, context.recorder);
    true
}

fn inline(func: &mut Function, chain: &mut Chain, host: Block, first: Block, last: Block) {
    let (ending, own_jump) = (func[host].clone(), func[last].jump);
    func[last].end_like(&ending);
    func[last].jump = own_jump.or(ending.jump);
    (func[host].jump, func[host].seam) = (None, Seam::Join);
    chain.move_after(host, first, last);
}

fn move_to_top(func: &mut Function, chain: &mut Chain, [before, header, first, last]: [Block; 4]) {
    let flag = func.declare_temporary("cont", Size::BOOL);
    func.append_flag(before, flag, false);
    let test = chain.add_before(func, header, Seam::Join);
    func[test].seam = Seam::If(func.append_load(test, flag, Size::BOOL));
    chain.move_after(test, first, last);
    func[last].seam = Seam::Else;
    chain.add_after(func, last, Seam::EndIf);
    let body = std::mem::take(&mut func[header].insts);
    func.append_flag(header, flag, true);
    func[header].insts.extend(body);
}
