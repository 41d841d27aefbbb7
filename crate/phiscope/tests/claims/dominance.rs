//! The claims of `dominators` and `frontiers`.

use phiscope_core::event::{DominanceEvent, Event};
use phiscope_core::ir::Block;

use crate::evidence::{Evidence, same_blocks};

pub fn is_true(e: &Evidence, event: &DominanceEvent) -> bool {
    let graph = e.before;
    match *event {
        DominanceEvent::Round { round } => {
            round == rounds_so_far(e) + 1 && (round == 1 || round_has_news(e))
        }
        DominanceEvent::Met { block, ref preds, dominator, is_news } => {
            let mut seen = graph.reachable_preds(block);
            seen.retain(|&pred| pred == graph.func.entry() || guess(e.earlier, pred).is_some());
            let final_guess = guess(e.later, block).unwrap_or(dominator);
            same_blocks(preds, &seen)
                && preds.iter().all(|&pred| is_above_so_far(e, dominator, pred))
                && is_news == (guess(e.earlier, block) != Some(dominator))
                && graph.immediate_dominator(block) == Some(final_guess)
        }
        DominanceEvent::Settled { rounds } => rounds == rounds_so_far(e) && !round_has_news(e),
        DominanceEvent::Join { join, dominator } => {
            graph.reachable_preds(join).len() > 1
                && graph.immediate_dominator(join) == Some(dominator)
        }
        DominanceEvent::Walked { join, pred, runner } => {
            graph.cfg.preds(join).contains(&pred)
                && graph.dominates(runner, pred)
                && !graph.strictly_dominates(runner, join)
        }
        DominanceEvent::Stopped { join, pred, runner, dominator } => {
            let was_walked = e.earlier.iter().any(|event| {
                matches!(*event, Event::Dominance(DominanceEvent::Walked { join: j, runner: r, .. })
                    if j == join && r == runner)
            });
            graph.dominates(runner, pred)
                && if runner == dominator {
                    graph.strictly_dominates(runner, join)
                } else {
                    was_walked
                }
        }
    }
}

fn starts_round(event: &Event) -> bool {
    matches!(event, Event::Dominance(DominanceEvent::Round { .. }))
}

fn rounds_so_far(e: &Evidence) -> u32 {
    e.earlier.iter().filter(|event| starts_round(event)).count() as u32
}

fn round_has_news(e: &Evidence) -> bool {
    let is_news = |event: &Event| {
        matches!(event, Event::Dominance(DominanceEvent::Met { is_news: true, .. }))
    };
    e.since(starts_round).iter().any(is_news)
}

/// The last immediate dominator that these events give the block.
fn guess(events: &[Event], of: Block) -> Option<Block> {
    events.iter().rev().find_map(|event| match *event {
        Event::Dominance(DominanceEvent::Met { block, dominator, .. }) if block == of => {
            Some(dominator)
        }
        _ => None,
    })
}

fn is_above_so_far(e: &Evidence, above: Block, below: Block) -> bool {
    std::iter::successors(Some(below), |&block| guess(e.earlier, block)).any(|block| block == above)
}
