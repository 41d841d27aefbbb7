//! The words for the small edits that several passes share.

use phiscope_core::edit::{MergingPhi, RebuiltDeref, Unreachable};
use phiscope_protocol::scene::Light::{Focus, Related};

use crate::explain::narrator::Narrator;
use crate::explain::story::Teller;

#[derive(Default)]
pub struct RebuiltWords;

impl Teller for RebuiltWords {
    type Event = RebuiltDeref;

    fn tell(&mut self, n: &mut Narrator, event: &RebuiltDeref) -> String {
        format!(
            "{} is an address, which a phi would hide, so it is built again in {}.",
            n.instruction(event.deref),
            n.block(event.block, Focus)
        )
    }
}

#[derive(Default)]
pub struct MergingWords;

impl Teller for MergingWords {
    type Event = MergingPhi;

    fn tell(&mut self, n: &mut Narrator, event: &MergingPhi) -> String {
        format!(
            "Ways that used to meet at a loop's edge now meet in {}, so {} merges what they bring.",
            n.block(event.block, Focus),
            n.value(event.phi)
        )
    }
}

#[derive(Default)]
pub struct UnreachableWords;

impl Teller for UnreachableWords {
    type Event = Unreachable;

    fn tell(&mut self, n: &mut Narrator, event: &Unreachable) -> String {
        format!("No path reaches {}, so its code goes.", n.block(event.block, Related))
    }
}
