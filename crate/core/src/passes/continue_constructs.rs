//! Gets rid of `loop { body } continue { step }`, as SPIR-V writes a `for` loop.
//!
//! With no way into the construct, it is dropped. With one, it moves there. With more, it moves to
//! the top of the loop, where a flag keeps it from running before the first iteration:
//!
//! ```text
//! loop {                  cont = false
//!   body                  loop {
//! } continue {      =>      if cont { step }
//!   step                    cont = true
//! }                         body
//!                         }
//! ```
//!
//! The body then does not dominate the step, so SSA needs repair.
//!
//! Needs valid SSA. Leaves no continue construct, and valid SSA unless `no_repair` is given.
//!
//! In Mesa: `nir_lower_continue_constructs.c`.

use crate::analysis::Cfg;
use crate::edit::{Chain, cleanup_cfg, demote_phis, promote_again, restore_ssa};
use crate::ir::{Block, Function, Seam, Size};
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::Event;

pub static PASS: Pass = Pass {
    name: "lower_continue_constructs",
    aliases: &["nir_lower_continue_constructs"],
    kind: Kind::Rewrite,
    summary: "Moves each continue construct into its loop's body",
    needs: &[Need::ValidSsa],
    options: &[NO_REPAIR],
    run: lower_continue_constructs,
};

pub fn lower_continue_constructs(func: &mut Function, context: &mut Context) -> bool {
    if !func.has_continue_constructs() {
        return false;
    }
    let mut chain = Chain::new(func);
    let mut to_top = Vec::new();
    for construct in find_constructs(func) {
        let header = construct.header;
        func[construct.body_last].seam = Seam::EndLoop;
        match construct.ways_in[..] {
            [] => {
                context.recorder.note(|| ConstructEvent::Dropped { header });
                chain.remove(construct.first, construct.last);
            }
            [host] => {
                context.recorder.note(|| ConstructEvent::Inlined { header, host });
                inline(func, &mut chain, &construct, host);
            }
            _ => {
                context.recorder.note(|| ConstructEvent::MovedToTop { header });
                to_top.push(construct);
            }
        }
    }

    // The edges into these blocks change, so their phis go through variables and back.
    let joins: Vec<_> = to_top.iter().flat_map(|moved| [moved.header, moved.first]).collect();
    let demoted = demote_phis(func, &joins);
    for construct in &to_top {
        move_to_top(func, &mut chain, construct);
    }
    chain.finish(func);
    cleanup_cfg(func);
    if to_top.is_empty() {
        return true;
    }
    if context.options.has(NO_REPAIR) {
        promote_again(func, &demoted, context.recorder);
    } else {
        restore_ssa(func, &demoted, context.recorder);
    }
    true
}

pub const NO_REPAIR: PassOption =
    PassOption::new(OptionKind::SkipsRepair, "no_repair", "leave SSA for repair_ssa to restore");

#[derive(Clone, Debug)]
pub enum ConstructEvent {
    Dropped { header: Block },
    Inlined { header: Block, host: Block },
    MovedToTop { header: Block },
}

impl Event for ConstructEvent {}

/// A continue construct, and the loop that it belongs to.
struct Construct {
    preheader: Block,
    header: Block,
    body_last: Block,
    /// The construct's own first and last blocks.
    first: Block,
    last: Block,
    /// The reachable blocks that continue, or fall off the end of the body.
    ways_in: Vec<Block>,
}

fn find_constructs(func: &Function) -> Vec<Construct> {
    let cfg = Cfg::new(func);
    let is_reachable = cfg.reachable(func);
    let mut constructs = Vec::new();
    for span in cfg.structure.loops.values() {
        if span.body_last == span.last {
            continue;
        }
        let first = func.layout[span.body_last + 1];
        let mut ways_in = cfg.preds(first).to_vec();
        ways_in.retain(|&pred| is_reachable[pred]);
        constructs.push(Construct {
            preheader: func.layout[span.before],
            header: func.layout[span.header()],
            body_last: func.layout[span.body_last],
            first,
            last: func.layout[span.last],
            ways_in,
        });
    }
    constructs
}

/// Puts the construct between the host's instructions and the host's jump.
fn inline(func: &mut Function, chain: &mut Chain, construct: &Construct, host: Block) {
    let &Construct { first, last, .. } = construct;
    let host_end = func[host].clone();
    let own_jump = func[last].jump;
    func[last].end_like(&host_end);
    func[last].jump = own_jump.or(host_end.jump);
    func[host].jump = None;
    func[host].seam = Seam::Join;
    chain.move_after(host, first, last);
}

fn move_to_top(func: &mut Function, chain: &mut Chain, construct: &Construct) {
    let &Construct { preheader, header, first, last, .. } = construct;

    // cont = false
    let flag = func.declare_temporary("cont", Size::BOOL);
    func.append_flag(preheader, flag, false);

    // if cont { step } else { }
    let test = chain.add_before(func, header, Seam::Join);
    func[test].span = func[header].span;
    let condition = func.append_load(test, flag, Size::BOOL);
    func[test].seam = Seam::If(condition);
    chain.move_after(test, first, last);
    func[last].seam = Seam::Else;
    chain.add_after(func, last, Seam::EndIf);

    // cont = true
    let body = std::mem::take(&mut func[header].insts);
    func.append_flag(header, flag, true);
    func[header].insts.extend(body);
}
