//! A set of lanes, as the bit mask that a GPU keeps.

/// As an iterator, it gives its lanes from the lowest up.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneSet(u64);

impl LaneSet {
    #[inline]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    #[inline]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline]
    pub fn size(self) -> u64 {
        self.0.count_ones().into()
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
