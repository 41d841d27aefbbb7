//! Rows by longest path, taking boxes in program order as they become ready.
//!
//! When none is ready, a cycle is in the way. Then an entry goes ahead, and the edges that have yet
//! to reach it are back edges. It gets a row to itself, so they can come in from the right.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::level::{Goal, Item, Level};

pub fn assign(level: &mut Level) {
    let mut sort = TopologicalSort::new(level);
    // The rightmost entry goes first, so that no back edge crosses the way in to a later one.
    let mut entries = level.entries.clone();
    if let Some(entry) = entries.pop() {
        sort.place(level, entry);
    }
    loop {
        while let Some(Reverse(item)) = sort.ready.pop() {
            sort.place(level, item);
        }
        let Some(entry) = entries.pop() else { break };
        sort.place(level, entry);
    }
    assert!(level.items.iter().all(Item::has_row), "a cycle is in no region");
    level.row_count = sort.last_row + 2;
}

struct TopologicalSort {
    /// By item, how many of the hops to it come from items that have no row yet.
    in_degrees: Vec<u32>,
    /// By item, the first row that is below all those that have one.
    earliest_rows: Vec<Option<usize>>,
    /// The first in program order is on top.
    ready: BinaryHeap<Reverse<usize>>,
    last_row: usize,
}

impl TopologicalSort {
    fn new(level: &Level) -> Self {
        let count = level.items.len();
        let mut in_degrees = vec![0; count];
        for item in 0..count {
            for to in level.successors(item) {
                in_degrees[to] += 1;
            }
        }
        let ready = (0..count).filter(|&item| in_degrees[item] == 0).map(Reverse).collect();
        Self { in_degrees, earliest_rows: vec![None; count], ready, last_row: 0 }
    }

    fn place(&mut self, level: &mut Level, item: usize) {
        if level.items[item].has_row() {
            return;
        }
        // Only what follows from other boxes can stand beside them.
        let row = match self.earliest_rows[item] {
            Some(row) if self.in_degrees[item] == 0 => row,
            _ => self.last_row + 1,
        };
        level.items[item].rows = row..row + 1;
        self.last_row = self.last_row.max(row);
        for hop in &mut level.hops[level.items[item].hops.clone()] {
            let Goal::Down(to) = hop.to else { continue };
            if level.items[to].has_row() {
                hop.to = Goal::Back(to);
                continue;
            }
            self.earliest_rows[to] = self.earliest_rows[to].max(Some(row + 1));
            self.in_degrees[to] -= 1;
            if self.in_degrees[to] == 0 {
                self.ready.push(Reverse(to));
            }
        }
    }
}
