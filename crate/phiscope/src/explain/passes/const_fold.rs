//! The words for folding constants.

use phiscope_core::passes::const_fold::{FoldEvent, PASS};

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = FoldEvent;

    fn tell(&mut self, n: &mut Narrator, event: &FoldEvent) -> String {
        let FoldEvent::Folded { value } = *event;
        format!("{} comes down to {}.", n.instruction(value), n.result(value))
    }
}
