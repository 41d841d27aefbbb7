//! The words for simplifying the jumps of loops.

use phiscope_core::passes::simplify_loops::{PASS, SimplifyEvent};
use phiscope_protocol::scene::Light::Focus;

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = SimplifyEvent;

    fn tell(&mut self, n: &mut Narrator, event: &SimplifyEvent) -> String {
        match *event {
            SimplifyEvent::ContinueDropped { header } => format!(
                "The body of the loop at {} ends in `continue`. It repeats anyway, so that goes.",
                n.block(header, Focus)
            ),
            SimplifyEvent::ArmMoved { block, stays_when } => format!(
                "The {} arm of {} ends in `break`, so the code of the other moves after the `if`.",
                !stays_when,
                n.branch(block, Focus)
            ),
            SimplifyEvent::JumpsSunk { block, jump } => format!(
                "Both arms of {} end in `{jump}`, so one `{jump}` after the `if` serves both.",
                n.branch(block, Focus)
            ),
        }
    }
}
