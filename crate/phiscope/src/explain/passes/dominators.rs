//! The words for finding dominators, and the overlay of their tree.

use std::collections::BTreeMap;

use phiscope_core::analysis::DominatorEvent;
use phiscope_core::ir::Block;
use phiscope_core::passes::dominators::PASS;
use phiscope_protocol::Overlay;
use phiscope_protocol::scene::Light::{Context, Focus, Related};
use phiscope_protocol::wording::counted;

use crate::explain::explanation::Explanation;
use crate::explain::narrator::Narrator;
use crate::explain::overlay::{Graph, OverlayKind, Tags, never_empty};
use crate::explain::story::{Teller, teller};
use crate::explain::wording::ROWS_SHOWN;

pub static EXPLANATION: Explanation =
    Explanation { pass: &PASS, teller: teller::<Words>, overlays: &[TREE], exercises: &[] };

#[derive(Default)]
struct Words {
    /// As far as they are known.
    immediate_dominators: BTreeMap<Block, Block>,
}

impl Teller for Words {
    type Event = DominatorEvent;

    fn tell(&mut self, n: &mut Narrator, event: &DominatorEvent) -> String {
        let text = match *event {
            DominatorEvent::Round { round: 1 } => format!(
                "Round 1. Every path starts at {}; visit the other blocks, each after the blocks \
                 that lead to it, back edges apart.",
                n.block(n.old.entry(), Focus)
            ),
            DominatorEvent::Round { round } => format!(
                "Round {round}. The last round changed something, so visit every block again."
            ),
            DominatorEvent::Met { block, ref preds, dominator, has_changed } => {
                self.immediate_dominators.insert(block, dominator);
                met(n, block, preds, dominator, has_changed)
            }
            DominatorEvent::Settled { rounds } => format!(
                "Nothing changed in this round, so after {} the tree is final.",
                counted(rounds, "round")
            ),
        };
        for (&block, &dominator) in self.immediate_dominators.iter().take(ROWS_SHOWN) {
            n.state(format!("idom({})", n.label(block)), n.label(dominator));
        }
        n.state_left_out(self.immediate_dominators.len().saturating_sub(ROWS_SHOWN), "dominator");
        text
    }
}

fn met(
    n: &mut Narrator,
    block: Block,
    preds: &[Block],
    dominator: Block,
    has_changed: bool,
) -> String {
    let block = n.block(block, Focus);
    let dominator = n.block(dominator, Related);
    let from = n.blocks(preds, Context);
    if !has_changed {
        format!("Coming from {from}, {block} still has {dominator} as its immediate dominator.")
    } else if preds.len() == 1 {
        format!(
            "The only way into {block} seen so far is from {from}, so that is its immediate \
             dominator for now."
        )
    } else {
        format!(
            "{block} is entered from {from}. Walking up the tree from them meets at {dominator}, \
             so that is its immediate dominator for now."
        )
    }
}

const TREE: OverlayKind = OverlayKind {
    name: Overlay::from_static("dominators"),
    title: "Dominator tree",
    rank: 10,
    shows_at_own_step: true,
    draw: draw_tree,
    why_empty: never_empty,
};

fn draw_tree(_: &Graph, tags: &mut Tags) {
    tags.shows_dominator_tree = true;
}
