//! Whether lanes interact through a location.

use super::lane_set::LaneSet;

#[derive(Clone, Copy, Default)]
pub(super) struct Sharing {
    touched_by: LaneSet,
    is_written: bool,
}

impl Sharing {
    pub fn note_read(&mut self, lane: usize) {
        self.touched_by.insert(lane);
    }

    pub fn note_write(&mut self, lane: usize) {
        self.touched_by.insert(lane);
        self.is_written = true;
    }

    pub fn lanes_interact(self) -> bool {
        self.is_written && self.touched_by.size() > 1
    }
}
