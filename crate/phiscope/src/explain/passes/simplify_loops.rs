//! The words for simplifying the jumps of loops.

use phiscope_core::passes::simplify_loops::{PASS, SimplifyEvent};
use phiscope_protocol::panel::{Panel, Part};
use phiscope_protocol::scene::Light::Focus;

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::panel::Events;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation =
    Explanation { panel: Some(panel), ..Explanation::new(&PASS, teller::<Words>) };

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = SimplifyEvent;

    fn tell(&mut self, n: &mut Narrator, event: &SimplifyEvent) -> String {
        match *event {
            SimplifyEvent::ContinueDropped { header } => format!(
                "The body of the loop at {} ends in `continue`. It repeats anyway, so that goes.",
                n.header(header, Focus)
            ),
            SimplifyEvent::ArmMoved { block, stays_when } => format!(
                "The {} arm of {} ends in `break`, so the code of the other moves after the `if`.",
                !stays_when,
                n.branch(block, Focus)
            ),
            SimplifyEvent::JumpShown { block, arm, jump } => format!(
                "After the {arm} arm of {} the loop is sure to {jump}, so the arm ends in `{jump}`.",
                n.branch(block, Focus)
            ),
            SimplifyEvent::StepMoved { header } => format!(
                "The loop at {} starts with code that runs on every trip but the first, so that \
                 moves to the end of its body.",
                n.header(header, Focus)
            ),
            SimplifyEvent::JumpsSunk { block, jump } => format!(
                "Both arms of {} end in `{jump}`, so one `{jump}` after the `if` serves both.",
                n.branch(block, Focus)
            ),
        }
    }
}

fn panel(_: &mut Narrator, events: &Events) -> Panel {
    use SimplifyEvent::*;
    // A phi that merges what two jumps brought belongs to the rule before it.
    let rule = events.so_far::<SimplifyEvent>().next_back();
    Panel::new([Part::pseudocode([
        ("repeat", false),
        ("  if both arms end in the same jump,", matches!(rule, Some(JumpsSunk { .. }))),
        ("    move it after the if", false),
        ("  if one arm ends in break,", matches!(rule, Some(ArmMoved { .. }))),
        ("    move the other after the if", false),
        ("  drop a continue that ends a body", matches!(rule, Some(ContinueDropped { .. }))),
        ("until nothing changes", false),
    ])])
}
