//! A value for every integer, stored only where it changes.

use std::collections::BTreeMap;
use std::ops::Range;

/// Each key begins a stretch that lasts until the next. Before the first, the value is the default.
#[derive(Default)]
pub struct Profile<T>(BTreeMap<i32, T>);

impl<T: Copy + Default> Profile<T> {
    /// One value for each stretch that meets the range.
    pub fn within(&self, range: Range<i32>) -> impl Iterator<Item = T> + '_ {
        let later = self.0.range(range.start + 1..range.end).map(|(_, &value)| value);
        std::iter::once(self.at(range.start)).chain(later)
    }

    pub fn update(&mut self, range: Range<i32>, change: impl Fn(T) -> T) {
        for border in [range.end, range.start] {
            self.0.insert(border, self.at(border));
        }
        for (_, value) in self.0.range_mut(range) {
            *value = change(*value);
        }
    }

    pub fn stretches(&self) -> impl Iterator<Item = (Range<i32>, T)> + '_ {
        let ends = self.0.keys().skip(1);
        self.0.iter().zip(ends).map(|((&start, &value), &end)| (start..end, value))
    }

    fn at(&self, position: i32) -> T {
        self.0.range(..=position).next_back().map(|(_, &value)| value).unwrap_or_default()
    }
}
