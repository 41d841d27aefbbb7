//! An edge that skips rows runs down a lane: one item, however many rows it passes. A later edge to
//! the same node joins the lane, unless it would cut across the flow to get there. So the breaks on
//! a loop's left share one lane and those on its right another.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::level::{Goal, Hop, Item, Kind, Level};
use crate::tree::Walk;

pub fn add(level: &mut Level) {
    for entry in level.entries.clone() {
        let Kind::Node(node) = level.items[entry].kind else { unreachable!("an entry is a node") };
        let lane = add_lane(level, 0..level.items[entry].rows.start, Goal::Down(entry), node);
        level.inlets.insert(node, lane);
    }

    let walk = Walk::new(level);
    let boxes = level.items.iter().zip(&walk.items).filter(|(item, _)| !item.is_lane());
    let mut boxes: Vec<_> = boxes.map(|(item, &place)| (item.rows.start, place)).collect();
    boxes.sort();
    let boxes_left_of = |row, place| boxes.partition_point(|&other| other < (row, place));

    let mut long_hops: Vec<_> =
        (0..level.hops.len()).map(|hop| (skipped_rows(level, hop), hop)).collect();
    long_hops.retain(|(rows, _)| !rows.is_empty());
    long_hops.sort_by_key(|(rows, _)| rows.start);
    let mut lanes = BTreeMap::new();
    for (rows, hop) in long_hops {
        let (&Hop { from, to, target, .. }, place) = (&level.hops[hop], walk.hops[hop]);
        let neighbours = [
            lanes.range((target, 0)..(target, place)).next_back(),
            lanes.range((target, place)..(target + 1, 0)).next(),
        ];
        let in_reach = neighbours.into_iter().flatten().find(|&(&(_, other), _)| {
            boxes_left_of(rows.start, other) == boxes_left_of(rows.start, place)
        });
        // Joining a lane just before the border would be a detour.
        let is_at_border =
            rows.start + 1 == level.row_count && matches!(level.items[from].kind, Kind::Node(_));
        level.hops[hop].to = match in_reach.filter(|_| !is_at_border) {
            Some((_, &lane)) => Goal::Join(lane),
            None => {
                let lane = add_lane(level, rows, to, target);
                lanes.insert((target, place), lane);
                Goal::Down(lane)
            }
        };
    }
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
    let (lane, first_hop) = (level.items.len(), level.hops.len());
    match to {
        Goal::Out => level.outlets.push(lane),
        _ => level.hops.push(Hop::new(lane, to, target)),
    }
    let hops = first_hop..level.hops.len();
    level.items.push(Item { kind: Kind::Lane { target }, rows, hops, ..Item::default() });
    lane
}
