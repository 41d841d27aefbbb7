//! The dominator tree, drawn over a finished graph so that showing it reorders nothing.
//!
//! Most of its edges are edges of the flow too, and follow those. Each of the others leads to a
//! join, by a bracket on the left of all that lies between.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Bounds, Edge, EdgeKind, Node};

const CLEARANCE: i32 = 9;
/// From the bottom of the parent and the top of the child, to where a bracket touches them.
const INDENT: i32 = 11;
/// A bracket that would have more to get around passes behind the rest.
const OBSTACLES_AVOIDED: usize = 512;

/// `tree` holds indices of nodes, parent first.
pub fn tree_edges(tree: &[(usize, usize)], nodes: &[Node], flow: &[Edge]) -> Vec<Edge> {
    if tree.is_empty() {
        return Vec::new();
    }
    let forward = flow.iter().filter(|edge| !edge.is_back_edge);
    let forward: FxHashMap<_, _> = forward.map(|edge| ((edge.from, edge.to), edge)).collect();
    let columns = flow.iter().flat_map(|edge| edge.segments()).filter(|line| line.width == 0);
    let mut drawn: Vec<_> = nodes.iter().map(|node| node.bounds).chain(columns).collect();
    drawn.sort_by_key(|thing| thing.y + thing.height);
    // A longer bracket goes around a shorter one.
    let mut tree: Vec<_> = tree.iter().map(|&(from, to)| (&nodes[from], &nodes[to])).collect();
    tree.sort_by_key(|(parent, child)| child.bounds.y - parent.bounds.y);
    let mut brackets = BTreeMap::new();
    let edge = |(parent, child): (&Node, &Node)| {
        let (from, to) = (parent.key, child.key);
        let points = match forward.get(&(from, to)) {
            Some(edge) => edge.points.clone(),
            None => {
                let (parent, child) = (parent.bounds, child.bounds);
                let (top, bottom) = (parent.y + parent.height - INDENT, child.y + INDENT);
                let rows = top.min(bottom)..top.max(bottom);
                let first = drawn.partition_point(|thing| thing.y + thing.height < rows.start);
                let nearby = drawn[first..].iter().take(OBSTACLES_AVOIDED);
                let inner = brackets.range((rows.start + 1, 0)..(rows.end + 1, 0)).map(|it| it.1);
                let obstacles =
                    nearby.filter(|thing| thing.y < rows.end).chain(inner.take(OBSTACLES_AVOIDED));
                let x = free_column(parent.x.min(child.x) - 2 * CLEARANCE, obstacles.collect());
                brackets.insert((top, to), Bounds { x, ..Bounds::default() });
                vec![(parent.x, top), (x, top), (x, bottom), (child.x, bottom)]
            }
        };
        Edge { from, to, kind: EdgeKind::Dominates, is_back_edge: false, points }
    };
    tree.into_iter().map(edge).collect()
}

/// The first x at or left of `x` that is clear of all the obstacles.
fn free_column(x: i32, mut obstacles: Vec<&Bounds>) -> i32 {
    obstacles.sort_by_key(|obstacle| -obstacle.x - obstacle.width);
    obstacles.iter().fold(x, |x, obstacle| {
        let is_clear = x >= obstacle.x + obstacle.width + CLEARANCE;
        if is_clear { x } else { x.min(obstacle.x - CLEARANCE) }
    })
}
