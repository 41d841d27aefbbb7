//! Unrolls loops that have a trip count, and unwraps those that end in `break`.
//!
//! The iterations are laid end to end. A terminator whose outcome is known gives way to the arm
//! that is taken. Any other stays as an `if`, with all later code in its staying arm:
//!
//! ```text
//! loop {                            a(0)
//!   a(%i)                           if %c(0) { } else {
//!   if %c(%i) { break }               a(1)
//!   if ige %i, 1 { break }     =>     if %c(1) { } else { }
//! }                                 }
//! ```
//!
//! The loop is closed first, so the phis after it name every value that needs merging.

use rustc_hash::FxHashMap;

use super::lcssa::{Skipped, close_loops};
use crate::analysis::{Cfg, LoopFacts, LoopSpan, loop_facts};
use crate::edit::{cleanup_cfg, merge};
use crate::ir::{Block, Function, Jump, Loop, Operand, Seam, Table, Value};
use crate::limits;
use crate::pass::{Context, Kind, Need, OptionKind, Pass, PassOption};
use crate::recorder::{Event, Recorder};

pub static PASS: Pass = Pass {
    name: "loop_unroll",
    aliases: &["nir_opt_loop_unroll"],
    kind: Kind::Rewrite,
    summary: "Unrolls counted loops, and unwraps those that never repeat",
    needs: &[Need::Structured, Need::ValidSsa, Need::NoContinueConstruct],
    options: &[MAX_TRIPS, IGNORE_COMPLEX],
    run: loop_unroll,
};

pub const MAX_TRIPS: PassOption = PassOption::new(
    OptionKind::Number { default: 32 },
    "max_trips",
    "the most trips that are unrolled",
);
pub const IGNORE_COMPLEX: PassOption = PassOption::new(
    OptionKind::Fault,
    "ignore_complex",
    "trust a complex loop's empty list of terminators",
);

#[derive(Clone, Debug)]
pub enum UnrollEvent {
    /// Some loops have been unrolled, and the others are judged again.
    NextRound,
    Kept {
        header: Block,
        reason: Kept,
    },
    Unrolled {
        header: Block,
        trips: u64,
        tests_kept: usize,
    },
    Unwrapped {
        header: Block,
        is_complex: bool,
    },
}

impl Event for UnrollEvent {}

#[derive(Clone, Copy, Debug)]
pub enum Kept {
    Complex,
    NoCount,
    TooManyTrips { trips: u64, allowed: u64 },
    HoldsLoops,
    TooLarge { instructions: u64 },
    TooDeep,
}

pub fn loop_unroll(func: &mut Function, context: &mut Context) -> bool {
    let mut changed = false;
    while unroll_innermost(func, context, !changed) {
        changed = true;
    }
    changed
}

/// One round: a loop around one that is unrolled now waits for the next.
fn unroll_innermost(func: &mut Function, context: &mut Context, is_first_round: bool) -> bool {
    let cfg = Cfg::new(func);
    let mut quiet = Recorder::off();
    let facts = loop_facts(func, &cfg, if is_first_round { context.recorder } else { &mut quiet });
    if !is_first_round && !facts.is_empty() {
        context.recorder.note(|| UnrollEvent::NextRound);
    }
    let Plan { trips, kept } = plan(func, &cfg, &facts, context);
    if trips.values().all(Option::is_none) {
        // Only now is it final: unrolling one loop can give the next a constant limit.
        for (header, reason) in kept {
            context.recorder.note(|| UnrollEvent::Kept { header, reason });
        }
        return false;
    }
    close_loops(func, &cfg, |id| trips[id].is_some(), Skipped::Nothing, context.recorder);
    let (old, mut layout, mut copied_up_to) = (func.layout.clone(), Vec::new(), 0);
    for (id, &span) in cfg.structure.loops.iter() {
        let Some(trips) = trips[id] else { continue };
        layout.extend(&old[copied_up_to..=span.before]);
        copied_up_to = span.after();
        let exit_phis = func.phis(old[span.after()]).to_vec();
        let unroller =
            Unroller { func, old: &old, span, layout: &mut layout, exit_phis, open: Vec::new() };
        unroller.unroll(&facts[id], trips, context.recorder);
    }
    layout.extend(&old[copied_up_to..]);
    func.layout = layout;
    cleanup_cfg(func);
    true
}

struct Plan {
    /// The trip count of each loop that is unrolled in this round.
    trips: Table<Loop, Option<u64>>,
    /// The headers of those that are not, unless they wait for a loop inside.
    kept: Vec<(Block, Kept)>,
}

