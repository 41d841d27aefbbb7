//! Dominators and frontiers.

use std::collections::BTreeMap;

use phiscope_core::event::DominanceEvent;
use phiscope_core::ir::Block;
use phiscope_protocol::scene::Light::{Context, Focus, Related};

use super::{Narrator, counted};

/// Rows of each table that are shown.
const ROWS: usize = 32;

#[derive(Default)]
pub(super) struct Progress {
    dominators: BTreeMap<Block, Block>,
    frontiers: BTreeMap<Block, Vec<Block>>,
}

impl Progress {
    pub fn tell(&mut self, n: &mut Narrator, event: &DominanceEvent) -> String {
        let text = match *event {
            DominanceEvent::Round { round: 1 } => {
                let entry = n.block(n.old.entry(), Focus);
                format!(
                    "Round 1. Every path starts at {entry}; visit the other blocks, each after \
                     the blocks that lead to it, back edges apart."
                )
            }
            DominanceEvent::Round { round } => format!(
                "Round {round}. The last round changed something, so visit every block again."
            ),
            DominanceEvent::Met { block, ref preds, dominator, is_news } => {
                self.dominators.insert(block, dominator);
                let (name, above, listed) =
                    (n.block(block, Focus), n.block(dominator, Related), n.blocks(preds, Context));
                match (is_news, preds.len()) {
                    (false, _) => format!(
                        "Coming from {listed}, {name} still has {above} as its immediate \
                         dominator."
                    ),
                    (true, 1) => format!(
                        "The only way into {name} seen so far is from {listed}, so that is its \
                         immediate dominator for now."
                    ),
                    (true, _) => format!(
                        "{name} is entered from {listed}. Walking up the tree from them meets at \
                         {above}, so that is its immediate dominator for now."
                    ),
                }
            }
            DominanceEvent::Settled { rounds } => format!(
                "Nothing changed in this round, so after {} the tree is final.",
                counted(rounds, "round")
            ),
            DominanceEvent::Join { join, dominator } => {
                let (join, dominator) = (n.block(join, Focus), n.block(dominator, Related));
                format!(
                    "Paths meet at {join}. Walk up the tree from each predecessor to {dominator}, \
                     its immediate dominator."
                )
            }
            DominanceEvent::Walked { join, pred, runner } => {
                self.frontiers.entry(runner).or_default().push(join);
                let (name, target) = (n.block(runner, Related), n.block(join, Focus));
                let reaches = if runner == pred {
                    format!("leads to {target}")
                } else {
                    format!("dominates {}, which leads to {target},", n.block(pred, Context))
                };
                format!(
                    "{name} {reaches} but does not strictly dominate it, so {target} is in the \
                     frontier of {name}."
                )
            }
            DominanceEvent::Stopped { join, pred, runner, dominator } => {
                let (name, target, start) =
                    (n.block(runner, Related), n.block(join, Focus), n.label(pred));
                match runner == dominator {
                    true => format!(
                        "The walk from {start} stops at {name}, which strictly dominates {target}."
                    ),
                    false => format!(
                        "The walk from {start} stops at {name}, which already has {target} in its \
                         frontier."
                    ),
                }
            }
        };
        for (&block, &above) in self.dominators.iter().take(ROWS) {
            n.state(format!("idom({})", n.label(block)), n.label(above));
        }
        n.state_left_out(self.dominators.len().saturating_sub(ROWS), "dominator");
        for (&block, frontier) in self.frontiers.iter().take(ROWS) {
            n.state(format!("DF({})", n.label(block)), n.labels(frontier));
        }
        n.state_left_out(self.frontiers.len().saturating_sub(ROWS), "frontier");
        text
    }
}
