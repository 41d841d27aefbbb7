//! The words for unrolling: one line for each loop.

mod panel;

use phiscope_core::ir::{Block, Function};
use phiscope_core::limits;
use phiscope_core::passes::loop_unroll::{
    Kept, MESA_COST, MESA_TRIPS, MesaDiffers, PASS, UnrollEvent,
};
use phiscope_protocol::scene::Light::Focus;
use phiscope_protocol::wording::counted;

use super::loop_reasons::{bound, why_complex, why_no_count};
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::panel::Events;
use crate::explain::story::{Teller, teller};
use crate::explain::summary::Summary;

pub static EXPLANATION: Explanation = Explanation {
    panel: Some(panel::panel),
    keeps_panel: true,
    summary: Some(summary),
    ..Explanation::new(&PASS, teller::<Words>)
};

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = UnrollEvent;

    fn tell(&mut self, n: &mut Narrator, event: &UnrollEvent) -> String {
        match *event {
            UnrollEvent::NextRound => {
                "That may have changed the loops that remain, so judge them again.".into()
            }
            UnrollEvent::Kept { header, reason, trips, is_exact, is_asked_for, mesa } => {
                let header = n.header(header, Focus);
                let despite = if is_asked_for { ", in spite of its hint `unroll`" } else { "" };
                let trips = trips.unwrap_or_default();
                let reason = why_kept(n, reason, trips, is_exact);
                let mesa = in_mesa(mesa, trips);
                format!("The loop at {header} is not unrolled{despite}: {reason}.{mesa}")
            }
            UnrollEvent::Unrolled { header, count, tests_kept, is_asked_for, holds_loop, mesa } => {
                let mut text = format!(
                    "Unroll the loop at {}{}: {} end to end, and then once more as far as the exit.",
                    n.header(header, Focus),
                    if is_asked_for { ", as its hint `unroll` asks" } else { "" },
                    counted(count.trips, "whole trip")
                );
                if holds_loop && count.trips == 1 {
                    text += " It holds a loop, but one trip is too few for that to matter.";
                }
                if tests_kept > 0 {
                    let times = counted(tests_kept, "time");
                    text += &format!(" Where the outcome is not known, the `if` stays: {times}.");
                }
                text + &in_mesa(mesa, count.trips)
            }
            UnrollEvent::Unwrapped { header, is_complex: false } => format!(
                "The loop at {} ends in `break` and is not complex, so it never repeats: unwrap \
                 it.",
                n.header(header, Focus)
            ),
            UnrollEvent::Unwrapped { header, is_complex: true } => format!(
                "The loop at {} ends in `break` and lists no terminator, so it is unwrapped. But \
                 it is complex: any other `break` or `continue` stays, and has lost its loop.",
                n.header(header, Focus)
            ),
        }
    }
}

fn why_kept(n: &mut Narrator, reason: Kept, trips: u64, is_exact: bool) -> String {
    match reason {
        Kept::Forbidden => "it has the hint `don't unroll`".into(),
        Kept::Complex(cause) => format!("it is complex, as {}", why_complex(n, cause)),
        Kept::NoTerminator => "it has no terminator, and so no trip count".into(),
        Kept::NoCount(obstacle) => {
            format!("it has no trip count, as {}", why_no_count(n, obstacle))
        }
        Kept::TooManyTrips { allowed } => {
            let verb = if is_exact { "makes" } else { "may make" };
            format!("it {verb} {}, and max_trips is {allowed}", counted(trips, "trip"))
        }
        Kept::HoldsLoops => format!(
            "it makes {} and holds a loop that stays, so each copy would hold another",
            bound(is_exact, trips, "trip")
        ),
        Kept::LoopTooLarge { instructions } => format!(
            "{} would add {instructions} instructions, and the limit for one loop is {}",
            counted(trips, "trip"),
            limits::UNROLLED_LOOP
        ),
        Kept::FunctionTooLarge { instructions } => format!(
            "{instructions} more instructions would take the function past its limit of {}",
            limits::UNROLLED_FUNCTION
        ),
        Kept::TooDeep => {
            format!("the tests that stay would nest past the limit of {} levels", limits::NESTING)
        }
    }
}

/// A further sentence, or nothing if Mesa agrees.
fn in_mesa(mesa: Option<MesaDiffers>, trips: u64) -> String {
    let Some(mesa) = mesa else { return String::new() };
    let cost = |per_trip: u64| {
        let trip = counted(per_trip, "instruction");
        format!("{} × {trip} cost {}", counted(trips, "trip"), trips * per_trip)
    };
    let ruling = match mesa {
        MesaDiffers::KeepsForInnerLoop => {
            return " Mesa would keep this loop in spite of the hint, as it holds another.".into();
        }
        MesaDiffers::KeepsForTrips => {
            format!("{trips} trips are more than its usual limit of {MESA_TRIPS}")
        }
        MesaDiffers::KeepsForCost { per_trip } => {
            format!("{}, which is more than its usual limit of {MESA_COST}", cost(per_trip))
        }
        MesaDiffers::UnrollsForHint => "with that hint it has no limit".into(),
        MesaDiffers::UnrollsForArray => format!(
            "its counter indexes an array of {}, so that any cost is allowed",
            counted(trips, "element")
        ),
        MesaDiffers::UnrollsForCost { per_trip } => format!(
            "{}, which is within its usual limits of {MESA_TRIPS} trips and a cost of {MESA_COST}",
            cost(per_trip)
        ),
    };
    let verb = if mesa.unrolls() { "unroll" } else { "keep" };
    format!(" Mesa's cost rule would {verb} this loop: {ruling}.")
}

fn summary(n: &mut Narrator, events: &Events) -> Option<Summary> {
    let verdicts = in_text_order(n.old, events.all());
    let is_kept = |(_, event): &&(Block, &UnrollEvent)| matches!(event, UnrollEvent::Kept { .. });
    let kept = verdicts.iter().filter(is_kept).count();
    let tally = match (verdicts.len() - kept, kept) {
        (0, 0) => return None,
        (0, kept) => format!("keeps {}", counted(kept, "loop")),
        (gone, 0) => format!("unrolls {}", counted(gone, "loop")),
        (gone, kept) => format!("unrolls {} and keeps {kept}", counted(gone, "loop")),
    };
    let lines = verdicts.iter().map(|(_, event)| Words.tell(n, event)).collect();
    Some(Summary { tally, lines })
}

/// The verdict on each loop, with its header. Loops that are copies come last.
fn in_text_order<'a>(
    func: &Function,
    events: impl Iterator<Item = &'a UnrollEvent>,
) -> Vec<(Block, &'a UnrollEvent)> {
    let mut positions = func.blocks.side_table(usize::MAX);
    for (position, &block) in func.layout.iter().enumerate() {
        positions[block] = position;
    }
    let mut verdicts = Vec::new();
    for event in events {
        match *event {
            UnrollEvent::NextRound => {}
            UnrollEvent::Kept { header, .. }
            | UnrollEvent::Unrolled { header, .. }
            | UnrollEvent::Unwrapped { header, .. } => verdicts.push((header, event)),
        }
    }
    verdicts.sort_by_key(|&(header, _)| positions.get(header).copied().unwrap_or(usize::MAX));
    verdicts
}
