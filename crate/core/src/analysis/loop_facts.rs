//! Loop analysis: each loop's terminators and trip count, or what makes it complex.
//!
//! A *terminator* is an `if` directly in the body, with one arm that ends in `break` and no other
//! jump. Any other jump could skip or repeat a terminator, so it makes the loop *complex*: the list
//! is then empty, and nothing may be concluded from that.

use super::trip_count::trip_count;
use super::{Cfg, IfSpan, LoopSpan, TripCount};
use crate::ir::{Block, Function, Jump, Loop, Seam, Table, Value};
use crate::recorder::{Event, Recorder};

#[derive(Clone, Debug, Default)]
pub struct LoopFacts {
    pub terminators: Vec<Terminator>,
    pub complexity: Option<Complexity>,
}

#[derive(Clone, Copy, Debug)]
pub struct Terminator {
    pub span: IfSpan,
    pub exits_when: bool,
    pub count: Option<TripCount>,
}

#[derive(Clone, Copy, Debug)]
pub enum Complexity {
    /// The jump that ends this block belongs to no terminator.
    StrayJump(Block),
    /// A terminator's condition is this phi.
    PhiCondition(Value),
}

impl LoopFacts {
    /// The index of the terminator that leaves first.
    pub fn limiting(&self) -> Option<usize> {
        let counted =
            self.terminators.iter().enumerate().filter_map(|(at, t)| Some((t.count?.trips, at)));
        counted.min().map(|(_, at)| at)
    }

    pub fn max_trip_count(&self) -> Option<u64> {
        Some(self.terminators[self.limiting()?].count?.trips)
    }

    pub fn is_exact(&self) -> bool {
        let is_exact = |terminator: &Terminator| terminator.count.is_some_and(|count| count.exact);
        !self.terminators.is_empty() && self.terminators.iter().all(is_exact)
    }
}

/// Empty for a goto body.
pub fn loop_facts(func: &Function, cfg: &Cfg, recorder: &mut Recorder) -> Table<Loop, LoopFacts> {
    let leaves_function =
        |&at: &usize| matches!(func[func.layout[at]].jump, Some(Jump::Return | Jump::Halt));
    let returns: Vec<_> = (0..func.layout.len()).filter(leaves_function).collect();
    let analyze = |&span: &LoopSpan| {
        let header = func.layout[span.header()];
        recorder.note(|| LoopEvent::Entered { header });
        let first_return = returns.get(returns.partition_point(|&at| at < span.header()));
        let found = match first_return.filter(|&&at| at <= span.last) {
            Some(&at) => Err(Complexity::StrayJump(func.layout[at])),
            None => terminators(func, cfg, span, recorder),
        };
        let facts = match found {
            Ok(terminators) => LoopFacts { terminators, complexity: None },
            Err(cause) => LoopFacts { terminators: Vec::new(), complexity: Some(cause) },
        };
        recorder.note(|| LoopEvent::Concluded { header, facts: facts.clone() });
        facts
    };
    cfg.structure.loops.values().map(analyze).collect()
}

fn terminators(
    func: &Function,
    cfg: &Cfg,
    span: LoopSpan,
    recorder: &mut Recorder,
) -> Result<Vec<Terminator>, Complexity> {
    let (mut found, mut at) = (Vec::new(), span.header());
    while at < span.last {
        let block = func.layout[at];
        let reaches_construct = at == span.body_last && func[block].jump == Some(Jump::Continue);
        if func[block].jump.is_some() && !reaches_construct {
            return Err(Complexity::StrayJump(block));
        }
        let Seam::If(condition) = func[block].seam else {
            at = past_nested_loop(func, cfg, at);
            continue;
        };
        let arms = cfg.structure.if_at(at);
        at = arms.after();
        let Some(exits_when) = exit_arm(func, cfg, arms)? else {
            recorder.note(|| LoopEvent::PlainIf { block });
            continue;
        };
        if func[condition].is_phi() {
            return Err(Complexity::PhiCondition(condition));
        }
        let exit = func.layout[*arms.arm(exits_when).end()];
        recorder.note(|| LoopEvent::Terminator { block, exit });
        let count = trip_count(func, span, condition, exits_when);
        recorder.note(|| LoopEvent::Counted { block, count });
        found.push(Terminator { span: arms, exits_when, count });
    }
    Ok(found)
}

/// Which arm ends in the `if`'s only jump, a `break`. `None` if it holds no jump.
fn exit_arm(func: &Function, cfg: &Cfg, arms: IfSpan) -> Result<Option<bool>, Complexity> {
    let (mut exit, mut at) = (None, arms.before + 1);
    while at <= arms.else_last {
        let (block, ends_arm) = (func.layout[at], at == arms.then_last || at == arms.else_last);
        match func[block].jump {
            Some(Jump::Break) if ends_arm && exit.is_none() => exit = Some(at == arms.then_last),
            Some(_) => return Err(Complexity::StrayJump(block)),
            None => {}
        }
        at = past_nested_loop(func, cfg, at);
    }
    Ok(exit)
}

/// The next position, skipping a loop that opens here: its jumps are its own.
fn past_nested_loop(func: &Function, cfg: &Cfg, at: usize) -> usize {
    match func[func.layout[at]].seam {
        Seam::Loop => cfg.structure.loops[cfg.structure.loop_at(at)].after(),
        _ => at + 1,
    }
}

#[derive(Clone, Debug)]
pub enum LoopEvent {
    Entered { header: Block },
    PlainIf { block: Block },
    Terminator { block: Block, exit: Block },
    Counted { block: Block, count: Option<TripCount> },
    Concluded { header: Block, facts: LoopFacts },
}

impl Event for LoopEvent {}
