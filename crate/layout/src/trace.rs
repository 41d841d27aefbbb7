//! Puts the levels inside each other, and follows each edge from hop to hop.

use crate::level::{Goal, Hop, Item, Kind, Level, Location, Nesting};
use crate::{Graph, Layout, Rect, Route};

/// How far below the top of an entry its back edges arrive, if it is tall enough.
const BACK_EDGE_DEPTH: i32 = 13;

/// Where a level's axis meets its top, in the whole drawing.
#[derive(Clone, Copy)]
struct Origin {
    x: i32,
    y: i32,
}

pub fn assemble(graph: &Graph, nesting: &Nesting, levels: &[Level]) -> Layout {
    let origins = find_origins(nesting, levels);
    let mut layout = Layout {
        width: levels[0].bounds.width,
        height: levels[0].bounds.height,
        routes: vec![Route::default(); graph.edges.len()],
        ..Layout::default()
    };
    for location in &nesting.of_node {
        let item = &levels[location.level].items[location.item];
        layout.nodes.push(moved(bounds(item), origins[location.level]));
    }
    for (level, &origin) in levels.iter().zip(&origins).skip(1) {
        layout.regions.push(moved(level.bounds, origin));
        layout.captions.push(moved(level.caption, origin));
    }
    let tracer = Tracer { nesting, levels, origins: &origins, nodes: &layout.nodes };
    for node in 0..graph.nodes.len() {
        for (way, &edge) in nesting.edges_from(node).iter().enumerate() {
            layout.routes[edge] = tracer.route(node, way);
        }
    }
    layout
}

fn find_origins(nesting: &Nesting, levels: &[Level]) -> Vec<Origin> {
    let mut origins = vec![Origin { x: -levels[0].bounds.x, y: 0 }];
    for location in &nesting.of_level[1..] {
        let outer = origins[location.level];
        let item = &levels[location.level].items[location.item];
        origins.push(Origin { x: outer.x + item.x, y: outer.y + item.y });
    }
    origins
}

struct Tracer<'a> {
    nesting: &'a Nesting,
    levels: &'a [Level],
    origins: &'a [Origin],
    nodes: &'a [Rect],
}

/// A hop of some level.
#[derive(Clone, Copy)]
struct Cursor {
    level: usize,
    hop: usize,
}

impl Tracer<'_> {
    /// `way` counts the node's edges from the left.
    fn route(&self, source: usize, way: usize) -> Route {
        let mut cursor = self.hop_from(self.nesting.of_node[source], way);
        let start_x = self.origins[cursor.level].x + self.hop(cursor).start_x;
        let mut points = vec![(start_x, self.nodes[source].y + self.nodes[source].height)];
        loop {
            let hop = self.hop(cursor);
            let origin = self.origins[cursor.level];
            let target = self.nodes[hop.target];
            cross_gap(&mut points, hop, origin);
            let (Goal::Down(to) | Goal::Join(to)) = hop.to else {
                let depth = BACK_EDGE_DEPTH.min(target.height / 2);
                turn(&mut points, target.y + depth, target.x + target.width);
                return Route { points, is_back_edge: true };
            };
            let Some(next) = self.hop_through(cursor.level, to, hop.target) else {
                points.push((origin.x + hop.end_x, target.y));
                return Route { points, is_back_edge: false };
            };
            cursor = next;
        }
    }

    /// How an edge to the node `target` goes on from this item. `None` if the item is that node.
    fn hop_through(&self, id: usize, item: usize, target: usize) -> Option<Cursor> {
        let level = &self.levels[id];
        let item = &level.items[item];
        match item.kind {
            Kind::Node(_) => None,
            Kind::Level(inner) => {
                Some(Cursor { level: inner, hop: self.levels[inner].inlet(target).hops.start })
            }
            Kind::Lane { .. } if !item.hops.is_empty() => {
                Some(Cursor { level: id, hop: item.hops.start })
            }
            // An outlet, which goes on in the level around this one.
            Kind::Lane { .. } => {
                let way = level.outlets.partition_point(|&lane| level.items[lane].x < item.x);
                Some(self.hop_from(self.nesting.of_level[id], way))
            }
        }
    }

    fn hop_from(&self, location: Location, way: usize) -> Cursor {
        let item = &self.levels[location.level].items[location.item];
        Cursor { level: location.level, hop: item.hops.start + way }
    }

    fn hop(&self, cursor: Cursor) -> &Hop {
        &self.levels[cursor.level].hops[cursor.hop]
    }
}

fn cross_gap(points: &mut Vec<(i32, i32)>, hop: &Hop, origin: Origin) {
    if hop.start_x == hop.end_x {
        return;
    }
    if let Some(sidestep) = hop.sidestep {
        turn(points, origin.y + hop.track, origin.x + sidestep.x);
        turn(points, origin.y + sidestep.track, origin.x + hop.end_x);
    } else {
        turn(points, origin.y + hop.track, origin.x + hop.end_x);
    }
}

/// Goes up or down to `y`, and then sideways to `x`.
fn turn(points: &mut Vec<(i32, i32)>, y: i32, x: i32) {
    let (from_x, _) = points[points.len() - 1];
    if from_x != x {
        points.extend([(from_x, y), (x, y)]);
    }
}

fn bounds(item: &Item) -> Rect {
    let extent = item.extent();
    Rect { x: extent.left, y: item.y, width: extent.width(), height: item.height }
}

fn moved(rect: Rect, origin: Origin) -> Rect {
    Rect { x: rect.x + origin.x, y: rect.y + origin.y, ..rect }
}