fn plan(func: &Function, cfg: &Cfg, facts: &Table<Loop, LoopFacts>, context: &Context) -> Plan {
    let (loops, reachable) = (&cfg.structure.loops, cfg.reachable(func));
    let (mut planned, mut waits) = (loops.side_table(None), loops.side_table(false));
    let mut kept = Vec::new();
    let mut holds_loops = loops.side_table(false);
    let mut room = limits::UNROLLED_FUNCTION.saturating_sub(func.instruction_count()) as u64;
    let depth_left = limits::NESTING.saturating_sub(nesting_depth(func)) as u64;
    for (id, span) in loops.iter().rev() {
        let (facts, header) = (&facts[id], func.layout[span.header()]);
        let mut judge = || {
            if facts.complexity.is_some() && !context.options.has(IGNORE_COMPLEX) {
                return Err(Kept::Complex);
            }
            let trips = match func[func.layout[span.last]].jump {
                Some(Jump::Break) => 0,
                _ => facts.max_trip_count().ok_or(Kept::NoCount)?,
            };
            let allowed = context.options.number(MAX_TRIPS);
            let size = || {
                func.layout[span.positions()]
                    .iter()
                    .map(|&block| func[block].insts.len() as u64 + 1)
            };
            let instructions =
                if trips == 0 { 0 } else { size().sum::<u64>().saturating_mul(trips) };
            let undecided =
                facts.terminators.iter().filter(|t| !t.count.is_some_and(|count| count.exact));
            match () {
                _ if trips > allowed => Err(Kept::TooManyTrips { trips, allowed }),
                _ if trips > 0 && holds_loops[id] => Err(Kept::HoldsLoops),
                _ if instructions > room.min(limits::UNROLLED_LOOP as u64) => {
                    Err(Kept::TooLarge { instructions })
                }
                _ if undecided.count() as u64 * (trips + 1) > depth_left + 1 => Err(Kept::TooDeep),
                _ => {
                    room -= instructions;
                    Ok(trips)
                }
            }
        };
        if reachable[header] && !waits[id] {
            match judge() {
                Ok(trips) => planned[id] = Some(trips),
                Err(reason) => kept.push((header, reason)),
            }
        }
        if let Some(parent) = span.parent {
            holds_loops[parent] = true;
            waits[parent] |= waits[id] || planned[id].is_some();
        }
    }
    Plan { trips: planned, kept }
}

fn nesting_depth(func: &Function) -> usize {
    let depths = func.layout.iter().scan(0, |depth, &block| {
        *depth += func[block].seam.depth_change();
        Some(*depth)
    });
    depths.max().unwrap_or(0) as usize
}

struct Unroller<'a> {
    func: &'a mut Function,
    old: &'a [Block],
    span: LoopSpan,
    layout: &'a mut Vec<Block>,
    exit_phis: Vec<Value>,
    /// The kept terminators whose staying arms are still open, outermost first.
    open: Vec<OpenTest>,
}

/// One copy of the body. The first iteration is the body itself.
#[derive(Default)]
struct Iteration {
    blocks: Vec<Block>,
    values: FxHashMap<Value, Value>,
}

/// A way out of the loop: its last block, and what it brings for each phi after the loop.
struct Exit {
    last: Block,
    values: Vec<Value>,
}

struct OpenTest {
    exit: Exit,
    /// The leaving arm, if it is the `else` arm and so has yet to be laid out.
    else_arm: Vec<Block>,
}

