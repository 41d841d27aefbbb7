//! Gives each row its y, and each sideways run a track in the gap between two rows.
//!
//! Hops that end at one place form a *bundle* and share a track. Bundles are dropped into the gap
//! one by one, each coming to rest just below those that it overlaps, in an order that saves
//! crossings. One that ends below the start of another must wait for it, or the two would share a
//! stretch of that column. Where bundles wait for each other, one steps aside on its way down.

use std::ops::Range;

use crate::level::{Hop, Item, Level, Sidestep, Span};
use crate::profile::Profile;

const TRACK_GAP: i32 = 9;
/// Columns nearer than this look like one line. It is less than half of `LANE_GAP`.
const TOO_NEAR: i32 = 6;
/// Below a node, room for the label of a branch.
const STEM: i32 = 15;
/// Above a node, room for an arrow.
const ARROW: i32 = 16;
/// Between two nodes that a straight edge joins.
const STRAIGHT: i32 = 24;
/// Between a track and the border of a region.
const BORDER: i32 = 10;
const CAPTION_TOP: i32 = 3;

pub fn assign(level: &mut Level) {
    let mut rows = vec![Row::default(); level.row_count];
    for item in &level.items {
        rows[item.rows.start].add(item);
    }
    level.caption.y = CAPTION_TOP;
    rows[0].height = level.caption.y + level.caption.height;

    let row_above = |hop: &Hop| level.items[hop.from].rows.end - 1;
    let mut bent: Vec<_> = level.hops.iter_mut().filter(|hop| hop.start_x != hop.end_x).collect();
    bent.sort_by_key(|hop| (row_above(hop), hop.end_x));
    let mut gaps = bent.chunk_by_mut(|a, b| row_above(a) == row_above(b)).peekable();
    for index in 1..rows.len() {
        let above = rows[index - 1];
        let below = rows[index];
        let gap_height = match gaps.next_if(|hops| row_above(hops[0]) == index - 1) {
            Some(hops) => route_gap(hops, above, below),
            None if index == 1 => CAPTION_TOP,
            None if above.has_node && below.has_node => STRAIGHT,
            None => ARROW,
        };
        rows[index].y = above.bottom() + gap_height;
    }

    for item in &mut level.items {
        item.y = rows[item.rows.start].y;
    }
    level.bounds.height = rows[rows.len() - 1].y;
}

#[derive(Clone, Copy, Default)]
struct Row {
    y: i32,
    height: i32,
    has_node: bool,
}

impl Row {
    fn add(&mut self, item: &Item) {
        self.height = self.height.max(item.height);
        self.has_node |= item.is_node();
    }

    fn bottom(self) -> i32 {
        self.y + self.height
    }
}

struct Bundle {
    hops: Range<usize>,
    end_x: i32,
    span: Span,
    /// The start of another bundle that is above this one's end.
    waits_for: Option<Start>,
    /// Counting from the top.
    track: Option<i32>,
    sidestep_x: Option<i32>,
}

/// Where a hop of some bundle starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Start {
    x: i32,
    bundle: usize,
}

/// Routes the bent hops of one gap, which are sorted by their ends, and returns the gap's height.
fn route_gap(hops: &mut [&mut Hop], above: Row, below: Row) -> i32 {
    let mut bundles = make_bundles(hops);
    let track_count = stack(&mut bundles);
    let top_margin = if above.has_node { STEM } else { BORDER };
    let bottom_margin = if below.has_node { ARROW } else { BORDER };
    let y_of = |track: i32| above.bottom() + top_margin + track * TRACK_GAP;

    // All sidesteps share one more track, below the others.
    let mut last_track = track_count - 1;
    for bundle in &bundles {
        for hop in &mut hops[bundle.hops.clone()] {
            hop.track = y_of(bundle.track.expect("every bundle is stacked"));
            if let Some(x) = bundle.sidestep_x {
                hop.sidestep = Some(Sidestep { x, track: y_of(track_count) });
                last_track = track_count;
            }
        }
    }
    top_margin + last_track * TRACK_GAP + bottom_margin
}

fn make_bundles(hops: &[&mut Hop]) -> Vec<Bundle> {
    let mut bundles = Vec::new();
    let mut starts = Vec::with_capacity(hops.len());
    for together in hops.chunk_by(|a, b| a.end_x == b.end_x) {
        let first_hop = starts.len();
        let end_x = together[0].end_x;
        let mut span = Span::at(end_x);
        for hop in together {
            starts.push(Start { x: hop.start_x, bundle: bundles.len() });
            span = span.union(Span::at(hop.start_x));
        }
        let hops = first_hop..starts.len();
        bundles.push(Bundle { hops, end_x, span, waits_for: None, track: None, sidestep_x: None });
    }
    starts.sort();
    for (index, bundle) in bundles.iter_mut().enumerate() {
        bundle.waits_for = start_near(&starts, bundle.end_x).filter(|start| start.bundle != index);
    }
    bundles
}

/// `starts` is sorted.
fn start_near(starts: &[Start], x: i32) -> Option<Start> {
    let first = starts.partition_point(|start| start.x <= x - TOO_NEAR);
    starts.get(first).copied().filter(|start| start.x < x + TOO_NEAR)
}

/// Gives each bundle its track, and returns how many tracks that took.
fn stack(bundles: &mut [Bundle]) -> i32 {
    let mut first_free_track = Profile::<i32>::default();
    let mut track_count = 0;
    for index in stacking_order(bundles) {
        // It comes before the one that it waits for only if they are on a cycle.
        if let Some(start) = bundles[index].waits_for
            && bundles[start.bundle].track.is_none()
        {
            bundles[index].step_aside_from(start);
        }
        let span = bundles[index].span.widened(TOO_NEAR);
        let track = first_free_track.within(span.left..span.right).max().unwrap_or(0);
        first_free_track.update(span.left..span.right, |_| track + 1);
        bundles[index].track = Some(track);
        track_count = track_count.max(track + 1);
    }
    track_count
}

/// Of two that go the same way, the one ahead turns first. Each follows those that it waits for.
fn stacking_order(bundles: &[Bundle]) -> Vec<usize> {
    let mut by_end: Vec<_> = (0..bundles.len()).collect();
    by_end.sort_by_key(|&index| {
        let Bundle { end_x, span, .. } = bundles[index];
        let goes_right = end_x != span.left;
        (goes_right, if goes_right { -end_x } else { end_x })
    });
    let mut order = Vec::with_capacity(bundles.len());
    let mut is_listed = vec![false; bundles.len()];
    for first in by_end {
        let chain_start = order.len();
        let mut next = Some(first);
        while let Some(index) = next
            && !is_listed[index]
        {
            is_listed[index] = true;
            order.push(index);
            next = bundles[index].waits_for.map(|start| start.bundle);
        }
        order[chain_start..].reverse();
    }
    order
}

impl Bundle {
    fn step_aside_from(&mut self, start: Start) {
        let x = if start.x < self.end_x { self.end_x + TOO_NEAR } else { self.end_x - TOO_NEAR };
        self.span = self.span.union(Span::at(x));
        self.sidestep_x = Some(x);
    }
}
