//! Stable sorting that adds almost nothing to a wasm module.
//!
//! The standard sort is compiled anew for each type and key, at about 5 kB a time. In wasm, these
//! methods share one instance of it, which sorts indices.

use std::cmp::Ordering;

pub trait Sort<T> {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Sort<T> for [T] {
    fn order_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        sort(self, |a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        sort(self, T::cmp);
    }
}

fn sort<T>(items: &mut [T], compare: impl FnMut(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") { by_indices(items, compare) } else { items.sort_by(compare) }
}

fn by_indices<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let sources = sorted_indices(items.len(), &mut |a, b| compare(&items[a], &items[b]));
        permute(sources, &mut |a, b| items.swap(a, b));
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `sources[i]` to `i`, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[test]
fn sorting_by_indices_equals_the_standard_sort() {
    // Every list of up to six keys out of four.
    for length in 0..=6 {
        for code in 0..1usize << (2 * length) {
            let mut ours: Vec<_> = (0..length).map(|at| (code >> (2 * at) & 3, at)).collect();
            let mut standard = ours.clone();
            by_indices(&mut ours, |a, b| a.0.cmp(&b.0));
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
