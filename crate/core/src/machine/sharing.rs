//! Finds races: two lanes that touch a location between the same two barriers, where one writes.

use super::outcome::Site;
use crate::ir::Module;

/// One lane's turn at a location.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub site: Site,
    /// How many barriers have been passed.
    pub epoch: u32,
    /// Later visits have higher numbers.
    pub order: u64,
    pub is_atomic: bool,
    /// A read that races gets an undefined value.
    pub loses_races: bool,
}

/// The memories that the barriers of one module no longer put in order, where the other's did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unordered {
    pub shared: bool,
    pub storage: bool,
}

impl Unordered {
    pub fn between(before: &Module, after: &Module) -> Self {
        let is_lost = |mode| orders(before, mode) && !orders(after, mode);
        Self { shared: is_lost("shared"), storage: is_lost("ssbo") && !orders(after, "global") }
    }
}

/// The barriers of older releases name no memory, and are taken to order all.
fn orders(module: &Module, mode: &str) -> bool {
    let insts =
        module.functions.iter().flat_map(|func| func.placed().map(|(_, value)| &func[value]));
    let mut barriers =
        insts.filter_map(|inst| inst.as_intrinsic()).filter(|op| op.name().contains("barrier"));
    barriers.any(|barrier| {
        barrier.indices().value_of("mem_modes").is_none_or(|modes| modes.contains(mode))
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sharing {
    epoch: u32,
    readers: Lanes,
    writers: Lanes,
    atomics: Lanes,
    /// The bits that any of them touched, as lanes may share a word byte by byte.
    touched: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Lanes {
    #[default]
    Nobody,
    One(u16),
    Several,
}

impl Sharing {
    /// Returns whether the read races.
    pub fn note_read(&mut self, visit: Visit, bits: u32) -> bool {
        let overlaps = self.begin(visit, bits);
        let lane = visit.site.lane;
        if visit.is_atomic {
            self.atomics.add(lane);
            return overlaps && self.writers.has_other_than(lane);
        }
        self.readers.add(lane);
        overlaps && (self.writers.has_other_than(lane) || self.atomics.has_other_than(lane))
    }

    /// Returns whether the write races. One that changes nothing has no order to depend on.
    pub fn note_write(&mut self, visit: Visit, bits: u32, changes: bool) -> bool {
        let overlaps = self.begin(visit, bits);
        let lane = visit.site.lane;
        let mut meets_other = self.readers.has_other_than(lane);
        if !visit.is_atomic {
            meets_other |= self.writers.has_other_than(lane) || self.atomics.has_other_than(lane);
            self.writers.add(lane);
        }
        overlaps && changes && meets_other
    }

    /// Returns whether the bits have been touched since the last barrier.
    fn begin(&mut self, visit: Visit, bits: u32) -> bool {
        if visit.epoch != self.epoch {
            *self = Self { epoch: visit.epoch, ..Self::default() };
        }
        let overlaps = self.touched & bits != 0;
        self.touched |= bits;
        overlaps
    }
}

impl Lanes {
    fn add(&mut self, lane: usize) {
        *self = if self.has_other_than(lane) { Self::Several } else { Self::One(lane as u16) };
    }

    fn has_other_than(self, lane: usize) -> bool {
        self != Self::Nobody && self != Self::One(lane as u16)
    }
}
