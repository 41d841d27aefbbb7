//! Gives each item its x, by packing the dominator tree from the leaves up, as Reingold and Tilford
//! pack a tree. A finished subtree is rigid, and only its outline matters.
//!
//! Every child wants to be right below its parent. The largest gets its wish and the others make
//! way, so the main flow is a straight line, with early exits beside it. The exception is a branch
//! whose two sides are alike: they part evenly, which draws a diamond.

use std::mem::take;

use crate::level::{Goal, Item, Kind, LANE_GAP, Level, Span};
use crate::profile::Profile;
use crate::tree::Tree;

/// Half the least distance between two boxes.
const BOX_MARGIN: i32 = 11;
/// Between a region's border and what is in it, besides that item's margin.
const PADDING: i32 = 4;
/// With the margin of a box, room for the arrow of a back edge.
const CLIMB_MARGIN: i32 = 12;
const CAPTION_INDENT: i32 = 6;

pub fn assign(level: &mut Level, levels: &[Level]) {
    let (tree, root) = (Tree::new(level), level.items.len());
    let mut shapes = Vec::new();
    shapes.resize_with(root, Shape::default);
    // From the parent, until the last loop below.
    let mut offsets = vec![0; root];
    for &item in tree.downwards.iter().rev() {
        let children = tree.children(item);
        if let Kind::Level(inner) = level.items[item].kind {
            // A lane that comes out of a loop would like to go straight on.
            for (hop, x) in level.items[item].hops.clone().zip(levels[inner].outlet_xs()) {
                match level.hops[hop].to {
                    Goal::Down(lane) if level.items[lane].is_lane() => offsets[lane] = x,
                    _ => {}
                }
            }
        } else if let Some((left, right, distance)) = diamond(level, item, children, &shapes) {
            (offsets[left], offsets[right]) = (-distance / 2, distance - distance / 2);
        }
        shapes[item] = pack(children, &mut shapes, &mut offsets);
        shapes[item].add(&level.items[item]);
    }
    pack(tree.children(root), &mut shapes, &mut offsets);
    for &item in &tree.downwards {
        level.items[item].x = offsets[item];
        tree.children(item).iter().for_each(|&child| offsets[child] += offsets[item]);
    }
    let axis = level.inlet_span().map_or(0, Span::middle);
    level.items.iter_mut().for_each(|item| item.x -= axis);
    level.outlets.sort_by_key(|&lane| level.items[lane].x);
    enclose(level);
}

/// The two sides of a branch and how far apart they must be, if they should part evenly.
fn diamond(
    level: &Level,
    branch: usize,
    children: &[usize],
    shapes: &[Shape],
) -> Option<(usize, usize, i32)> {
    let mut sides = level.successors(branch).filter(|side| children.contains(side));
    let (left, right) = (sides.next()?, sides.next()?);
    let (a, b) = (shapes[left].boxes, shapes[right].boxes);
    let meet_again = children.len() > 2;
    let are_alike = a == b || (meet_again && 4 * a.min(b) >= a.max(b));
    (are_alike && left != right).then(|| (left, right, shapes[left].room_for(&shapes[right]).right))
}

/// Merges the shapes of siblings. `offsets` holds where each would like to be, and then where it is.
fn pack(siblings: &[usize], shapes: &mut [Shape], offsets: &mut [i32]) -> Shape {
    let Some(largest) = (0..siblings.len()).rev().max_by_key(|&at| shapes[siblings[at]].boxes)
    else {
        return Shape::default();
    };
    let mut whole = take(&mut shapes[siblings[largest]]);
    whole.shift += offsets[siblings[largest]];
    for at in (0..largest).rev().chain(largest + 1..siblings.len()) {
        let (shape, offset) = (take(&mut shapes[siblings[at]]), &mut offsets[siblings[at]]);
        let room = whole.room_for(&shape);
        *offset = if at < largest { room.left.min(*offset) } else { room.right.max(*offset) };
        whole.boxes += shape.boxes;
        shape.outline().for_each(|(rows, span)| whole.cover(rows, span.shifted(*offset)));
    }
    whole
}

/// The room that a subtree takes in each row, measured from its root.
#[derive(Default)]
struct Shape {
    rows: Profile<Option<Span>>,
    /// To be added to `rows`, so that moving a shape costs nothing.
    shift: i32,
    boxes: usize,
}

type Rows = std::ops::Range<i32>;

impl Shape {
    fn add(&mut self, item: &Item) {
        self.boxes += match item.kind {
            Kind::Lane { .. } => 0,
            Kind::Node(_) => 1,
            // A loop is never the lesser side of a branch for being one box.
            Kind::Level(_) => 8,
        };
        self.cover(item.rows.start as i32..item.rows.end as i32, item.span.widened(margin(item)));
    }

    fn cover(&mut self, rows: Rows, span: Span) {
        let span = span.shifted(-self.shift);
        self.rows.update(rows, |old| Some(old.map_or(span, |old| old.union(span))));
    }

    fn outline(&self) -> impl Iterator<Item = (Rows, Span)> + '_ {
        self.rows.stretches().filter_map(|(rows, span)| Some((rows, span?.shifted(self.shift))))
    }

    /// The nearest that `other` can stand on the left of this shape, and on its right.
    fn room_for(&self, other: &Self) -> Span {
        let mut room = Span { left: i32::MAX, right: i32::MIN };
        for (rows, theirs) in other.outline() {
            for ours in self.rows.within(rows).flatten().map(|span| span.shifted(self.shift)) {
                room = room.union(Span {
                    left: ours.left - theirs.right,
                    right: ours.right - theirs.left,
                });
            }
        }
        room
    }
}

fn margin(item: &Item) -> i32 {
    if item.is_lane() { LANE_GAP / 2 } else { BOX_MARGIN }
}

/// Adds the columns that back edges climb, the caption and the border.
fn enclose(level: &mut Level) {
    let extents = level.items.iter().map(|item| item.extent().widened(margin(item)));
    let mut content = extents.fold(Span::default(), Span::union);

    let back_targets = level.hops.iter().filter_map(|hop| match hop.to {
        Goal::Back(to) => Some(to),
        _ => None,
    });
    let mut back_targets: Vec<_> = back_targets.collect();
    // The way to a lower entry nests inside the way to a higher one.
    back_targets.sort_by_key(|&target| level.items[target].rows.start);
    back_targets.dedup();
    for &target in back_targets.iter().rev() {
        level.items[target].climb = Some(content.right + CLIMB_MARGIN);
        content.right += CLIMB_MARGIN + LANE_GAP / 2;
    }

    if let Some(inlets) = level.inlet_span() {
        content = content.widened(PADDING);
        let needed = level.caption.width + 2 * CAPTION_INDENT;
        let (on_left, on_right) = (inlets.left - content.left, content.right - inlets.right);
        if on_left >= needed.min(on_right) {
            content.left = content.left.min(inlets.left - needed);
            level.caption.x = content.left + CAPTION_INDENT;
        } else {
            content.right = content.right.max(inlets.right + needed);
            level.caption.x = inlets.right + CAPTION_INDENT;
        }
    }
    (level.bounds.x, level.bounds.width) = (content.left, content.right - content.left);
}
