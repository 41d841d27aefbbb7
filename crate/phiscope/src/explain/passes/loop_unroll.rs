//! The words for unrolling.

use phiscope_core::limits;
use phiscope_core::passes::loop_unroll::{Kept, PASS, UnrollEvent};
use phiscope_protocol::scene::Light::Focus;
use phiscope_protocol::wording::counted;

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = UnrollEvent;

    fn tell(&mut self, n: &mut Narrator, event: &UnrollEvent) -> String {
        match *event {
            UnrollEvent::NextRound => {
                "That may have changed the loops that remain, so judge them again.".into()
            }
            UnrollEvent::Kept { header, reason } => {
                format!(
                    "The loop at {} is not unrolled: {}.",
                    n.block(header, Focus),
                    why_kept(reason)
                )
            }
            UnrollEvent::Unrolled { header, trips, tests_kept } => {
                let mut text = format!(
                    "Unroll the loop at {}: {} end to end, and then once more as far as the exit.",
                    n.block(header, Focus),
                    counted(trips, "whole trip")
                );
                if tests_kept > 0 {
                    let times = counted(tests_kept, "time");
                    text += &format!(" Where the outcome is not known, the `if` stays: {times}.");
                }
                text
            }
            UnrollEvent::Unwrapped { header, is_complex: false } => format!(
                "The loop at {} ends in `break` and is not complex, so it never repeats: unwrap \
                 it.",
                n.block(header, Focus)
            ),
            UnrollEvent::Unwrapped { header, is_complex: true } => format!(
                "The loop at {} ends in `break` and lists no terminator, so it is unwrapped. But \
                 it is complex: any other `break` or `continue` stays, and has lost its loop.",
                n.block(header, Focus)
            ),
        }
    }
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