impl Unroller<'_> {
    fn unroll(mut self, facts: &LoopFacts, trips: u64, recorder: &mut Recorder) {
        let (span, header) = (self.span, self.old[self.span.header()]);
        let is_wrapper = self.func[self.old[span.last]].jump == Some(Jump::Break);
        let first =
            Iteration { blocks: self.old[span.positions()].to_vec(), ..Iteration::default() };
        let mut iterations = vec![first];
        for trip in 0..trips as usize {
            iterations.push(self.copy_body(&iterations[trip]));
        }
        self.func[self.old[span.before]].seam = Seam::Join;
        let mut exit = None;
        for (trip, iteration) in iterations.iter().enumerate() {
            let leaves_at = facts.limiting().filter(|_| trip as u64 == trips && !is_wrapper);
            exit = self.lay_out(iteration, facts, trip as u64, leaves_at);
        }
        let exit = exit.unwrap_or_else(|| self.exit(&iterations[0], span.last));
        recorder.note(|| match is_wrapper {
            true => UnrollEvent::Unwrapped { header, is_complex: facts.complexity.is_some() },
            false => UnrollEvent::Unrolled { header, trips, tests_kept: self.open.len() },
        });
        self.close_tests(exit, recorder);
    }

    fn copy_body(&mut self, previous: &Iteration) -> Iteration {
        let (func, body) = (&mut *self.func, &self.old[self.span.positions()]);
        let (mut copy, mut blocks) = (Iteration::default(), FxHashMap::default());
        for &original in body {
            let (data, block) =
                (func[original].clone(), func.make_block(Seam::Join, Some(original)));
            func[block].end_like(&data);
            func[block].span = data.span;
            func[block].insts = data.insts.iter().map(|&value| func.make_copy(value)).collect();
            copy.values.extend(data.insts.into_iter().zip(func[block].insts.clone()));
            blocks.insert(original, block);
            copy.blocks.push(block);
        }
        for &value in copy.values.values() {
            for operand in &mut func[value].operands {
                operand.value = copy.value(operand.value);
                operand.pred = blocks.get(&operand.pred).copied().unwrap_or(operand.pred);
            }
        }
        for &block in &copy.blocks {
            func[block].seam.map_condition(|condition| copy.value(condition));
        }
        // Mending replaces each header phi by what the previous iteration left for it.
        let latch = body.len() - 1;
        for phi in func.phis(body[0]).to_vec() {
            let source = func[phi].source_from(body[latch]);
            let source = source
                .map(|value| Operand::phi_source(previous.blocks[latch], previous.value(value)));
            func[copy.value(phi)].operands = source.into_iter().collect();
        }
        copy
    }

    /// Returns the way out, if this iteration is known to leave at the terminator `leaves_at`.
    fn lay_out(
        &mut self,
        iteration: &Iteration,
        facts: &LoopFacts,
        trip: u64,
        leaves_at: Option<usize>,
    ) -> Option<Exit> {
        let start = self.span.header();
        let blocks = |first: usize, last: usize| &iteration.blocks[first - start..=last - start];
        let mut next = start;
        for (index, terminator) in facts.terminators.iter().enumerate() {
            let (test, exits_when) = (terminator.span, terminator.exits_when);
            let [leaving, staying] =
                [exits_when, !exits_when].map(|arm| test.arm(arm).into_inner());
            self.layout.extend(blocks(next, test.before));
            next = test.after();
            let is_passed = terminator.count.is_some_and(|count| count.exact && trip < count.trips);
            if leaves_at == Some(index) || is_passed {
                self.end_with(Seam::Join);
            }
            if leaves_at == Some(index) {
                self.layout.extend(blocks(leaving.0, leaving.1));
                return Some(self.exit(iteration, leaving.1));
            }
            if !is_passed {
                let (exit, mut arm) =
                    (self.exit(iteration, leaving.1), blocks(leaving.0, leaving.1).to_vec());
                if exits_when {
                    self.layout.append(&mut arm);
                }
                self.open.push(OpenTest { exit, else_arm: arm });
            }
            self.layout.extend(blocks(staying.0, staying.1));
            self.end_with(Seam::Join);
        }
        self.layout.extend(blocks(next, self.span.last));
        let last = self.end_with(Seam::Join);
        self.func[last].jump = None;
        None
    }

    /// Takes away the `break` at this position.
    fn exit(&mut self, iteration: &Iteration, position: usize) -> Exit {
        let last = iteration.blocks[position - self.span.header()];
        self.func[last].jump = None;
        let brought = |&phi: &Value| match self.func[phi].source_from(self.old[position]) {
            Some(source) => iteration.value(source),
            None => self.func.undef(self.func[phi].size),
        };
        Exit { last, values: self.exit_phis.iter().map(brought).collect() }
    }

    fn close_tests(&mut self, mut inner: Exit, recorder: &mut Recorder) {
        while let Some(OpenTest { exit, else_arm }) = self.open.pop() {
            self.end_with(if else_arm.is_empty() { Seam::EndIf } else { Seam::Else });
            let arms = if else_arm.is_empty() { [&exit, &inner] } else { [&inner, &exit] };
            let block = self.func.make_block(Seam::Join, Some(self.old[self.span.after()]));
            self.layout.extend(else_arm.into_iter().chain([block]));
            let merged = |(index, &phi): (usize, &Value)| {
                let sources = arms.map(|arm| Operand::phi_source(arm.last, arm.values[index]));
                merge(self.func, block, phi, sources, recorder)
            };
            inner = Exit {
                last: block,
                values: self.exit_phis.iter().enumerate().map(merged).collect(),
            };
        }
        self.end_with(Seam::Join);
        for (&phi, value) in self.exit_phis.iter().zip(inner.values) {
            self.func[phi].operands =
                [Operand::phi_source(inner.last, value)].into_iter().collect();
        }
    }

    fn end_with(&mut self, seam: Seam) -> Block {
        let last = self.layout[self.layout.len() - 1];
        (self.func[last].seam, self.func[last].hint) = (seam, None);
        last
    }
}

impl Iteration {
    fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }
}
