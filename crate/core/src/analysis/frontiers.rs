//! Dominance frontiers: the blocks where a block's dominance ends.

use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::ir::{Block, Function, Table};
use crate::recorder::{Event, Recorder};

#[derive(Debug)]
pub struct Frontiers(Table<Block, SmallVec<[Block; 4]>>);

impl Frontiers {
    pub fn new(func: &Function, cfg: &Cfg, dominators: &Dominators) -> Self {
        Self::recorded(func, cfg, dominators, &mut Recorder::off())
    }

    pub fn recorded(
        func: &Function,
        cfg: &Cfg,
        dominators: &Dominators,
        recorder: &mut Recorder,
    ) -> Self {
        let mut frontiers: Table<Block, SmallVec<_>> =
            func.blocks.keys().map(|_| SmallVec::new()).collect();
        for &join in &dominators.order {
            let preds = cfg.preds(join).iter().filter(|&&pred| dominators.is_reachable(pred));
            let Some(dominator) = dominators.parent(join) else { continue };
            if preds.clone().nth(1).is_none() {
                continue;
            }
            recorder.note(|| FrontierEvent::Join { join, dominator });
            for &pred in preds {
                for runner in dominators.ancestors(pred) {
                    if runner == dominator || frontiers[runner].last() == Some(&join) {
                        recorder.note(|| FrontierEvent::Stopped { join, pred, runner, dominator });
                        break;
                    }
                    recorder.note(|| FrontierEvent::Walked { join, pred, runner });
                    frontiers[runner].push(join);
                }
            }
        }
        Self(frontiers)
    }

    pub fn of(&self, block: Block) -> &[Block] {
        &self.0[block]
    }
}

#[derive(Clone, Debug)]
pub enum FrontierEvent {
    Join { join: Block, dominator: Block },
    Walked { join: Block, pred: Block, runner: Block },
    Stopped { join: Block, pred: Block, runner: Block, dominator: Block },
}

impl Event for FrontierEvent {}
