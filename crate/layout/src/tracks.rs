//! Gives each row its y, and each sideways run a track in the gap between two rows.
//!
//! Hops that end at one place form a *bundle* and share a track. Bundles are dropped into the gap
//! one by one, each coming to rest just below those that it overlaps, in an order that saves
//! crossings. One that ends below the start of another must wait for it, or the two would share a
//! stretch of that column. Where bundles wait for each other, one steps aside on its way down.

use std::ops::Range;

use crate::level::{Hop, Item, Kind, Level, Span};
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
    level.items.iter().for_each(|item| rows[item.rows.start].add(item));
    let gap_of = |hop: &Hop| level.items[hop.from].rows.end - 1;
    let mut bent: Vec<_> = level.hops.iter_mut().filter(|hop| hop.start_x != hop.end_x).collect();
    bent.sort_by_key(|hop| (gap_of(hop), hop.end_x));
    let mut gaps = bent.chunk_by_mut(|a, b| gap_of(a) == gap_of(b)).peekable();

    level.caption.y = CAPTION_TOP;
    rows[0].height = level.caption.y + level.caption.height;
    for index in 1..rows.len() {
        let (above, below) = (rows[index - 1], rows[index]);
        let bottom = above.y + above.height;
        let height = match gaps.next_if(|hops| gap_of(hops[0]) == index - 1) {
            Some(hops) => {
                let stem = if above.has_node { STEM } else { BORDER };
                let tracks = stack(hops, bottom + stem);
                stem + (tracks - 1) * TRACK_GAP + if below.has_node { ARROW } else { BORDER }
            }
            None if index == 1 => CAPTION_TOP,
            None if above.has_node && below.has_node => STRAIGHT,
            None => ARROW,
        };
        rows[index].y = bottom + height;
    }
    level.items.iter_mut().for_each(|item| item.y = rows[item.rows.start].y);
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
        self.has_node |= matches!(item.kind, Kind::Node(_));
    }
}

struct Bundle {
    hops: Range<usize>,
    end_x: i32,
    span: Span,
    /// The bundle that starts above this one's end, and where.
    waits_for: Option<(usize, i32)>,
    is_taken: bool,
    track: Option<i32>,
}

/// Routes the hops of one gap, which are sorted by their ends, and returns how many tracks it took.
fn stack(hops: &mut [&mut Hop], first_track: i32) -> i32 {
    let mut bundles = bundles(hops);
    // Of two that go the same way, the one ahead turns first.
    let mut order: Vec<_> = (0..bundles.len()).collect();
    order.sort_by_key(|&index| match &bundles[index] {
        bundle if bundle.end_x == bundle.span.left => (0, bundle.end_x),
        bundle => (1, -bundle.end_x),
    });
    let (mut taken, mut count) = (Profile::<i32>::default(), 0);
    let (mut chain, mut sidesteps) = (Vec::new(), Vec::new());
    for index in order {
        let mut next = Some(index);
        while let Some(index) = next.filter(|&index| !bundles[index].is_taken) {
            bundles[index].is_taken = true;
            chain.push(index);
            next = bundles[index].waits_for.map(|(other, _)| other);
        }
        while let Some(index) = chain.pop() {
            let Bundle { mut span, end_x, waits_for, .. } = bundles[index];
            if let Some((_, start_x)) =
                waits_for.filter(|&(other, _)| bundles[other].track.is_none())
            {
                let aside = if start_x < end_x { end_x + TOO_NEAR } else { end_x - TOO_NEAR };
                span = span.union(Span::at(aside));
                sidesteps.push((index, aside));
            }
            let columns = span.left - TOO_NEAR..span.right + TOO_NEAR;
            let track = taken.within(columns.clone()).max().unwrap_or(0);
            taken.update(columns, |_| track + 1);
            bundles[index].track = Some(track);
            count = count.max(track + 1);
            for hop in &mut hops[bundles[index].hops.clone()] {
                hop.track = first_track + track * TRACK_GAP;
            }
        }
    }
    for &(index, aside) in &sidesteps {
        for hop in &mut hops[bundles[index].hops.clone()] {
            hop.sidestep = Some((aside, first_track + count * TRACK_GAP));
        }
    }
    count + i32::from(!sidesteps.is_empty())
}

fn bundles(hops: &[&mut Hop]) -> Vec<Bundle> {
    let (mut bundles, mut starts) = (Vec::new(), Vec::new());
    for together in hops.chunk_by(|a, b| a.end_x == b.end_x) {
        let (first, end_x) = (starts.len(), together[0].end_x);
        starts.extend(together.iter().map(|hop| (hop.start_x, bundles.len())));
        let span =
            together.iter().map(|hop| Span::at(hop.start_x)).fold(Span::at(end_x), Span::union);
        let hops = first..starts.len();
        bundles.push(Bundle { hops, end_x, span, waits_for: None, is_taken: false, track: None });
    }
    starts.sort();
    for (index, bundle) in bundles.iter_mut().enumerate() {
        let nearest = starts.get(starts.partition_point(|&(x, _)| x <= bundle.end_x - TOO_NEAR));
        bundle.waits_for = nearest
            .filter(|&&(x, other)| x < bundle.end_x + TOO_NEAR && other != index)
            .map(|&(x, other)| (other, x));
    }
    bundles
}
