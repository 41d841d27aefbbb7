//! The claims of loop analysis and unrolling. Counts are checked against runs.

use phiscope_core::analysis::{Complexity, LoopEvent, LoopFacts, loop_facts};
use phiscope_core::edit::MergingPhi;
use phiscope_core::ir::{Block, Jump};
use phiscope_core::limits;
use phiscope_core::passes::loop_unroll::{Kept, UnrollEvent};
use phiscope_core::recorder::Recorder;

use crate::evidence::{Evidence, Version};

pub fn loop_analyze(e: &Evidence, event: &LoopEvent) -> bool {
    let old = e.before;
    match *event {
        LoopEvent::Entered { header } => old.loop_at(header).is_some(),
        LoopEvent::PlainIf { block } => own_jumps(old, block).is_empty(),
        LoopEvent::Terminator { block, exit } => {
            let span = old.if_span(block);
            own_jumps(old, block) == [exit]
                && old.func[exit].jump == Some(Jump::Break)
                && [span.then_last, span.else_last].contains(&old.cfg.position(exit))
        }
        LoopEvent::Counted { block, count: None } => {
            let facts = facts_of(old, header_around(old, block));
            let at = old.cfg.position(block);
            facts.terminators.iter().all(|other| other.span.before != at || other.count.is_none())
        }
        LoopEvent::Counted { block, count: Some(count) } => {
            let header = header_around(old, block);
            let exit = own_jumps(old, block)[0];
            count.counter.is_none_or(|counter| old.func.phis(header).contains(&counter.phi.value))
                && visits(old, header).iter().all(|visit| {
                    let is_exact = count.exact && visit.path.last() == Some(&exit);
                    visit.repeats(block, count.trips, is_exact)
                })
        }
        LoopEvent::Concluded { header, ref facts } => is_conclusion(e, header, facts),
    }
}

pub fn loop_unroll(e: &Evidence, event: &UnrollEvent) -> bool {
    let old = e.before;
    match *event {
        UnrollEvent::NextRound => e.earlier.iter().any(|event| {
            matches!(
                event.downcast(),
                Some(UnrollEvent::Unrolled { .. } | UnrollEvent::Unwrapped { .. })
            )
        }),
        UnrollEvent::Kept { header, reason } => is_kept(e.after, header, reason),
        UnrollEvent::Unrolled { header, trips, tests_kept } => {
            let agrees =
                |visit: &Visit| visit.repeats(header, trips, tests_kept == 0 && visit.ends);
            e.after.loop_at(header).is_none() && visits(old, header).iter().all(agrees)
        }
        UnrollEvent::Unwrapped { header, is_complex: false } => {
            e.after.loop_at(header).is_none()
                && visits(old, header).iter().all(|visit| visit.repeats(header, 0, true))
        }
        UnrollEvent::Unwrapped { header, is_complex: true } => {
            // An inner loop that was unwrapped in this way has left its jumps to this one.
            let is_heir = e.earlier.iter().any(|event| {
                matches!(event.downcast(), Some(UnrollEvent::Unwrapped { is_complex: true, .. }))
            });
            e.after.loop_at(header).is_none()
                && (is_heir || facts_of(old, header).complexity.is_some())
        }
    }
}

pub fn merging_phi(e: &Evidence, event: &MergingPhi) -> bool {
    let MergingPhi { phi, block } = *event;
    e.is_new(phi)
        && e.after.func[phi].is_phi()
        && e.after.def_block(phi).is_none_or(|def_block| def_block == block)
}

fn is_conclusion(e: &Evidence, header: Block, facts: &LoopFacts) -> bool {
    let old = e.before;
    let body = old.blocks(old.loop_span(header).positions());
    let mut exits = Vec::new();
    for event in e.since(|event| matches!(event.downcast(), Some(LoopEvent::Entered { .. }))) {
        if let Some(&LoopEvent::Terminator { exit, .. }) = event.downcast() {
            exits.push(exit);
        }
    }
    match facts.complexity {
        Some(Complexity::StrayJump(block)) => {
            body.contains(&block) && old.func[block].jump.is_some() && !exits.contains(&block)
        }
        Some(Complexity::PhiCondition(phi)) => {
            let tests_it = |&block: &Block| {
                old.func[block].seam.condition() == Some(phi) && own_jumps(old, block).len() == 1
            };
            old.func[phi].is_phi() && body.iter().any(tests_it)
        }
        None => {
            let agrees = |trips| {
                let is_exact = |visit: &Visit| facts.is_exact() && visit.ends;
                visits(old, header)
                    .iter()
                    .all(|visit| visit.repeats(header, trips, is_exact(visit)))
            };
            facts.terminators.len() == exits.len() && facts.max_trip_count().is_none_or(agrees)
        }
    }
}

fn is_kept(new: &Version, header: Block, reason: Kept) -> bool {
    let Some(id) = new.loop_at(header) else { return false };
    let facts = facts_of(new, header);
    let trips = facts.max_trip_count();
    match reason {
        Kept::Complex => facts.complexity.is_some(),
        Kept::NoCount => trips.is_none(),
        Kept::TooManyTrips { trips: said, allowed } => trips == Some(said) && said > allowed,
        Kept::HoldsLoops => new.loops.all.values().any(|inner| inner.parent == Some(id)),
        Kept::TooLarge { instructions } => {
            let body = new.blocks(new.loop_span(header).positions());
            let size: usize = body.iter().map(|&block| new.func[block].insts.len()).sum();
            instructions >= size as u64 * trips.unwrap()
                && instructions > limits::UNROLLED_LOOP as u64
        }
        Kept::TooDeep => {
            let tests = facts.terminators.len() as u64 * (trips.unwrap() + 1);
            tests + new.cfg.structure.ifs.len() as u64 > limits::NESTING as u64
        }
    }
}

fn facts_of(version: &Version, header: Block) -> LoopFacts {
    let all = loop_facts(version.func, &version.cfg, &mut Recorder::off());
    all[version.loop_at(header).unwrap()].clone()
}

fn header_around(version: &Version, block: Block) -> Block {
    version.loops.header(version.loops.innermost(block).unwrap())
}

/// The blocks in the `if` after this block that leave or repeat the loop around it.
fn own_jumps(version: &Version, block: Block) -> Vec<Block> {
    let span = version.if_span(block);
    let mut blocks = version.blocks(span.before + 1..=span.else_last).to_vec();
    blocks.retain(|&inner| match version.func[inner].jump {
        None => false,
        Some(Jump::Return | Jump::Halt) => true,
        Some(_) => version.loops.innermost(inner) == version.loops.innermost(block),
    });
    blocks
}

/// One lane's way through a loop, from entering it to leaving it.
struct Visit<'a> {
    path: &'a [Block],
    /// Otherwise the run stopped in the loop.
    ends: bool,
}

impl Visit<'_> {
    /// Whether the lane came back to the block at most this often, or exactly so.
    fn repeats(&self, block: Block, times: u64, is_exact: bool) -> bool {
        let arrivals = self.path.iter().filter(|&&other| other == block).count() as u64;
        let repeats = arrivals.saturating_sub(1);
        if is_exact { repeats == times } else { repeats <= times }
    }
}

fn visits<'a>(version: &'a Version, header: Block) -> Vec<Visit<'a>> {
    let id = version.loop_at(header).unwrap();
    let mut visits = Vec::new();
    for lane in version.lanes() {
        let mut runs = lane.path.split(|&block| !version.loops.contains(id, block)).peekable();
        while let Some(path) = runs.next() {
            if !path.is_empty() {
                visits.push(Visit { path, ends: runs.peek().is_some() });
            }
        }
    }
    visits
}
