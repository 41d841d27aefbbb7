//! The words for removing phis that merge one value.

use phiscope_core::passes::remove_phis::{PASS, RemovePhisEvent};

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = RemovePhisEvent;

    fn tell(&mut self, n: &mut Narrator, event: &RemovePhisEvent) -> String {
        match *event {
            RemovePhisEvent::Replaced { value, with } => format!(
                "{} is only ever {}, so that is used in its place.",
                n.instruction(value),
                n.value(with)
            ),
            RemovePhisEvent::ReplacedWhereDefined { phi, with } => format!(
                "{} is {} whenever it is defined, so that is used in its place.",
                n.instruction(phi),
                n.value(with)
            ),
        }
    }
}
