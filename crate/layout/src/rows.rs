//! Rows by longest path, taking boxes in program order as they become ready.
//!
//! When none is ready, a cycle is in the way. Then an entry goes ahead, and the edges that have yet
//! to reach it are back edges. It gets a row to itself, so they can come in from the right.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::level::{Goal, Level};

pub fn assign(level: &mut Level) {
    let count = level.items.len();
    let mut waiting_for = vec![0u32; count];
    (0..count).flat_map(|item| level.successors(item)).for_each(|to| waiting_for[to] += 1);
    let mut ready: BinaryHeap<_> =
        (0..count).filter(|&item| waiting_for[item] == 0).map(Reverse).collect();
    // The rightmost entry goes first, so that no back edge crosses the way in to a later one.
    let mut entries = level.entries.iter().rev().copied();
    let mut earliest = vec![None; count];
    let mut last_row = 0;

    let mut next = entries.next().or_else(|| Some(ready.pop()?.0));
    while let Some(item) = next {
        if level.items[item].rows.is_empty() {
            // Only what follows from other boxes can stand beside them.
            let row = earliest[item].filter(|_| waiting_for[item] == 0).unwrap_or(last_row + 1);
            level.items[item].rows = row..row + 1;
            last_row = last_row.max(row);
            for hop in &mut level.hops[level.items[item].hops.clone()] {
                let Goal::Down(to) = hop.to else { continue };
                if !level.items[to].rows.is_empty() {
                    hop.to = Goal::Back(to);
                    continue;
                }
                earliest[to] = earliest[to].max(Some(row + 1));
                waiting_for[to] -= 1;
                ready.extend((waiting_for[to] == 0).then_some(Reverse(to)));
            }
        }
        next = ready.pop().map(|Reverse(item)| item).or_else(|| entries.next());
    }
    assert!(level.items.iter().all(|item| !item.rows.is_empty()), "a cycle is in no region");
    level.row_count = last_row + 2;
}
