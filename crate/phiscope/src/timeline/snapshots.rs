//! The modules of some steps. When they outgrow their budget, the least recently used go.

use std::ops::RangeInclusive;
use std::rc::Rc;

use phiscope_core::ir::Module;

pub struct Snapshots {
    /// The most recently used last.
    kept: Vec<Snapshot>,
    /// Instructions and blocks in all snapshots together.
    budget: usize,
}

#[derive(Clone)]
pub struct Snapshot {
    pub step: usize,
    pub module: Rc<Module>,
}

/// Whatever their size, as the screen may show so many steps at once.
const ALWAYS_KEPT: usize = 3;

impl Snapshots {
    pub fn new(budget: usize) -> Self {
        Self { kept: Vec::new(), budget }
    }

    pub fn has_room_for(&self, module: &Module) -> bool {
        self.total_size() + size(module) <= self.budget
    }

    pub fn keep(&mut self, step: usize, module: Rc<Module>) {
        self.kept.retain(|snapshot| snapshot.step != step);
        self.kept.push(Snapshot { step, module });
        while self.kept.len() > ALWAYS_KEPT && self.total_size() > self.budget {
            self.kept.remove(0);
        }
    }

    pub fn latest_in(&self, steps: RangeInclusive<usize>) -> Option<Snapshot> {
        let within = self.kept.iter().filter(|snapshot| steps.contains(&snapshot.step));
        within.max_by_key(|snapshot| snapshot.step).cloned()
    }

    fn total_size(&self) -> usize {
        self.kept.iter().map(|snapshot| size(&snapshot.module)).sum()
    }
}

fn size(module: &Module) -> usize {
    module.functions.iter().map(|func| func.insts.len() + func.blocks.len()).sum()
}
