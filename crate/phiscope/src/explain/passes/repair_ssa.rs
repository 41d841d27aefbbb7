//! The words for finding broken SSA. The phi builder has those for repairing it.

use phiscope_core::edit::RepairEvent;
use phiscope_core::passes::repair_ssa::PASS;
use phiscope_protocol::scene::Light::{Focus, Related};

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::story::{Teller, teller};

pub static EXPLANATION: Explanation = Explanation::new(&PASS, teller::<Words>);

#[derive(Default)]
struct Words;

impl Teller for Words {
    type Event = RepairEvent;

    fn tell(&mut self, n: &mut Narrator, event: &RepairEvent) -> String {
        let RepairEvent::Broken { value, def_block, user, block } = *event;
        let value = n.value(value);
        let def_block = n.block(def_block, Related);
        let user = n.user(user);
        let block = n.block(block, Focus);
        format!(
            "{value} is defined in {def_block}, which does not dominate {block}, where {user} uses \
             it. Treat it as a variable."
        )
    }
}
