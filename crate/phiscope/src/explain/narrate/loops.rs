//! Loop analysis and unrolling.

use phiscope_core::analysis::{Complexity, TripCount};
use phiscope_core::event::{Kept, LoopEvent};
use phiscope_core::ir::{Operand, Scalar};
use phiscope_core::limits;
use phiscope_core::text::literal;
use phiscope_protocol::scene::Light::{Focus, Related};

use super::{Narrator, counted};

/// Steps of a counter that are spelled out.
const TRIPS_SHOWN: u64 = 5;

pub(super) fn tell(n: &mut Narrator, event: &LoopEvent) -> String {
    match *event {
        LoopEvent::Entered { header } => {
            format!("Look at each `if` directly in the loop at {}.", n.block(header, Focus))
        }
        LoopEvent::PlainIf { block } => format!(
            "The `if` at the end of {} holds no jump of this loop, so it does not matter.",
            n.block(block, Focus)
        ),
        LoopEvent::Terminator { block, exit } => {
            let (block, exit) = (n.block(block, Focus), n.block(exit, Related));
            format!(
                "The `if` at the end of {block} is a terminator: one arm ends in `break`, in \
                 {exit}, and it holds no other jump of this loop."
            )
        }
        LoopEvent::Counted { block, count: None } => {
            format!(
                "No count is found for the test in {}. That takes a counter with a constant start \
                 and step, which is seen to reach a constant limit.",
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
        LoopEvent::NextRound => {
            "That may have changed the loops that remain, so judge them again.".into()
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
             is complex: any other `break` or `continue` stays, and has lost its loop.",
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
        return format!("{test} needs no counter to force the exit, so it is passed {passed}.");
    };
    let (phi, component) = counter.phi;
    let is_float = counter.opcode.result().scalar == Scalar::Float;
    let trips_shown = count.trips.min(TRIPS_SHOWN);
    let values = std::iter::successors(Some(start), |&value| counter.advance(n.old, value));
    let values: Vec<_> = values
        .take(trips_shown as usize + 1)
        .map(|bits| literal(bits, n.old[phi].size.bits, is_float))
        .collect();
    let more = match count.trips - trips_shown {
        0 => String::new(),
        left_out => format!(" and {}", counted(left_out, "more step")),
    };
    let name = n.operand(Operand::component(phi, component));
    let update = n.instruction(counter.update);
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
            format!("it may make {}, and max_trips is {allowed}", counted(trips, "trip"))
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
