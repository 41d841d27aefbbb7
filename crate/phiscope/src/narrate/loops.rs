//! Loop analysis and unrolling.

use phiscope_core::analysis::{Complexity, TripCount};
use phiscope_core::event::{Kept, LoopEvent};
use phiscope_core::ir::Scalar;
use phiscope_core::limits;
use phiscope_core::text::literal;

use super::{Narrator, counted};
use crate::lights::Light::{Focus, Related};

pub(super) fn tell(n: &mut Narrator, event: &LoopEvent) -> String {
    match *event {
        LoopEvent::Entered { header } => {
            format!("Look at each `if` directly in the loop at {}.", n.block(header, Focus))
        }
        LoopEvent::PlainIf { block } => format!(
            "The `if` at the end of {} holds no jump, so it does not matter.",
            n.block(block, Focus)
        ),
        LoopEvent::Terminator { block, exit } => {
            let (block, exit) = (n.block(block, Focus), n.block(exit, Related));
            format!(
                "The `if` at the end of {block} is a terminator: one arm ends in `break`, in \
                 {exit}, and it holds no other jump."
            )
        }
        LoopEvent::Counted { block, count: None } => {
            format!(
                "The test in {} has no count: it does not compare a constant with a counter that \
                 starts at a constant and reaches it.",
                n.block(block, Focus)
            )
        }
        LoopEvent::Counted { block, count: Some(count) } => {
            n.block(block, Focus);
            arithmetic(n, count)
        }
        LoopEvent::Concluded { header, ref facts } => {
            let name = format!("The loop at {}", n.block(header, Focus));
            n.state("terminators", facts.terminators.len());
            n.state("complex", facts.complexity.is_some());
            n.state(
                "trips",
                facts.max_trip_count().map_or("unknown".into(), |trips| trips.to_string()),
            );
            let ending = "Its list of terminators cannot be trusted, so it is empty.";
            match (facts.complexity, facts.max_trip_count()) {
                (Some(Complexity::StrayJump(block)), _) => {
                    let jump = n.old[block].jump.map_or("jump", |jump| jump.keyword());
                    format!(
                        "{name} is complex: the `{jump}` in {} belongs to no terminator. {ending}",
                        n.block(block, Related)
                    )
                }
                (Some(Complexity::PhiCondition(phi)), _) => format!(
                    "{name} is complex: a terminator's condition, {}, is a phi. {ending}",
                    n.value(phi)
                ),
                (None, None) => format!(
                    "{name} has {}, and no trip count.",
                    counted(facts.terminators.len(), "terminator")
                ),
                (None, Some(trips)) => format!(
                    "{name} makes {} {}.",
                    if facts.is_exact() { "exactly" } else { "at most" },
                    counted(trips, "trip")
                ),
            }
        }
        LoopEvent::Kept { header, reason } => {
            format!("The loop at {} is not unrolled: {}.", n.block(header, Focus), why_kept(reason))
        }
        LoopEvent::Unrolled { header, trips, tests_kept } => {
            let kept = if tests_kept == 0 {
                String::new()
            } else {
                format!(
                    " Where the outcome is not known, the `if` stays: {}.",
                    counted(tests_kept, "time")
                )
            };
            format!(
                "Unroll the loop at {}: {} end to end, and then once more as far as the \
                 exit.{kept}",
                n.block(header, Focus),
                counted(trips, "whole trip")
            )
        }
        LoopEvent::Unwrapped { header, is_complex: false } => {
            format!(
                "The loop at {} ends in `break` and is not complex, so it never repeats: unwrap \
                 it.",
                n.block(header, Focus)
            )
        }
        LoopEvent::Unwrapped { header, .. } => format!(
            "The loop at {} ends in `break` and lists no terminator, so it is unwrapped. But it \
             is complex: its other jumps stay, and have lost their loop.",
            n.block(header, Focus)
        ),
        LoopEvent::Merged { phi, block } => {
            format!(
                "Ways that used to meet at a loop's edge now meet in {}, so {} merges what they \
                 bring.",
                n.block(block, Focus),
                n.value(phi)
            )
        }
    }
}

fn arithmetic(n: &mut Narrator, count: TripCount) -> String {
    let test = n.instruction(count.test);
    let passed = format!(
        "{} {}",
        if count.exact { "exactly" } else { "at most" },
        counted(count.trips, "time")
    );
    let Some((counter, start)) = count.counter.and_then(|counter| Some((counter, counter.start?)))
    else {
        return format!("{test} is constant, so the test is passed {passed}.");
    };
    let (func, is_float) = (n.old, counter.opcode.result().scalar == Scalar::Float);
    let values = std::iter::successors(Some(start), |&value| counter.advance(func, value))
        .take(count.trips.min(5) as usize + 1);
    let values: Vec<_> =
        values.map(|bits| literal(bits, func[counter.phi.0].size.bits, is_float)).collect();
    let (name, update, more) = (
        n.value(counter.phi.0),
        n.instruction(counter.update),
        if count.trips > 5 { ", …" } else { "" },
    );
    n.state("counter", &name);
    n.state("trips", count.trips);
    format!(
        "By {update}, {name} goes {}{more}, so {test} is passed {passed} before it forces the \
         exit.",
        values.join(", ")
    )
}

fn why_kept(reason: Kept) -> String {
    match reason {
        Kept::Complex => "it is complex".into(),
        Kept::NoCount => "it has no trip count".into(),
        Kept::TooManyTrips { trips, allowed } => {
            format!("it makes {trips} trips, and max_trips is {allowed}")
        }
        Kept::HoldsLoops => "it holds a loop that stays, and each copy would hold another".into(),
        Kept::TooLarge { instructions } => {
            format!("{instructions} more instructions would pass the budget")
        }
        Kept::TooDeep => {
            format!("the tests that stay would nest more than {} deep", limits::NESTING)
        }
    }
}
