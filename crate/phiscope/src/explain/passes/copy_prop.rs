//! The words for propagating copies.

use phiscope_core::passes::copy_prop::{CopyPropEvent, PASS};

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = CopyPropEvent;

    fn tell(&mut self, n: &mut Narrator, event: &CopyPropEvent) -> String {
        let CopyPropEvent::ReadThrough { user, copy, source } = *event;
        format!(
            "{} is a copy of {}, so {} reads that instead.",
            n.operand(copy),
            n.operand(source),
            n.user(user)
        )
    }
}
