//! An edge that skips rows runs down a lane: one item, however many rows it passes. A later edge to
//! the same node joins the lane, unless it would cut across the flow to get there. So the breaks on
//! a loop's left share one lane and those on its right another.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::level::{Goal, Hop, Item, Kind, Level};
use crate::tree::Walk;

pub fn add(level: &mut Level) {
    add_inlets(level);
    let walk = Walk::new(level);
    let mut lanes = Lanes::new(level, &walk);
    for LongHop { hop, rows } in long_hops(level) {
        let Hop { from, to, target, .. } = level.hops[hop];
        let time = walk.hop_times[hop];
        // Joining a lane just before the border would be a detour.
        let is_at_border = rows.start + 1 == level.row_count && level.items[from].is_node();
        if !is_at_border && let Some(lane) = lanes.in_reach(target, rows.start, time) {
            level.hops[hop].to = Goal::Join(lane);
        } else {
            let lane = add_lane(level, rows, to, target);
            lanes.by_target_and_time.insert((target, time), lane);
            level.hops[hop].to = Goal::Down(lane);
        }
    }
}

fn add_inlets(level: &mut Level) {
    for entry in level.entries.clone() {
        let Kind::Node(node) = level.items[entry].kind else { unreachable!("an entry is a node") };
        let lane = add_lane(level, 0..level.items[entry].rows.start, Goal::Down(entry), node);
        level.inlets.insert(node, lane);
    }
}

/// The lanes so far. What the walk met at an earlier time stands further left.
struct Lanes {
    by_target_and_time: BTreeMap<(usize, usize), usize>,
    /// The row and the time of each box, sorted.
    boxes: Vec<(usize, usize)>,
}

impl Lanes {
    fn new(level: &Level, walk: &Walk) -> Self {
        let mut boxes = Vec::with_capacity(level.items.len());
        for (item, &time) in level.items.iter().zip(&walk.item_times) {
            if !item.is_lane() {
                boxes.push((item.rows.start, time));
            }
        }
        boxes.sort();
        Self { by_target_and_time: BTreeMap::new(), boxes }
    }

    /// The next lane to this target on the left, or else on the right, with no box in between.
    fn in_reach(&self, target: usize, row: usize, time: usize) -> Option<usize> {
        let left = self.by_target_and_time.range((target, 0)..(target, time)).next_back();
        let right = self.by_target_and_time.range((target, time)..(target + 1, 0)).next();
        for (&(_, lane_time), &lane) in left.into_iter().chain(right) {
            if self.boxes_before(row, lane_time) == self.boxes_before(row, time) {
                return Some(lane);
            }
        }
        None
    }

    fn boxes_before(&self, row: usize, time: usize) -> usize {
        self.boxes.partition_point(|&other| other < (row, time))
    }
}

struct LongHop {
    hop: usize,
    /// Those that it skips.
    rows: Range<usize>,
}

/// From the top down.
fn long_hops(level: &Level) -> Vec<LongHop> {
    let mut long_hops = Vec::new();
    for hop in 0..level.hops.len() {
        let rows = skipped_rows(level, hop);
        if !rows.is_empty() {
            long_hops.push(LongHop { hop, rows });
        }
    }
    long_hops.sort_by_key(|long| long.rows.start);
    long_hops
}

fn skipped_rows(level: &Level, hop: usize) -> Range<usize> {
    let hop = &level.hops[hop];
    let first = level.items[hop.from].rows.end;
    match hop.to {
        Goal::Down(to) => first..level.items[to].rows.start,
        Goal::Out => first..level.row_count,
        Goal::Join(_) | Goal::Back(_) => first..first,
    }
}

fn add_lane(level: &mut Level, rows: Range<usize>, to: Goal, target: usize) -> usize {
    let lane = level.items.len();
    let first_hop = level.hops.len();
    match to {
        Goal::Out => level.outlets.push(lane),
        _ => level.hops.push(Hop::new(lane, to, target)),
    }
    let hops = first_hop..level.hops.len();
    level.items.push(Item { kind: Kind::Lane { target }, rows, hops, ..Item::default() });
    lane
}
