//! Puts the levels inside each other, and follows each edge from hop to hop.

use crate::level::{Goal, Item, Kind, Level, Nesting};
use crate::{Graph, Layout, Rect, Route};

/// How far below the top of an entry its back edges arrive, if it is tall enough.
const BACK_EDGE_DEPTH: i32 = 13;

type Point = (i32, i32);

pub fn assemble(graph: &Graph, nesting: &Nesting, levels: &[Level]) -> Layout {
    let mut origins = vec![(-levels[0].bounds.x, 0); levels.len()];
    for (id, home) in nesting.of_level.iter().enumerate().skip(1) {
        let (item, (x, y)) = (&levels[home.level].items[home.item], origins[home.level]);
        origins[id] = (x + item.x, y + item.y);
    }
    let nodes = nesting
        .of_node
        .iter()
        .map(|home| moved(bounds(&levels[home.level].items[home.item]), origins[home.level]));
    let regions = || levels.iter().zip(&origins).skip(1);
    let mut layout = Layout {
        width: levels[0].bounds.width,
        height: levels[0].bounds.height,
        nodes: nodes.collect(),
        regions: regions().map(|(level, &origin)| moved(level.bounds, origin)).collect(),
        captions: regions().map(|(level, &origin)| moved(level.caption, origin)).collect(),
        routes: vec![Route::default(); graph.edges.len()],
    };
    let tracer = Tracer { nesting, levels, origins: &origins, nodes: &layout.nodes };
    for node in 0..graph.nodes.len() {
        for (way, &edge) in nesting.edges_from(node).iter().enumerate() {
            layout.routes[edge] = tracer.route(node, way);
        }
    }
    layout
}

struct Tracer<'a> {
    nesting: &'a Nesting,
    levels: &'a [Level],
    origins: &'a [Point],
    nodes: &'a [Rect],
}

impl Tracer<'_> {
    /// `way` counts the node's edges from the left.
    fn route(&self, source: usize, way: usize) -> Route {
        let home = self.nesting.of_node[source];
        let mut id = home.level;
        let mut next = self.levels[id].items[home.item].hops.start + way;
        let start_x = self.origins[id].0 + self.levels[id].hops[next].start_x;
        let mut points = vec![(start_x, self.nodes[source].y + self.nodes[source].height)];
        loop {
            let (level, (x, y)) = (&self.levels[id], self.origins[id]);
            let hop = &level.hops[next];
            let (end_x, target) = (x + hop.end_x, self.nodes[hop.target]);
            if hop.start_x != hop.end_x {
                if let Some((aside, lower_track)) = hop.sidestep {
                    turn(&mut points, y + hop.track, x + aside);
                    turn(&mut points, y + lower_track, end_x);
                } else {
                    turn(&mut points, y + hop.track, end_x);
                }
            }
            let (Goal::Down(to) | Goal::Join(to)) = hop.to else {
                let depth = BACK_EDGE_DEPTH.min(target.height / 2);
                turn(&mut points, target.y + depth, target.x + target.width);
                return Route { points, is_back_edge: true };
            };
            let item = &level.items[to];
            (id, next) = match item.kind {
                Kind::Node(_) => {
                    points.push((end_x, target.y));
                    return Route { points, is_back_edge: false };
                }
                Kind::Level(inner) => (inner, self.levels[inner].inlet(hop.target).hops.start),
                Kind::Lane { .. } if !item.hops.is_empty() => (id, item.hops.start),
                Kind::Lane { .. } => {
                    let way = level.outlets.partition_point(|&lane| level.items[lane].x < item.x);
                    let home = self.nesting.of_level[id];
                    (home.level, self.levels[home.level].items[home.item].hops.start + way)
                }
            };
        }
    }
}

/// Goes up or down to `y`, and then sideways to `x`.
fn turn(points: &mut Vec<Point>, y: i32, x: i32) {
    let (from_x, _) = points[points.len() - 1];
    if from_x != x {
        points.extend([(from_x, y), (x, y)]);
    }
}

fn bounds(item: &Item) -> Rect {
    let extent = item.extent();
    Rect { x: extent.left, y: item.y, width: extent.right - extent.left, height: item.height }
}

fn moved(rect: Rect, (x, y): Point) -> Rect {
    Rect { x: rect.x + x, y: rect.y + y, ..rect }
}
