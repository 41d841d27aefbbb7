//! The words for lowering continue constructs.

use phiscope_core::passes::continue_constructs::{ConstructEvent, PASS};
use phiscope_protocol::scene::Light::{Focus, Related};

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = ConstructEvent;

    fn tell(&mut self, n: &mut Narrator, event: &ConstructEvent) -> String {
        match *event {
            ConstructEvent::Dropped { header } => format!(
                "No path reaches the continue construct of the loop at {}, so it goes.",
                n.block(header, Focus)
            ),
            ConstructEvent::Inlined { header, host } => format!(
                "The continue construct of the loop at {} has one way in, from {}, so it moves \
                 there.",
                n.block(header, Focus),
                n.block(host, Related)
            ),
            ConstructEvent::MovedToTop { header } => format!(
                "The continue construct of the loop at {} has several ways in, so it moves to the \
                 top of the loop, under a flag that is false the first time.",
                n.block(header, Focus)
            ),
        }
    }
}
