//! The words for lowering continue constructs.

use phiscope_core::passes::continue_constructs::{ConstructEvent, PASS};
use phiscope_protocol::panel::{Panel, Part};
use phiscope_protocol::scene::Light::{Focus, Related};

use super::repair_ssa::{is_repairing, worklist};
use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::panel::Events;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation =
    Explanation { panel: Some(panel), ..Explanation::new(&PASS, teller::<Words>) };

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = ConstructEvent;

    fn tell(&mut self, n: &mut Narrator, event: &ConstructEvent) -> String {
        match *event {
            ConstructEvent::Dropped { header } => format!(
                "No path reaches the continue construct of the loop at {}, so it goes.",
                n.header(header, Focus)
            ),
            ConstructEvent::Inlined { header, host } => format!(
                "The continue construct of the loop at {} has one way in, from {}, so it moves \
                 there.",
                n.header(header, Focus),
                n.block(host, Related)
            ),
            ConstructEvent::MovedToTop { header } => format!(
                "The continue construct of the loop at {} has several ways in, so it moves to the \
                 top of the loop, under a flag that is false the first time.",
                n.header(header, Focus)
            ),
        }
    }
}

fn panel(n: &mut Narrator, events: &Events) -> Panel {
    let now = events.now::<ConstructEvent>();
    let pseudocode = Part::pseudocode([
        ("for each continue construct", false),
        ("  with no way in, drop it", matches!(now, Some(ConstructEvent::Dropped { .. }))),
        ("  with one, move it there", matches!(now, Some(ConstructEvent::Inlined { .. }))),
        (
            "  with more, move it to the top,",
            matches!(now, Some(ConstructEvent::MovedToTop { .. })),
        ),
        ("    under a flag", false),
        ("go back into SSA", is_repairing(events)),
    ]);
    Panel::new([pseudocode].into_iter().chain(worklist(n, events)))
}
