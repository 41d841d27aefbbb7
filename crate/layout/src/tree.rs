//! The order from left to right.
//!
//! A depth-first walk that takes the left way first meets the items of a planar flow graph in an
//! order that needs no crossing. The dominator tree, with siblings in that order, then groups each
//! branch with its two sides and the place where they meet again.

use std::ops::Range;

use crate::level::{Goal, Level};

/// When the walk met each item and each hop.
pub struct Walk {
    pub items: Vec<usize>,
    pub hops: Vec<usize>,
    /// What it met from this time on cannot be reached from an entry.
    unreachable_from: usize,
}

const UNSEEN: usize = usize::MAX;

impl Walk {
    pub fn new(level: &Level) -> Self {
        let mut walk = Self {
            items: vec![UNSEEN; level.items.len()],
            hops: vec![UNSEEN; level.hops.len()],
            unreachable_from: 0,
        };
        let (mut time, mut pending) = (0, Vec::new());
        let inlets = (0..level.items.len()).filter(|&item| level.items[item].rows.start == 0);
        let first = (!level.is_region() && !level.items.is_empty()).then_some(0);
        let reachable = inlets.chain(first).map(|start| (start, true));
        for (start, is_entry) in reachable.chain((0..level.items.len()).map(|item| (item, false))) {
            let mut met = Some(start);
            loop {
                if let Some(item) = met.filter(|&item| walk.items[item] == UNSEEN) {
                    walk.items[item] = time;
                    pending.extend(level.items[item].hops.clone().rev());
                }
                time += 1;
                let Some(hop) = pending.pop() else { break };
                walk.hops[hop] = time;
                met = if let Goal::Down(to) = level.hops[hop].to { Some(to) } else { None };
            }
            if is_entry {
                walk.unreachable_from = time;
            }
        }
        walk
    }

    fn is_reachable(&self, item: usize) -> bool {
        self.items[item] < self.unreachable_from
    }
}

/// The dominator tree of a level's items, under a root whose index follows theirs.
pub struct Tree {
    /// Every item, by parent and then from left to right.
    siblings: Vec<usize>,
    /// By item, and last for the root, a range of `siblings`.
    children: Vec<Range<usize>>,
    /// Every item, parents first.
    pub downwards: Vec<usize>,
}

impl Tree {
    pub fn new(level: &Level) -> Self {
        let (walk, root) = (Walk::new(level), level.items.len());
        let mut downwards: Vec<_> = (0..root).collect();
        downwards.sort_by_key(|&item| level.items[item].rows.start);
        let mut ancestry =
            Ancestry(vec![Ancestors { parent: root, far: root, depth: 0 }; root + 1]);
        let mut dominator = vec![None; root];
        let mut last_box_in_row = vec![root; level.row_count];
        for &item in &downwards {
            let row = level.items[item].rows.start;
            // Dead code hangs below the code before it, rather than beside everything.
            let fallback = if walk.is_reachable(item) { root } else { last_box_in_row[row - 1] };
            let parent = dominator[item].unwrap_or(fallback);
            if !level.items[item].is_lane() {
                last_box_in_row[row] = item;
            }
            ancestry.attach(item, parent);
            // Nor does it pull live code out of its place.
            let counts = |&to: &usize| walk.is_reachable(item) || !walk.is_reachable(to);
            for to in level.successors(item).filter(counts) {
                dominator[to] = Some(dominator[to].map_or(item, |old| ancestry.common(old, item)));
            }
        }

        let parent = |item: usize| ancestry.0[item].parent;
        let mut siblings = downwards.clone();
        siblings.sort_by_key(|&item| (parent(item), walk.items[item]));
        let (mut children, mut end) = (vec![0..0; root + 1], 0);
        for family in siblings.chunk_by(|&a, &b| parent(a) == parent(b)) {
            children[parent(family[0])] = end..end + family.len();
            end += family.len();
        }
        Self { siblings, children, downwards }
    }

    pub fn children(&self, item: usize) -> &[usize] {
        &self.siblings[self.children[item].clone()]
    }
}

/// Common ancestors in a growing tree, in logarithmic time, by skew-binary jump pointers.
struct Ancestry(Vec<Ancestors>);

#[derive(Clone, Copy)]
struct Ancestors {
    parent: usize,
    /// How far up it is depends only on the depth.
    far: usize,
    depth: usize,
}

impl Ancestry {
    fn attach(&mut self, item: usize, parent: usize) {
        let first = self.0[parent];
        let second = self.0[first.far];
        let jumps_match = first.depth - second.depth == second.depth - self.0[second.far].depth;
        let far = if jumps_match { second.far } else { parent };
        self.0[item] = Ancestors { parent, far, depth: first.depth + 1 };
    }

    fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.0[a].depth < self.0[b].depth {
                (a, b) = (b, a);
            }
            let (deep, other) = (self.0[a], self.0[b]);
            if deep.depth > other.depth {
                a = if self.0[deep.far].depth >= other.depth { deep.far } else { deep.parent };
            } else if deep.far == other.far {
                (a, b) = (deep.parent, other.parent);
            } else {
                (a, b) = (deep.far, other.far);
            }
        }
        a
    }
}
